// The tray app: the hub, in Electron's main process, with a tray icon and a console window that comes and goes.
import { app, dialog } from 'electron';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../shared/failure.ts';
import { APP_ID } from '../../shared/version.ts';
import { pillionHome } from '../hub/home.ts';
import { desktopHandlers } from './handlers.ts';
import { HubHost } from './hub-host.ts';
import { serveConsole } from './ipc.ts';
import { lockDown } from './lockdown.ts';
import { startedAtLogin } from './login.ts';
import { notifyOfApprovals } from './notifications.ts';
import { applySavedTheme } from './theme.ts';
import { showTray } from './tray.ts';
import { ConsoleWindow } from './window.ts';

function run(): void {
  // Windows shows notifications only from the id of an installed shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  applySavedTheme();
  const window = new ConsoleWindow();
  const host = new HubHost();
  host.on('change', (changed) => window.send({ changed }));
  host.on('failure', () => window.show());
  serveConsole(window, host, desktopHandlers(window, host));
  notifyOfApprovals(host, window);

  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());
  // With a listener here, Electron stays in the tray.
  app.on('window-all-closed', () => {});
  app.once('will-quit', (event) => {
    event.preventDefault();
    void host.close().finally(() => app.exit(host.failure ? 1 : 0));
  });

  // The window first: its own process loads while the hub starts.
  if (!startedAtLogin()) window.show();
  host.start();
  showTray(host, window);
}

function giveUp(error: unknown): void {
  console.error(messageOf(error));
  dialog.showErrorBox('Pillion could not start', messageOf(error));
  app.exit(1);
}

/** Electron's lock lives in `userData`, so there is one instance for each data folder. */
function claimHome(): boolean {
  const userData = join(pillionHome(), 'desktop');
  try {
    mkdirSync(userData, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Error(
      `Cannot use the data folder (${messageOf(error)}). Set PILLION_HOME to a folder that you can write to.`,
      { cause: error },
    );
  }
  app.setPath('userData', userData);
  return app.requestSingleInstanceLock();
}

// Electron's own answer is a dialog that would block the hub, and Stop with it.
process.on('uncaughtException', (error) => console.error(error));

try {
  if (claimHome()) {
    lockDown();
    app.whenReady().then(run).catch(giveUp);
  } else {
    console.log('Pillion is already running with this data folder. Its console is now in front.');
    app.exit(0);
  }
} catch (error) {
  void app.whenReady().then(() => giveUp(error));
}
