import { BrowserWindow, Menu, nativeTheme, type Rectangle, type WebFrameMain } from 'electron';
import { join } from 'node:path';
import { EVENT_CHANNEL, type ConsoleEvent } from '../../shared/console/bridge.ts';
import { iconPath } from './icons.ts';
import { CONSOLE_URL } from './lockdown.ts';

/** The console. Closing it ends its process, so that Pillion in the tray is small. */
export class ConsoleWindow {
  #window?: BrowserWindow;
  #size: Pick<Rectangle, 'width' | 'height'> = { width: 1240, height: 780 };

  constructor() {
    // The usual shortcuts, without reload and the developer tools.
    Menu.setApplicationMenu(
      Menu.buildFromTemplate([
        { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
        { role: 'editMenu' },
        { label: 'View', submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }] },
        { label: 'Window', submenu: [{ role: 'minimize' }, { role: 'close' }] },
      ]),
    );
  }

  /** `path` is a screen, such as `approvals`. */
  show(path?: string): void {
    if (!this.#window) {
      this.#window = this.#create(path);
      return;
    }
    if (path) this.send({ show: path });
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
  }

  send(event: ConsoleEvent): void {
    if (this.#window?.webContents.isDestroyed() === false) this.#window.webContents.send(EVENT_CHANNEL, event);
  }

  owns(frame: WebFrameMain | null): boolean {
    return frame === this.#window?.webContents.mainFrame && frame.url.split('#')[0] === CONSOLE_URL;
  }

  #create(path = ''): BrowserWindow {
    const window = new BrowserWindow({
      ...this.#size,
      minWidth: 920,
      minHeight: 600,
      title: 'Pillion',
      icon: iconPath('app'),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e0f12' : '#f5f5f7',
      webPreferences: {
        preload: join(import.meta.dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    window.on('close', () => {
      const { width, height } = window.getNormalBounds();
      this.#size = { width, height };
    });
    window.on('closed', () => (this.#window = undefined));
    // The next Open makes a fresh one.
    window.webContents.on('render-process-gone', () => window.destroy());
    window.loadURL(`${CONSOLE_URL}#${path}`).catch(console.error);
    return window;
  }
}
