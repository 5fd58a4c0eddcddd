import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_FLAGS } from '../harness/browser.ts';
import { appScript, type AppSource } from './pages.ts';

/** The source of a function that opens a WebSocket, and says whether it opened. */
export const DIAL = `({ url }) => new Promise((resolve) => {
  Object.assign(new WebSocket(url), { onopen: () => resolve('open'), onerror: () => resolve('failed') });
})`;

/** Writes an extension that hosts an app, and a launcher that keeps its browser off the network. */
export function writeExtension(parent: string, source: AppSource) {
  const [folder, browser] = [join(parent, 'Page Saver'), join(parent, 'browser.sh')];
  mkdirSync(folder);
  const manifest = {
    manifest_version: 3,
    name: 'Page Saver',
    version: '1.0',
    permissions: ['storage', 'tabs'],
    host_permissions: ['<all_urls>'],
    background: { service_worker: 'worker.js' },
  };
  writeFileSync(join(folder, 'manifest.json'), `\ufeff// Browsers allow comments here.\n${JSON.stringify(manifest)}`);
  writeFileSync(join(folder, 'abp-app.html'), '<!doctype html><h1>Saved pages</h1><script src="app.js"></script>');
  writeFileSync(
    join(folder, 'worker.js'),
    `const reach = (url) => (url.startsWith('ws') ? (${DIAL})({ url }) : fetch(url).then(({ status }) => status, () => 0));
    chrome.runtime.onMessage.addListener((url, _, reply) => !!reach(url).then(reply));`,
  );
  writeFileSync(join(folder, 'app.js'), appScript(source));
  const flags = [...OFFLINE_FLAGS, '--password-store=basic', '--disable-gpu'].map((flag) => `'${flag}'`).join(' ');
  const program = process.env.PILLION_TEST_BROWSER ?? 'chromium';
  writeFileSync(browser, `#!/bin/sh\necho $$ "$@" > '${parent}/started'\nexec '${program}' ${flags} "$@"\n`);
  chmodSync(browser, 0o755);
  return { folder, browser };
}
