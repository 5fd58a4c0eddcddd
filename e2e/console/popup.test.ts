import { join } from 'node:path';
import { chromium, type Page } from 'playwright';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startBrowser, type Browser } from '../harness/browser.ts';
import { expectAccessible } from '../harness/look.ts';
import { startRide, type Ride } from '../harness/ride.ts';
import { ROOT, until } from '../harness/util.ts';

let ride: Ride;
let popup: Page;

async function findPopup(browser: Browser) {
  await until('the popup', async () => (await browser.targets()).some(({ url }) => url.endsWith('/popup.html')));
  const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${browser.debugPort}`)).contexts();
  const page = context.pages().find((each) => each.url().endsWith('/popup.html'))!;
  page.setDefaultTimeout(60_000);
  await page.setViewportSize({ width: 380, height: 700 });
  return page;
}

beforeAll(async () => {
  ride = await startRide();
  await ride.browser.open(`chrome-extension://${await ride.browser.extensionId()}/popup.html`);
  // Playwright waits for every tab, and one that began to load together with the extension may never finish.
  const { id } = (await ride.browser.targets()).find(({ url }) => url.includes('/pair'))!;
  await ride.browser.cdp.send('Target.closeTarget', { targetId: id });
  popup = await findPopup(ride.browser);
});
afterAll(() => ride.close());

const button = (name: string, page = popup) => page.getByRole('button', { name, exact: true });

test('shows approvals only on a device that may approve, fits a phone, and approves', async () => {
  ride.site.route('/order', () => 'Thank you');
  const { tab } = await ride.open(
    `<form method="post" action="/order"><p>Total $5 for ${'x'.repeat(90)}</p><button>Place order</button></form>`,
  );
  const waiting = await ride.agent.ok('browser_click', { tab, target: 'button' });
  await popup.getByText('To answer approvals here').waitFor();
  expect(await button('Approve').count()).toBe(0);
  await expectAccessible(popup, 'popup-connected');

  await ride.call('device_update', { id: ride.browser.deviceId, mayApprove: true });
  const phone = await popup.context().newCDPSession(popup);
  await phone.send('Emulation.setTouchEmulationEnabled', { enabled: true });
  await popup.setViewportSize({ width: 320, height: 900 });
  await button('Approve').click({ trial: true });
  const overflows = await popup
    .locator('html, article')
    .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
  expect(overflows).toEqual([0, 0]);
  await expectAccessible(popup, 'popup-phone');
  expect(ride.site.received('/order')).toHaveLength(0);

  await button('Approve').click();
  expect((await ride.agent.settle(waiting)).isError).toBe(false);
  expect(ride.site.received('/order')).toHaveLength(1);
  await phone.send('Emulation.setTouchEmulationEnabled', { enabled: false });
  await popup.setViewportSize({ width: 380, height: 700 });
});

test('says what to do while the hub is down, and pauses without it', async () => {
  const pause = popup.locator('label', { has: popup.getByRole('switch', { name: 'Pause this browser' }) });
  await ride.restartHub(async () => {
    await popup.getByText('Not connected').waitFor();
    await pause.click();
    await popup.getByRole('switch', { checked: true }).waitFor();
    await expectAccessible(popup, 'popup-offline');
  });
  await popup.getByText('Connected, and paused').waitFor();
  const open = () => ride.agent.call('browser_tab_open', { url: ride.site.page('Hello') });
  expect(await open()).toMatchObject({ isError: true, text: expect.stringContaining('paused') });

  await pause.click();
  await expect.poll(() => ride.call('devices_list', {})).toMatchObject([{ paused: false }]);
  expect((await open()).isError).toBe(false);
});

test('opens from the toolbar at its own width', async () => {
  await ride.browser.inWorker('chrome.action.openPopup()');
  const widths = () => popup.evaluate(`chrome.extension.getViews({ type: 'popup' }).map((view) => view.innerWidth)`);
  await expect.poll(widths).toEqual([380]);
  await popup.evaluate(`chrome.extension.getViews({ type: 'popup' })[0].close()`);
});

test('stops all agents', async () => {
  await button('Stop all agents').click();
  await popup.getByText('All agents are stopped').waitFor();
  await expect.poll(() => ride.call('status', {})).toMatchObject({ stopped: true });
  await ride.call('resume', {});
});

test('an unstamped build pairs only once the person trusts the hub', async () => {
  const { localUrl } = await ride.call('pairing_start', {});
  const browser = await startBrowser({ extensionDirs: [join(ROOT, 'out/extension')] });
  onTestFinished(() => browser.close());
  await browser.extensionId();
  await browser.open(localUrl);
  const prompt = await findPopup(browser);
  await prompt.getByText(new URL(localUrl).host).waitFor();
  await expectAccessible(prompt, 'popup-trust');
  expect(await ride.call('devices_list', {})).toHaveLength(1);
  await button('Trust and pair', prompt).click();
  await expect.poll(() => ride.call('devices_list', {})).toHaveLength(2);
});

test('a revoked browser is told so, and can start again', async () => {
  await ride.call('device_revoke', { id: ride.browser.deviceId });
  await popup.getByText(/removed from the hub/).waitFor();
  await expectAccessible(popup, 'popup-revoked');
  await button('Forget this hub').click();
  await button('Forget').click();
  await popup.getByText('Not paired yet').waitFor();
  await expectAccessible(popup, 'popup-unpaired');
});
