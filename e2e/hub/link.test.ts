import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TIMES } from '../../shared/limits.ts';
import { startBrowser } from '../harness/browser.ts';
import { handleIn, pairBrowser, refIn, startRide, until, type Ride } from '../harness/ride.ts';
import { ROOT, scratchFolder } from '../harness/util.ts';
import { startFlakyLink } from '../reliability/flaky-link.ts';

const COUNTER = '<title>Counter</title><button onclick="window.clicks = (window.clicks ?? 0) + 1">Count</button>';

let ride: Ride;
beforeAll(async () => {
  ride = await startRide();
});
afterAll(() => ride.close());

const panelState = (browser = ride.browser as Pick<Ride['browser'], 'inWorker'>) =>
  browser.inWorker("chrome.storage.session.get('panel').then(({ panel }) => panel)");
const deviceCount = async () => (await ride.call('devices_list', {})).length;

test('the mirror follows the person, and never shows the pairing link', async () => {
  const url = ride.site.page('<title>Tea</title>');
  const tab = await ride.openAsPerson(url);
  await expect.poll(() => ride.agent.ok('browser_tabs')).toContain(`${tab} "Tea" ${url} (viewing)`);
  expect(await ride.agent.ok('browser_tabs')).not.toContain('/pair');
  expect(JSON.stringify(await ride.call('tabs_list', { deviceId: ride.browser.deviceId }))).not.toContain('code=');

  await ride.browser.evaluate(url, 'document.title = "Coffee"');
  await ride.browser.inWorker(`chrome.windows.create({ url: '${ride.site.page('<title>Second window</title>')}' })`);
  await expect
    .poll(() => ride.agent.ok('browser_tabs', { query: 'second WINDOW' }))
    .toMatch(/^<untrusted>\n.*"Second window".*\(viewing\)\n<\/untrusted>$/);
  expect(await ride.agent.ok('browser_tabs')).toContain(`${tab} "Coffee" ${url}\n`);
  await ride.browser.inWorker(`chrome.tabs.query({ title: 'Coffee' }).then(([{ id }]) => chrome.tabs.remove(id))`);
  await expect.poll(() => ride.agent.ok('browser_tabs')).not.toContain('Coffee');
  expect(await ride.agent.error('browser_snapshot', { tab })).toMatch(/^no_such_tab/);
});

test('handles and refs survive a restart of the hub, and of the worker, which returns unaided', async () => {
  const { tab, text, evaluate } = await ride.open(COUNTER);
  const click = async () => {
    const reply = await ride.agent.ok('browser_click', { tab, target: refIn(text, 'button "Count"') });
    if (/ t_\w+/.test(reply)) expect((await ride.agent.settle(reply)).isError).toBe(false);
  };
  await ride.restartHub(() =>
    expect
      .poll(() => panelState())
      .toMatchObject({ link: 'offline', problem: expect.stringContaining('Start Pillion') }),
  );
  await click();
  await ride.browser.stopWorker();
  await until('the hub to notice', async () => (await ride.agent.ok('browser_devices')).includes('intermittent'));
  await click();
  expect(await evaluate('clicks')).toBe(2);
});

test('an action whose worker dies under it is reported as unknown, and not repeated', async () => {
  ride.site.route('/never', () => undefined);
  const { tab } = await ride.open(`<button onclick="fetch('/never')">Go</button>`);
  const clicking = ride.agent.call('browser_click', { tab, target: 'button' });
  await until('the click', () => ride.site.received('/never').length === 1);
  await ride.browser.stopWorker();
  const { text } = await clicking;
  await ride.browser.open('about:blank', true);
  expect((await ride.agent.settle(text)).text).toMatch(/^outcome_unknown/);
  expect(ride.site.received('/never')).toHaveLength(1);
});

test('a half-open socket takes its device offline, and what was sent or queued meanwhile runs once', async () => {
  const link = await startFlakyLink(ride.hub.addresses.port);
  const browser = await pairBrowser(ride.call, 'sleeper', { args: [link.browserFlag] });
  const url = ride.site.page(COUNTER);
  const tab = handleIn(await ride.agent.ok('browser_tab_open', { device: 'sleeper', url }));
  link.goHalfOpen();
  const swallowed = ride.agent.ok('browser_click', { tab, target: 'button' });
  await until('the click to leave', async () => (await ride.call('queue_list', {})).length === 1);
  // A minute of silence, without the wait.
  ride.hub.devices.require(browser.deviceId).record.lastSeenAt -= TIMES.live;
  expect(await swallowed).toMatch(/running t_.*sleeper is intermittent/s);
  const queued = await ride.agent.ok('browser_click', { tab, target: 'body button' });
  expect(queued).toContain('queued');
  link.cut();
  for (const reply of [await swallowed, queued]) expect((await ride.agent.settle(reply)).isError).toBe(false);
  expect(await browser.evaluate(url, 'clicks')).toBe(2);
  await ride.call('device_revoke', { id: browser.deviceId });
  await browser.close().finally(() => link.close());
});

