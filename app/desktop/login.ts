import { app } from 'electron';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../shared/failure.ts';
import { pillionHome } from '../hub/home.ts';
import { autostartEntry } from './autostart.ts';

const HIDDEN = '--hidden';

const args = [
  ...(app.isPackaged ? [] : [app.getAppPath()]),
  ...(app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : []),
  HIDDEN,
];

const autostartFile = (): string => join(app.getPath('appData'), 'autostart', 'pillion.desktop');

/** Then it goes straight to the tray. */
export function startedAtLogin(): boolean {
  return process.platform === 'darwin' ? app.getLoginItemSettings().wasOpenedAtLogin : process.argv.includes(HIDDEN);
}

export function startsAtLogin(): boolean {
  return process.platform === 'linux' ? existsSync(autostartFile()) : app.getLoginItemSettings({ args }).openAtLogin;
}

export function setStartAtLogin(openAtLogin: boolean): void {
  if (process.platform === 'linux') {
    setAutostart(openAtLogin);
  } else if (process.platform === 'darwin' && !app.isPackaged) {
    throw new Failure('not_packaged', 'macOS starts only an installed app at login. Install Pillion.app first.');
  } else {
    app.setLoginItemSettings({ openAtLogin, args });
  }
}

function setAutostart(enabled: boolean): void {
  const file = autostartFile();
  if (!enabled) return rmSync(file, { force: true });
  const { PILLION_PORT, APPIMAGE } = process.env;
  const settings = [`PILLION_HOME=${pillionHome()}`, ...(PILLION_PORT ? [`PILLION_PORT=${PILLION_PORT}`] : [])];
  // An AppImage runs from a mount that is gone by the next login.
  const program = (app.isPackaged && APPIMAGE) || process.execPath;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, autostartEntry(['env', ...settings, program, ...args]));
}
