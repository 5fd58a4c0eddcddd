import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

function bundledNode(): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths('node/package.json') ?? [];
  const binary = process.platform === 'win32' ? 'node.exe' : 'node';
  return folders.map((folder) => join(folder, 'node/bin', binary)).find((path) => existsSync(path));
}

/** Runs this same command on the Node that the `node` package installed. */
export function runOnNode24(): void {
  const node = bundledNode();
  if (!node) {
    console.error(
      `Pillion needs Node 24, and this is ${process.versions.node}. Run "npm rebuild node", or install Node 24.`,
    );
    process.exit(1);
  }
  const child = spawn(node, process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}

/** A launcher that is killed outright cannot pass that on, so its child watches for it. */
export function endWithLauncher(): void {
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
}
