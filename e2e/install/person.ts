// What a person does on a device that they pair.
import { unzipSync } from 'fflate';
import { createHash, createPublicKey } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium, type Page } from 'playwright';
import { onTestFinished } from 'vitest';
import type { Browser } from '../harness/browser.ts';
import { ROOT, scratchFolder, until } from '../harness/util.ts';

export const PHONE_SCREEN = { width: 390, height: 800 };
export const EDGE_ON_ANDROID =
  '--user-agent=Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36 EdgA/140.0.0.0';

export function folderForThisTest(purpose: string) {
  const folder = scratchFolder(purpose);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** Looks at an open page through Playwright, which lets go of the browser again afterwards. */
export async function lookAt<Result>(browser: Browser, part: string, look: (page: Page) => Promise<Result>) {
  const connection = await chromium.connectOverCDP(`http://127.0.0.1:${browser.debugPort}`);
  const [context] = connection.contexts();
  const page = await until(`a page at ${part}`, () => context!.pages().find((each) => each.url().includes(part)));
  page.setDefaultTimeout(60_000);
  return look(page).finally(() => connection.close());
}

export async function download(page: Page) {
  const [started] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  return { name: started.suggestedFilename(), bytes: readFileSync(await started.path()) };
}

export function unzipInto(folder: string, zip: Uint8Array) {
  for (const [name, bytes] of Object.entries(unzipSync(zip))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

export function filesInCrx(crx: Buffer) {
  return unzipSync(crx.subarray(12 + crx.readUInt32LE(8)));
}

export function manifestIn(files: Record<string, Uint8Array>) {
  return JSON.parse(Buffer.from(files['manifest.json']!).toString());
}

/** The id that Chromium derives from the hub's signing key. */
export function extensionIdOf(home: string) {
  const key = createPublicKey(readFileSync(join(home, 'extension.key'))).export({ type: 'spki', format: 'der' });
  const digest = createHash('sha256').update(key).digest('hex').slice(0, 32);
  return digest.replaceAll(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}

/** Has Chromium's own installer, which checks the signature, take this CRX when the profile next starts. */
export function offerCrx(profile: string, id: string, crx: Buffer) {
  const folder = join(profile, 'External Extensions');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(profile, 'pillion.crx'), crx);
  const { version } = manifestIn(filesInCrx(crx));
  const offer = { external_crx: join(profile, 'pillion.crx'), external_version: version };
  writeFileSync(join(folder, `${id}.json`), JSON.stringify(offer));
}

/** As the person does before "Load unpacked". Without it, Chromium turns off an unpacked extension that reloads. */
export async function turnOnDeveloperMode(browser: Browser) {
  const targetId = await browser.open('chrome://extensions');
  const turnOn = 'chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }).then(() => true)';
  await until('developer mode', () => browser.evaluate('chrome://extensions', turnOn));
  await browser.cdp.send('Target.closeTarget', { targetId });
}

/** A package root whose extension can be given a newer build stamp. */
export function upgradablePackage() {
  const packageRoot = folderForThisTest('package');
  for (const part of ['extension', 'pair', 'sidecar']) {
    cpSync(join(ROOT, 'out', part), join(packageRoot, 'out', part), { recursive: true });
  }
  function upgrade(newStamp: string) {
    const path = (name: string) => join(packageRoot, 'out/extension', name);
    const { stamp } = JSON.parse(readFileSync(path('build.json'), 'utf8'));
    for (const name of ['background.js', 'build.json']) {
      writeFileSync(path(name), readFileSync(path(name), 'utf8').replaceAll(stamp, newStamp));
    }
  }
  return { packageRoot, upgrade };
}
