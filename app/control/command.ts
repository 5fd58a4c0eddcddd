import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The Node 24 of the `node` package, wherever npm or the installer has put it for the script. */
export function bundledNode(script: string): string | undefined {
  const folders = createRequire(script).resolve.paths('node/package.json') ?? [];
  const binary = process.platform === 'win32' ? 'node.exe' : 'node';
  return folders.map((folder) => join(folder, 'node/bin', binary)).find((path) => existsSync(path));
}

/** How another program runs the CLI, with no PATH to go by. The packaged app keeps it beside its archive. */
export function cliCommand(packageRoot: string): [node: string, script: string] {
  const script = join(packageRoot.replace(/\.asar$/, '.asar.unpacked'), 'out/cli/pillion.js');
  return [bundledNode(script) ?? process.execPath, script];
}
