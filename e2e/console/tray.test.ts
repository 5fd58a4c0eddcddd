import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { startLinuxDesktop } from './linux-desktop.ts';

const ICON = { idle: '#6b6f7d', waiting: '#f0a420', stopped: '#cf3131' };
const MENU = { quit: 1, stopOrResume: 2, open: 3 };

let session: Awaited<ReturnType<typeof startLinuxDesktop>>;
let desktop: Desktop;
beforeAll(async () => {
  session = await startLinuxDesktop();
  desktop = await startDesktop({ env: session.env });
  await desktop.page.getByRole('navigation').waitFor();
});
afterAll(async () => {
  await desktop.close();
  session.close();
});

async function closeConsole() {
  await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  const processes = () => desktop.app.evaluate(({ app }) => app.getAppMetrics().map(({ type }) => type));
  await expect.poll(processes).not.toContain('Tab');
}

test('with its window closed the app stays in the tray, whose menu stops, opens and resumes', async () => {
  await closeConsole();
  await expect.poll(() => session.iconColour()).toBe(ICON.idle);
  await session.pickFromEnd(MENU.stopOrResume);
  await expect.poll(() => session.iconColour()).toBe(ICON.stopped);

  await desktop.reopenBy(() => session.pickFromEnd(MENU.open));
  await desktop.page.getByText('All agents are stopped').waitFor();
  await session.pickFromEnd(MENU.stopOrResume);
  await expect.poll(() => desktop.call('status', {})).toMatchObject({ stopped: false });
});

test('a waiting approval marks the icon, and its notification opens its card', async () => {
  await closeConsole();
  const first = desktop.cli('agent', 'add', 'first');
  await expect.poll(() => session.notifications()).toBe(1);
  const second = desktop.cli('agent', 'add', 'second');
  await expect.poll(() => session.notifications()).toBe(2);
  await expect.poll(() => session.iconColour()).toBe(ICON.waiting);

  // Dismisses the first notification, and clicks the second. Unlike a mouse click, dunst's command leaves it up.
  session.run('dunstctl', 'close');
  await desktop.reopenBy(() => session.run('dunstctl', 'action'));
  session.run('dunstctl', 'close');
  const cards = desktop.page.getByRole('main').getByRole('article');
  expect(await cards.first().innerText()).toContain('second');

  const third = desktop.cli('agent', 'add', 'third');
  await expect.poll(() => session.notifications()).toBe(1);
  for (const left of [3, 2, 1]) {
    await expect.poll(() => cards.count()).toBe(left);
    await desktop.button('Deny').first().click();
  }
  await Promise.all([first, second, third]);
  await expect.poll(() => session.notifications()).toBe(0);
  await expect.poll(() => session.iconColour()).toBe(ICON.idle);
});

test('a second start opens the console of the first, and ends', async () => {
  await closeConsole();
  await desktop.reopenBy(async () => {
    expect(await desktop.launchAgain()).toMatchObject({ code: 0, stdout: expect.stringContaining('already running') });
  });
  await desktop.page.getByRole('heading', { name: 'Overview' }).waitFor();
});

test('Quit ends the app and its hub', async () => {
  const { mcpUrl } = await desktop.call('status', {});
  const exit = once(desktop.app.process(), 'exit');
  await session.pickFromEnd(MENU.quit);
  expect(await exit).toEqual([0, null]);
  await expect(fetch(new URL('/healthz', mcpUrl))).rejects.toThrow('fetch failed');
});
