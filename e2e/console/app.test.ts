import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startSite, type Site } from '../harness/site.ts';
import { scratchFolder } from '../harness/util.ts';

const logs = scratchFolder('netlog');
const netLog = join(logs, 'net.json');
let squatter: Site;
let desktop: Desktop;
beforeAll(async () => {
  squatter = await startSite();
  desktop = await startDesktop({ env: { PILLION_PORT: String(squatter.port) }, args: [`--log-net-log=${netLog}`] });
});
afterAll(async () => {
  await desktop.close();
  rmSync(logs, { recursive: true });
});

test('a taken port is shown, and the hub starts once it is free', async () => {
  await desktop.page.getByText('The hub could not start').waitFor();
  expect(await desktop.page.getByRole('main').innerText()).toContain(String(squatter.port));
  await expectAccessible(desktop.page, 'start-failure');
  await desktop.button('Try again').click();
  await expect.poll(() => desktop.stderr()).toContain(String(squatter.port));
  squatter.close();
  await desktop.button('Try again').click();
  await desktop.page.getByText('Welcome to Pillion').waitFor();
});

test('settings keep the theme and start at login, and Chromium has asked the network for nothing', async () => {
  const autostart = join(desktop.scratch, 'config/autostart/pillion.desktop');
  await desktop.goTo('Settings');
  await desktop.page.getByText('Dark').click();
  await desktop.page.getByRole('switch', { name: 'Start at login' }).press('Space');
  await desktop.page.getByRole('switch', { checked: true }).waitFor();
  expect(readFileSync(autostart, 'utf8')).toMatch(new RegExp(`^Exec=.*PILLION_HOME=${desktop.home}.*--hidden`, 'm'));

  await desktop.restart(() => {
    const { events } = JSON.parse(readFileSync(netLog, 'utf8'));
    expect(events.flatMap(({ params }) => params?.url ?? params?.host ?? [])).toEqual([]);
  });
  await desktop.goTo('Settings');
  expect(await desktop.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
  await desktop.page.getByRole('switch', { checked: true }).press('Space');
  await expect.poll(() => existsSync(autostart)).toBe(false);
});

test('a damaged database is named and left as it is', async () => {
  const database = join(desktop.home, 'pillion.db');
  const damaged = 'This is no database. '.repeat(500);
  await desktop.restart(() => writeFileSync(database, damaged));
  await desktop.page.getByText(database).waitFor();
  expect(readFileSync(database, 'utf8')).toBe(damaged);
  rmSync(database);
  await desktop.button('Try again').click();
  await desktop.page.getByText('Welcome to Pillion').waitFor();
});

test('bad input comes back as a named failure', async () => {
  await expect(desktop.call('agent_add', { name: 7 } as any)).rejects.toThrow('invalid_arguments: name');
  await expect(desktop.call('link_open' as any, { url: `file://${logs}` })).rejects.toThrow('invalid_arguments: url');
  await expect(desktop.call('constructor' as any, {})).rejects.toThrow('No handler');
});

test('only the console may call', async () => {
  const reply = await desktop.app.evaluate(async ({ app, BrowserWindow }) => {
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload: `${app.getAppPath()}/out/preload/index.cjs` },
    });
    await other.loadURL('about:blank');
    return other.webContents.executeJavaScript(`pillion.call('status', {})`).finally(() => other.destroy());
  });
  expect(reply).toMatchObject({ failure: { code: 'forbidden' } });
});

test('the console has no Node, inline script, network, permission, new window or navigation', async () => {
  const site = await startSite();
  const url = site.url('/', '127.0.0.1');
  const tried = await desktop.page.evaluate(async (address) => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return {
      globals: ['require', 'process', 'ran'].filter((name) => name in window),
      fetched: await fetch(address, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      permission: await Notification.requestPermission(),
      opened: window.open(address),
    };
  }, url);
  expect(tried).toEqual({ globals: [], fetched: false, permission: 'denied', opened: null });

  const prevented = await desktop.app.evaluate(({ BrowserWindow }, address) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
    return new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, url);
  expect(prevented).toBe(true);
  expect(site.requests).toEqual([]);
  site.close();
});
