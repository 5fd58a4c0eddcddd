import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';

// Each screen and browser kills its process at exit, and a benchmark has a dozen of them.
process.setMaxListeners(50);

/** A virtual screen, so that headed browsers behave as they do for people, and never appear on the real one. */
export async function startDisplay(): Promise<{ name: string; close(): void }> {
  const xvfb = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  await once(xvfb, 'spawn');
  const [number] = await once(xvfb.stdio[3] as Readable, 'data');
  const close = () => void xvfb.kill();
  process.once('exit', close);
  return { name: `:${String(number).trim()}`, close };
}
