import { app, dialog, Menu, nativeImage, Tray, type MenuItemConstructorOptions } from 'electron';
import { readFileSync } from 'node:fs';
import { moodOf } from '../../shared/console/mood.ts';
import type { Topic } from '../../shared/console/topics.ts';
import type { HubStatus } from '../../shared/console/views.ts';
import { messageOf } from '../../shared/failure.ts';
import type { HubHost } from './hub-host.ts';
import { iconPath } from './icons.ts';
import type { ConsoleWindow } from './window.ts';

const TOPICS = new Set<Topic>(['status', 'approvals', 'queue', 'devices', 'audit']);

/** Most commands end within milliseconds, so "working" lingers rather than flickers. */
const LINGER_MS = 3000;

/** The last of the numbered icons says "9+". */
const MOST_COUNTED = 10;

interface Look {
  icon: string;
  text: string;
  approvals: number;
  toggle?: 'stop' | 'resume';
}

function lookOf(status: HubStatus | undefined, busy: boolean): Look {
  if (!status) return { icon: 'stopped', text: 'The hub could not start', approvals: 0 };
  const { approvals, stopped, running } = status;
  const { mood, text } = moodOf({ ...status, running: running + Number(busy) });
  const icon = mood === 'waiting' ? `waiting-${Math.min(approvals, MOST_COUNTED)}` : mood;
  return { icon, text, approvals, toggle: stopped ? 'resume' : 'stop' };
}

function imageOf(icon: string): Electron.NativeImage {
  // macOS draws an image at its own size, and the others scale it to fit.
  return nativeImage.createFromBuffer(readFileSync(iconPath(icon)), {
    scaleFactor: process.platform === 'darwin' ? 4 : 1,
  });
}

function menuOf({ text, approvals, toggle }: Look, host: HubHost, window: ConsoleWindow): Menu {
  const items: MenuItemConstructorOptions[] = [
    { label: text, enabled: approvals > 0, click: () => window.show('approvals') },
    { type: 'separator' },
    { label: 'Open Pillion', click: () => window.show() },
    {
      label: toggle === 'resume' ? 'Resume agents' : 'Stop all agents',
      enabled: toggle !== undefined,
      click: () =>
        void host
          .call(toggle ?? 'stop', {})
          .catch((error) => dialog.showMessageBox({ type: 'error', message: messageOf(error) })),
    },
    { type: 'separator' },
    { label: 'Quit', click: () => app.quit() },
  ];
  return Menu.buildFromTemplate(items);
}

export function showTray(host: HubHost, window: ConsoleWindow): void {
  const tray = new Tray(imageOf('idle'));
  let shown = '';
  let lingering: NodeJS.Timeout | undefined;

  async function refresh(): Promise<void> {
    const status = await host.call('status', {}).catch(() => undefined);
    const look = lookOf(status, lingering !== undefined);
    if (tray.isDestroyed() || shown === JSON.stringify(look)) return;
    shown = JSON.stringify(look);
    tray.setImage(imageOf(look.icon));
    tray.setToolTip(`Pillion: ${look.text}`);
    tray.setContextMenu(menuOf(look, host, window));
    app.setBadgeCount(look.approvals);
  }

  async function noticeWork(): Promise<void> {
    const [row] = await host.call('audit_query', { limit: 1 });
    if (!row?.tool || !row.agent) return;
    clearTimeout(lingering);
    lingering = setTimeout(() => {
      lingering = undefined;
      void refresh();
    }, LINGER_MS);
    await refresh();
  }

  host.on('change', (topic) => {
    if (TOPICS.has(topic)) (topic === 'audit' ? noticeWork() : refresh()).catch(console.error);
  });
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => window.show());
  app.once('will-quit', () => tray.destroy());
}
