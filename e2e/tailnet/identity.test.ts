import jsQR from 'jsqr';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startPillion } from '../../app/start.ts';
import { DOWNLOADS } from '../../shared/protocol/install.ts';
import { expectAccessible } from '../harness/look.ts';
import { ROOT } from '../harness/util.ts';
import * as person from '../install/person.ts';
import { signIn, startRemoteBrowser } from './remote.ts';
import { requestFrom, startTestnet } from './testnet.ts';

async function hubOnTailnet(packageRoot = ROOT) {
  const net = await startTestnet();
  onTestFinished(() => net.close());
  const home = person.folderForThisTest('home');
  const start = (port: number) => startPillion({ home, port, packageRoot, attendant: 'none' });
  let pillion = await start(0);
  onTestFinished(() => pillion.close());
  await signIn(pillion.call, net);
  const { port, loopback } = pillion.hub.addresses;
  return {
    net,
    home,
    origin: `http://100.64.0.1:${port}`,
    call: ((name, input) => pillion.call(name, input)) as typeof pillion.call,
    devices: () => pillion.call('devices_list', {}),
    zip: async () => (await fetch(`http://${loopback}${DOWNLOADS.desktop}`)).bytes(),
    async restart(meanwhile: () => void) {
      await pillion.close();
      meanwhile();
      pillion = await start(port);
    },
  };
}

/** Each character is two modules, one above the other. */
function scanText(text: string) {
  const lines = text.split('\n').filter((line) => /[█▀▄]/.test(line));
  const rows = lines.flatMap((line) => ['█▀', '█▄'].map((dark) => line.split('').map((cell) => dark.includes(cell))));
  const [scale, margin] = [4, 4];
  const side = (rows.length + 4 * margin) * scale;
  const pixels = new Uint8ClampedArray(side * side * 4).map((_, at) => {
    const [x, y] = [(at >> 2) % side, (at >> 2) / side].map((each) => Math.floor(each / scale) - margin);
    return rows[y!]?.[x!] ? 0 : 255;
  });
  return jsQR(pixels, side, side)?.data;
}

test('only agents that are marked remote reach MCP over the tailnet, and "pillion pair" draws the link', async () => {
  const hub = await hubOnTailnet();
  const container = await hub.net.addNode('container');
  const { id, token } = await hub.call('agent_add', { name: 'wsl' });
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  const ask = (more = {}) =>
    requestFrom(container, `${hub.origin}/mcp`, { method: 'POST', headers: { ...headers, ...more } }, body);

  const refusal = { status: 403, body: expect.stringContaining('may not call over the tailnet') };
  expect(await ask()).toMatchObject(refusal);
  expect(await ask({ host: `127.0.0.1:${new URL(hub.origin).port}` })).toMatchObject(refusal);
  await hub.call('agent_set_scope', { id, scope: { remote: true } });
  expect(await ask()).toMatchObject({ status: 200, body: expect.stringContaining('browser_tabs') });
  expect((await ask({ host: `pillion.tail-test.ts.net:${new URL(hub.origin).port}` })).status).toBe(200);

  const env = { ...process.env, PILLION_HOME: hub.home };
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'out/cli/pillion.js'), 'pair'], { env });
  expect(scanText(stdout)).toBe(/http:\/\/100\S+/.exec(stdout)![0]);
});

test("a device's key is refused from another node, and a guided update keeps its pairing", async () => {
  const { packageRoot, upgrade } = person.upgradablePackage();
  const hub = await hubOnTailnet(packageRoot);
  const [laptop, other] = [await hub.net.addNode('laptop'), await hub.net.addNode('other')];
  const folder = person.unzipInto(person.folderForThisTest('unzipped'), await hub.zip());
  const same = { profile: person.folderForThisTest('profile'), extensionDirs: [folder] };
  let browser = await startRemoteBrowser(laptop, { ...same, url: (await hub.call('pairing_start', {})).url });
  onTestFinished(() => browser.close());
  await expect.poll(hub.devices).toMatchObject([{ name: 'laptop', tier: 'live', peer: { nodeName: 'laptop' } }]);
  const [{ id }] = await hub.devices();
  await hub.call('device_update', { id, name: 'travel' });

  // The hub has told it every address. From here on, the first that it holds is dead.
  const stored = () => browser.inWorker(`chrome.storage.local.get('hub').then(({ hub }) => hub)`);
  await expect.poll(async () => (await stored()).addresses).toEqual((await hub.call('status', {})).addresses.slice(1));
  const { key, addresses } = await stored();
  await browser.inWorker(
    `chrome.storage.local.set(${JSON.stringify({ hub: { key, addresses: ['100.64.0.99:1', ...addresses] } })})`,
  );

  await browser.close();
  browser = await startRemoteBrowser(other, same);
  await expect
    .poll(() => hub.call('audit_query', { problems: true }))
    .toContainEqual(expect.objectContaining({ outcome: 'wrong_node' }));
  expect((await hub.devices())[0]).toMatchObject({
    tier: expect.not.stringMatching('live'),
    peer: { nodeName: 'laptop' },
  });

  await browser.close();
  browser = await startRemoteBrowser(laptop, same);
  await person.turnOnDeveloperMode(browser);
  await hub.restart(() => upgrade('feedfacefeedface'));
  await expect.poll(hub.devices).toMatchObject([{ id, tier: 'live', outdated: true }]);
  const { remedy } = (await hub.call('doctor', {})).find(({ verdict }) => verdict === 'broken')!;
  await browser.open(/http:\S+/.exec(remedy!)![0]);
  const { bytes } = await person.lookAt(browser, '/update', async (page) => {
    const file = await person.download(page);
    await page.getByText('reloads by itself').waitFor();
    await expectAccessible(page, 'update');
    return file;
  });
  person.unzipInto(folder, bytes);
  await expect
    .poll(() => browser.evaluate('/update', 'document.body.innerText'))
    .toContain('up to date, and still paired');
  await expect.poll(hub.devices).toMatchObject([{ id, name: 'travel', tier: 'live', outdated: false }]);
});