test('after a browser restart it is the same device, and an old handle reaches no tab', async () => {
  const profile = scratchFolder('profile');
  const { url, extensionDir } = await ride.call('pairing_start', {});
  // The link is open before the extension is there.
  const bare = await startBrowser({ profile, url });
  await until('the pairing page', () => bare.evaluate(url, 'document.readyState === "complete" && document.title'));
  await bare.close();
  const start = () => startBrowser({ profile, extensionDirs: [extensionDir], args: ['--restore-last-session'] });
  let browser = await start();
  await expect.poll(() => ride.agent.ok('browser_devices')).toContain('chromium-2 live');
  const tab = handleIn(await ride.agent.ok('browser_tab_open', { device: 'chromium-2', url: ride.site.page(COUNTER) }));
  // The hub is away, so it does not hear the tabs close.
  await ride.restartHub(() => browser.close());
  const queued = await ride.agent.ok('browser_click', { tab, target: 'button' });

  browser = await start();
  expect((await ride.agent.settle(queued)).text).toMatch(/^no_such_tab/);
  await expect.poll(() => ride.agent.ok('browser_tabs', { device: 'chromium-2' })).toContain('Counter');
  expect(await ride.agent.ok('browser_tabs', { device: 'chromium-2' })).not.toContain(`${tab} `);
  expect(await deviceCount()).toBe(2);

  await ride.call('device_revoke', { id: (await ride.call('devices_list', {}))[1]!.id });
  await expect
    .poll(() => panelState(browser))
    .toMatchObject({ link: 'refused', problem: expect.stringMatching(/pair/i) });
  await browser.close();
  rmSync(profile, { recursive: true, maxRetries: 10 });
});

test('an unstamped build pairs only after the person trusts the hub', async () => {
  const before = await deviceCount();
  const browser = await startBrowser({
    url: (await ride.call('pairing_start', {})).url,
    extensionDirs: [join(ROOT, 'out/extension')],
  });
  const trust = `[...document.querySelectorAll('button')].find((button) => /^Trust/.test(button.textContent) && !button.disabled)`;
  await until('the question', () => browser.evaluate('popup.html', `!!${trust}`));
  expect(await deviceCount()).toBe(before);
  await browser.evaluate('popup.html', `${trust}.click()`);
  await expect.poll(deviceCount).toBe(before + 1);
  await browser.close();
});

test('the extension itself refuses what it does not know, what is late, and pages that are not for agents', async () => {
  const { tab, evaluate } = await ride.open(COUNTER);
  const device = ride.hub.devices.require(ride.browser.deviceId);
  const link = device.link!;
  const send = link.send.bind(link);
  const tampered = async (
    change: (frame: any) => void,
    name = 'browser_click',
    input: object = { target: 'button' },
  ) => {
    link.send = (frame) => {
      const copy = structuredClone(frame);
      if (copy.type === 'command') change(copy);
      send(copy);
    };
    return ride.agent.error(name, { tab, ...input }).finally(() => (link.send = send));
  };
  expect(await tampered((frame) => (frame.permit.onlyOnTuesdays = true))).toMatch(/^extension_outdated.*\/update/);
  expect(await tampered((frame) => (frame.permit.expiresAt -= 60_000))).toMatch(/^page_changed/);
  expect(await tampered((frame) => (frame.permit.origin = 'https://other.test'))).toMatch(/^page_changed/);
  const popup = `chrome-extension://${await ride.browser.extensionId()}/popup.html`;
  for (const url of [popup, ride.hub.addresses.mcpUrl]) {
    expect(
      await tampered((frame) => (frame.input.url = url), 'browser_navigate', { url: 'http://site.test/' }),
    ).toMatch(/^site_refused/);
  }
  expect(await evaluate('window.clicks')).toBeUndefined();
});
