import jsQR from 'jsqr';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connectAgent, handleIn, refIn, type Agent } from '../harness/agent.ts';
import type { Browser } from '../harness/browser.ts';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startSite, type Site } from '../harness/site.ts';
import { until } from '../harness/util.ts';
import * as person from '../install/person.ts';
import { startRemoteBrowser } from './remote.ts';
import { startTestnet, type Testnet } from './testnet.ts';

let net: Testnet;
let desktop: Desktop;
let site: Site;
let agent: Agent;

beforeAll(async () => {
  [net, desktop, site] = await Promise.all([startTestnet(), startDesktop(), startSite()]);
  agent = await connectAgent(await desktop.call('agent_add', { name: 'tester' }));
  // The test stands in for the person's default browser.
  await desktop.app.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void ((globalThis as any).opened = url);
  });
});
afterAll(async () => {
  await agent.close();
  site.close();
  await desktop.close();
  await net.close();
});

async function openedLink(otherThan?: string) {
  return until('a link to open', async () => {
    const url: string | undefined = await desktop.app.evaluate(() => (globalThis as any).opened);
    return url === otherThan ? undefined : url;
  });
}

async function scanQrCode() {
  await desktop.goTo('Devices');
  await desktop.button('Pair a browser').click();
  await desktop.page.getByRole('img', { name: 'QR code' }).waitFor();
  await expectAccessible(desktop.page, 'console-pair');
  const { data, width, height } = PNG.sync.read(await desktop.page.screenshot({ animations: 'disabled' }));
  const link = jsQR(new Uint8ClampedArray(data), width, height)!.data;
  expect(link).toMatch(/^http:\/\/100\.64\.0\.\d+:\d+\/pair#/);
  return link;
}

/** Returns the reply to the click. */
async function driveAPage(device: string) {
  const url = site.page(`<form action="/found"><input name="q" aria-label="Words"><button>Search</button></form>`);
  site.route('/found', () => '<h1>Results</h1>');
  await expect.poll(() => agent.ok('browser_devices')).toMatch(new RegExp(`${device}.*live`));
  const view = await agent.ok('browser_tab_open', { url, device });
  const tab = handleIn(view);
  await agent.ok('browser_type', { tab, target: refIn(view, 'textbox "Words"'), text: `from ${device}` });
  const clicked = await agent.ok('browser_click', { tab, target: refIn(view, 'button "Search"') });
  await expect.poll(() => site.received('/found').at(-1)?.query.get('q')).toBe(`from ${device}`);
  return clicked;
}

async function seeNodeThenRevoke(device: string, browser: Browser) {
  const card = desktop.page.getByRole('region', { name: device });
  await card.getByText(new RegExp(`^${device}, signed in as user-\\d+@`)).waitFor();
  await expectAccessible(desktop.page, `console-${device}`);
  await card.getByRole('button', { name: 'Revoke' }).click();
  await desktop.button('Revoke device').click();
  await card.waitFor({ state: 'detached' });

  await agent.error('browser_tab_open', { url: site.page('<p>Too late'), device });
  await browser.open(`chrome-extension://${person.extensionIdOf(desktop.home)}/popup.html`);
  await expect.poll(() => browser.evaluate('popup.html', 'document.body.innerText')).toContain('removed from the hub');
}

test('the person signs in by link from the console', async () => {
  const { page, button } = desktop;
  await desktop.goTo('Tailnet');
  await expectAccessible(page, 'console-tailnet-off');
  await button('Set up').click();
  await page.getByLabel('Control server').fill('not an address');
  await button('Join').click();
  await page.getByText('The control server must be an address').waitFor();
  await expectAccessible(page, 'console-tailnet-join');
  await page.getByLabel('Control server').fill(net.url);
  await button('Join').click();
  const abandoned = await openedLink();
  await button('Turn off').click();

  await button('Sign in to Tailscale').click();
  const link = await openedLink(abandoned);
  await page.getByText(link).waitFor();
  await expectAccessible(page, 'console-tailnet-sign-in');
  await fetch(link);
  await page.getByText('The hub is on your tailnet as pillion').waitFor();
  await net.order('extend', { name: 'pillion' });
  await button('Renew key').waitFor();
  await expectAccessible(page, 'console-tailnet-on');

  await desktop.goTo('Doctor');
  await page.getByText('Fix this first: Devices').waitFor();
  await page.getByText('on the tailnet at 100.64.0.').waitFor();
  await expectAccessible(page, 'console-doctor');
});

test('a laptop pairs by QR code, is driven over WireGuard, and is revoked', async () => {
  const args = ['--enable-unsafe-extension-debugging'];
  const browser = await startRemoteBrowser(await net.addNode('laptop'), { url: await scanQrCode(), args });
  onTestFinished(() => browser.close());
  await person.lookAt(browser, '/pair', async (page) => {
    await page.getByText('This link works once').waitFor();
    await expectAccessible(page, 'pair-desktop');
    const path = person.unzipInto(person.folderForThisTest('unzipped'), (await person.download(page)).bytes);
    await browser.cdp.send('Extensions.loadUnpacked', { path });
    await page.getByText('Paired as laptop').waitFor();
  });

  expect(await driveAPage('laptop')).not.toContain('synthetic');
  await seeNodeThenRevoke('laptop', browser);
});

test('so is a phone-sized browser, with the Android build installed from its CRX', async () => {
  const proxy = await net.addNode('phone');
  const profile = person.folderForThisTest('profile');
  const options = { profile, url: await scanQrCode(), args: [person.EDGE_ON_ANDROID, '--window-size=390,844'] };
  let browser = await startRemoteBrowser(proxy, options);
  onTestFinished(() => browser.close());
  const { name, bytes } = await person.lookAt(browser, '/pair', async (page) => {
    await page.setViewportSize(person.PHONE_SCREEN);
    await page.getByText('This link works once').waitFor();
    await expectAccessible(page, 'pair-phone');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(person.PHONE_SCREEN.width);
    await page.getByRole('button', { name: 'I am in Canary' }).click();
    await page.getByRole('button', { name: 'They are on' }).click();
    const file = await person.download(page);
    await page.getByRole('button', { name: 'It is renamed' }).click();
    await page.reload();
    await page.getByText('Extension install by crx').waitFor();
    return file;
  });
  expect(name).toBe('pillion.bin');

  await browser.close();
  person.offerCrx(profile, person.extensionIdOf(desktop.home), bytes);
  browser = await startRemoteBrowser(proxy, options);
  await person.lookAt(browser, '/pair', async (page) => {
    await page.setViewportSize(person.PHONE_SCREEN);
    await page.getByText('Paired as phone').waitFor();
    await page.getByText('Unrestricted').waitFor();
    await expectAccessible(page, 'pair-phone-battery');
  });
  expect((await desktop.call('devices_list', {}))[0]!.capabilities).not.toContain('debugger');

  expect(await driveAPage('phone')).toContain('synthetic');
  await seeNodeThenRevoke('phone', browser);
});

test('the CLI may turn the tailnet off, but on again only with approval', async () => {
  expect((await desktop.cli('tailnet', 'off')).code).toBe(0);
  const denied = desktop.cli('tailnet', 'on', '--control-url', 'https://elsewhere.test');
  await desktop.page.getByText('through "https://elsewhere.test"').first().waitFor();
  await desktop.button('Deny').click();
  expect(await denied).toMatchObject({ code: 1, stderr: expect.stringContaining('denied') });
  expect(await desktop.call('tailnet_status', {})).toMatchObject({ state: 'off', controlUrl: net.url });

  const approved = desktop.cli('tailnet', 'on');
  await desktop.page.getByText('through the saved control server').first().waitFor();
  await desktop.button('Approve').click();
  expect(await approved).toMatchObject({ code: 0, stdout: expect.stringContaining('Addresses: 100.64.0.') });

  await desktop.goTo('Tailnet');
  await desktop.button('Sign out').click();
  await desktop.page.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
  await desktop.button('Sign in to Tailscale').waitFor();
  expect(desktop.errors).toEqual([]);
});
