import { unzipSync } from 'fflate';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startPillion, type Pillion } from '../../app/start.ts';
import { TIMES } from '../../shared/limits.ts';
import { DOWNLOADS } from '../../shared/protocol/install.ts';
import { startBrowser, type BrowserOptions } from '../harness/browser.ts';
import { expectAccessible } from '../harness/look.ts';
import { startRide } from '../harness/ride.ts';
import { ROOT, scratchFolder } from '../harness/util.ts';
import * as person from './person.ts';

const home = scratchFolder('home');
const start = () => startPillion({ home, port: 0, packageRoot: ROOT, attendant: 'none' });
let pillion: Pillion;

beforeAll(async () => void (pillion = await start()));
afterAll(async () => {
  await pillion.close();
  rmSync(home, { recursive: true });
});

const get = (path: string) => fetch(`http://${pillion.hub.addresses.loopback}${path}`);
const bytesAt = async (path: string) => Buffer.from(await (await get(path)).arrayBuffer());

async function browserWith(options: BrowserOptions) {
  const browser = await startBrowser(options);
  onTestFinished(() => browser.close());
  return browser;
}

test('the page leads a desktop through its install, and an expired link waits for the person to renew it', async () => {
  vi.setSystemTime(Date.now() - TIMES.pairingCode);
  const { url, code } = await pillion.call('pairing_start', {}).finally(() => vi.useRealTimers());
  const browser = await browserWith({ url, args: ['--enable-unsafe-extension-debugging'] });
  await person.lookAt(browser, '/pair', async (page) => {
    await page.getByText('This link has expired').waitFor();
    const { name, bytes } = await person.download(page);
    expect(name).toBe('pillion-extension.zip');
    await page.getByRole('button', { name: 'It is unzipped' }).click();
    await page.getByText('Load unpacked').waitFor();
    await expectAccessible(page, 'pair-expired');

    const path = person.unzipInto(person.folderForThisTest('unzipped'), bytes);
    expect(await browser.cdp.send('Extensions.loadUnpacked', { path })).toEqual({ id: person.extensionIdOf(home) });
    await expect
      .poll(() => pillion.call('audit_query', { problems: true }))
      .toContainEqual(expect.objectContaining({ outcome: 'bad_code' }));
    expect(await pillion.call('devices_list', {})).toEqual([]);

    expect((await pillion.call('pairing_start', { renew: code })).url).toBe(url);
    await page.getByText('Paired as chromium').waitFor();
    await expectAccessible(page, 'pair-done');

    await page.goto(url.replace(code, 'another'));
    await page.getByText('This link no longer works').waitFor();
    await page.goto(url.slice(0, -5));
    await page.getByText('This link is incomplete').waitFor();
  });
});

test('the downloads hold no secret, and the Android one asks for nothing that Android lacks', async () => {
  const { code } = await pillion.call('pairing_start', {});
  const { headers } = await get(DOWNLOADS.android);
  expect(headers.get('content-type')).toBe('application/octet-stream');
  expect(headers.get('content-disposition')).toContain('pillion.bin');

  const android = person.filesInCrx(await bytesAt(DOWNLOADS.android));
  const desktop = unzipSync(await bytesAt(DOWNLOADS.desktop));
  expect(person.manifestIn(desktop).permissions).toContain('debugger');
  expect(JSON.stringify(person.manifestIn(android))).not.toMatch(
    /debugger|tabGroups|bookmarks|side_?panel|contextMenus|options_/i,
  );
  const keyLines = ['hub.key', 'extension.key'].map((name) => readFileSync(join(home, name), 'utf8').split('\n')[1]!);
  for (const files of [android, desktop]) {
    const everything = Buffer.concat(Object.values(files)).toString();
    expect(everything).toContain(pillion.hub.identity.publicKey);
    expect([code, ...keyLines].filter((secret) => everything.includes(secret))).toEqual([]);
  }
  expect((await get('/pair/assets/..%2F..%2Fextension%2Fbuild.json')).status).toBe(404);
});

test('Chromium installs the CRX under an id that outlasts the hub, and refuses one that was changed', async () => {
  await bytesAt(DOWNLOADS.android);
  const id = person.extensionIdOf(home);
  await pillion.close();
  pillion = await start();
  const crx = await bytesAt(DOWNLOADS.android);

  const profile = person.folderForThisTest('profile');
  person.offerCrx(profile, id, crx);
  expect(await (await browserWith({ profile })).extensionId()).toBe(id);

  // A byte of a file's date, so that the zip stays valid.
  const changed = Buffer.from(crx);
  changed[12 + crx.readUInt32LE(8) + 10]! ^= 1;
  const other = person.folderForThisTest('profile');
  const log = join(other, 'log');
  person.offerCrx(other, id, changed);
  await browserWith({ profile: other, args: ['--enable-logging', `--log-file=${log}`] });
  await expect.poll(() => readFileSync(log, 'utf8')).toContain('CRX_SIGNATURE_VERIFICATION_FAILED');
  expect(readdirSync(other, { recursive: true }).filter((path) => path.includes(`Extensions/${id}/`))).toEqual([]);
});

test("an extension on the hub's machine updates and reloads itself, and stays paired", async () => {
  const { packageRoot, upgrade } = person.upgradablePackage();
  const ride = await startRide({ hub: { packageRoot } });
  onTestFinished(() => ride.close());
  await expect.poll(() => ride.browser.evaluate('/pair', 'document.body.innerText')).toContain('Paired as');
  await person.turnOnDeveloperMode(ride.browser);

  await ride.restartHub(() => upgrade('feedfacefeedface'));
  await expect
    .poll(() => ride.call('devices_list', {}))
    .toMatchObject([{ id: ride.browser.deviceId, name: 'laptop', tier: 'live', outdated: false }]);
  expect(ride.hub.devices.require(ride.browser.deviceId).record.profile.build).toBe('feedfacefeedface');
});
