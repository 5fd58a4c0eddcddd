import { unzipSync } from 'fflate';
import { accessSync, constants, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sidecarPath } from '../../../app/tailnet/sidecar.ts';
import { VERSION } from '../../../shared/version.ts';
import { startBrowser } from '../../harness/browser.ts';
import { startDesktop } from '../../harness/desktop.ts';
import { ROOT } from '../../harness/util.ts';
import { claudeDesktopOf, expectHubToServe, expectRide, outsideFolder } from './serve.ts';

const APP = process.env.PILLION_TEST_APP!;

function install(): string {
  const folder = outsideFolder();
  cpSync(dirname(APP), folder, { recursive: true });
  return folder;
}

test('the fuses are set as released', () => {
  // Electron's fuse wire: this marker, a version, a count, then a digit for each fuse.
  const marker = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
  const binary = readFileSync(APP);
  const start = binary.indexOf(marker) + marker.length + 2;
  const [runAsNode, , nodeOptions, inspect, integrity, onlyAsar, , filePrivileges] = binary.toString(
    'latin1',
    start,
    start + 8,
  );
  expect([runAsNode, nodeOptions, inspect, filePrivileges]).toEqual(['0', '0', '0', '0']);
  expect([integrity, onlyAsar]).toEqual(['1', '1']);
});

test.each([
  ['licences/node.txt', 'Node.js contributors'],
  ['licences/main.md', '## hono - '],
  ['licences/console.md', '## react-dom - '],
  ['licences/inter.txt', 'SIL OPEN FONT LICENSE'],
  ['app.asar.unpacked/out/cli/licences/pdfjs.txt', 'Apache License'],
  ['licences/better-sqlite3.txt', 'MIT'],
  [`app.asar.unpacked/out/sidecar/linux-${process.arch}/licences.md`, 'Tailscale Inc'],
  ['../LICENSE.electron.txt', 'Electron contributors'],
])('%s holds the licence', (path, words) => {
  expect(readFileSync(join(dirname(APP), 'resources', path), 'utf8').includes(words)).toBe(true);
});

test('the app holds its sidecar, sets up Claude Desktop, and serves it through the bridge', async () => {
  const folder = install();
  accessSync(sidecarPath(join(folder, 'resources/app.asar')), constants.X_OK);
  const desktop = await startDesktop({ executable: join(folder, 'pillion-app') });
  onTestFinished(() => desktop.close());
  await desktop.call('connect_apply', { client: 'claude-desktop' });
  const pairing = await desktop.call('pairing_start', {});
  expect(await (await fetch(pairing.url)).text()).toContain('/pair/assets/');
  await expectRide(await claudeDesktopOf(desktop.scratch), pairing);
});

test('its CLI runs the hub through a link, with no display', async () => {
  const link = join(outsideFolder(), 'pillion');
  symlinkSync(join(install(), 'resources/bin/pillion'), link);
  await expectHubToServe(link, '/usr/bin:/bin');
});

test('the store zip names no hub, loads, and has each permission explained', async () => {
  const files = unzipSync(readFileSync(join(ROOT, `dist/pillion-extension-${VERSION}.zip`)));
  const manifest = JSON.parse(Buffer.from(files['manifest.json']!).toString());
  expect(files).not.toHaveProperty(['hub.json']);
  for (const name of ['background.md', 'pages.md', 'inter.txt', 'cfworker-json-schema.txt', 'pillion.txt'])
    expect(Object.keys(files)).toContain(`licences/${name}`);
  expect(manifest).not.toHaveProperty('key');
  expect(manifest.version).toBe(VERSION);
  expect(manifest.description.length).toBeLessThanOrEqual(132);

  const reasons = readFileSync(join(ROOT, 'docs/packaging.md'), 'utf8');
  for (const permission of [
    manifest.permissions,
    manifest.optional_permissions ?? [],
    manifest.host_permissions,
  ].flat())
    expect.soft(reasons, permission).toContain(`| \`${permission}\``);

  const folder = outsideFolder();
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  const browser = await startBrowser({ extensionDirs: [folder] });
  onTestFinished(() => browser.close());
  await expect.poll(() => browser.inWorker('chrome.runtime.getManifest().name')).toBe('Pillion');
});
