import { once } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { startPillion } from '../start.ts';
import { attendInTerminal } from './terminal.ts';

export async function runHub(): Promise<void> {
  // Left alone, V8 lets a busy hub's garbage grow to several times what it keeps, and then pauses for 25 ms to clear it.
  setFlagsFromString('--minor-gc-task-trigger=15');
  setFlagsFromString('--heap-growing-percent=60');
  // One fault in the background must not take every agent's hub down.
  process.on('unhandledRejection', (error) => console.error(error));
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const ended = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  // Every chunk of the bundle sits in out/cli.
  const pillion = await startPillion({
    packageRoot: join(import.meta.dirname, '../..'),
    attendant: hasTerminal ? 'terminal' : 'none',
  });
  const { mcpUrl, home, stopped } = await pillion.call('status', {});
  console.log(`Pillion is ready at ${mcpUrl}, with its data in ${home}.`);
  console.log('From another terminal, "pillion pair" pairs a browser and "pillion connect" sets up an agent.');
  if (stopped) console.log('All agents are stopped. "pillion resume" lets them work again.');
  if (hasTerminal) attendInTerminal(pillion);
  await ended;
  await pillion.close();
  process.exit();
}
