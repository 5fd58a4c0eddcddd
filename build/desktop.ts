import { build } from 'electron-vite';
import { cpSync } from 'node:fs';
import { inRoot, ROOT } from './paths.ts';

/** The tray app: its main process, its preload script and the console. */
export async function buildDesktop(): Promise<void> {
  await build({ root: ROOT, logLevel: 'warn' });
  cpSync(inRoot('build/icons/tray'), inRoot('out/main/icons'), { recursive: true });
  cpSync(inRoot('build/icons/icon.png'), inRoot('out/main/icons/app.png'));
}
