import { spawn } from 'node:child_process';
import { bundledNode } from '../control/command.ts';

/** Runs this same command on the Node that the `node` package installed. */
export function runOnNode24(): void {
  const node = bundledNode(import.meta.filename);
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
