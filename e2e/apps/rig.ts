import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { afterAll, beforeAll } from 'vitest';
import { forAndroid } from '../../app/hub/install/manifests.ts';
import { startBrowser } from '../harness/browser.ts';
import { handleIn, startRide, until, type Ride } from '../harness/ride.ts';
import { scratchFolder } from '../harness/util.ts';
import { appPage, type AppSource } from './pages.ts';

export const BUILDS = ['desktop', 'android'] as const;
export type Build = (typeof BUILDS)[number];

const args = ['--enable-features=WebMCP'];

/** The files that a result lists. */
export function filesIn(text: string) {
  return [...text.matchAll(/^file (\S+): (.*\/(.*)) \((\S+), (\d+) bytes\)$/gm)].map(
    ([, id, path, name, mimeType]) => ({
      id: id!,
      path: path!,
      name: name!,
      mimeType,
      bytes: readFileSync(path!),
    }),
  );
}

/** The first fenced text of a result. */
export function resultIn(text: string) {
  return /<untrusted>\n([^]*?)\n<\/untrusted>/.exec(text)?.[1] ?? '';
}

export async function textOfPdf(bytes: Buffer) {
  return (await extractText(new Uint8Array(bytes), { mergePages: true })).text;
}

/** One hub for a test file, with a browser for the desktop build and, from its first use, one for Android's. */
export function sharedRig() {
  let ride: Ride;
  let phone: ReturnType<typeof pairPhone> | undefined;
  const folder = scratchFolder('android');

  async function pairPhone() {
    const { localUrl, extensionDir } = await ride.call('pairing_start', {});
    cpSync(extensionDir, folder, { recursive: true });
    const manifest = join(folder, 'manifest.json');
    writeFileSync(manifest, JSON.stringify(forAndroid(JSON.parse(readFileSync(manifest, 'utf8')))));
    const browser = await startBrowser({ url: localUrl, extensionDirs: [folder], args });
    const { id } = await until('the phone to pair', async () =>
      (await ride.call('devices_list', {})).find((each) => each.id !== ride.browser.deviceId && each.tier === 'live'),
    );
    await ride.call('device_update', { id, name: 'phone' });
    return browser;
  }

  beforeAll(async () => {
    ride = await startRide({ browser: { args } });
  });
  afterAll(async () => {
    await (await phone)?.close();
    await ride.close();
    rmSync(folder, { recursive: true, force: true });
  });

  async function openPage(build: Build, htmlOrUrl: string, host?: string) {
    const browser = build === 'android' ? await (phone ??= pairPhone()) : ride.browser;
    const url = htmlOrUrl.startsWith('http') ? htmlOrUrl : ride.site.page(htmlOrUrl, host);
    const { agent } = ride;
    const view = await agent.ok('browser_tab_open', { url, device: build === 'android' ? 'phone' : 'laptop' });
    const tab = handleIn(view);
    const evaluate = (expression: string) => browser.evaluate(url, expression);
    return {
      tab,
      url,
      view,
      browser,
      evaluate,
      tools: (more?: object) => agent.ok('app_tools', { tab, ...more }),
      call: (name: string, input?: object, more?: object) => agent.ok('app_call', { tab, name, input, ...more }),
      fails: (name: string, input?: object, more?: object) => agent.error('app_call', { tab, name, input, ...more }),
      /** The arguments of each time that the client used one of the app's methods. */
      logged: (method: string): Promise<any[][]> =>
        evaluate(`log.filter(([each]) => each === '${method}').map((entry) => entry.slice(1))`),
    };
  }

  return {
    get ride() {
      return ride;
    },
    openPage,
    openApp: (build: Build, source: AppSource, host?: string) => openPage(build, appPage(ride.site, source), host),
    /** The ticket of the one app call that is running. */
    runningTicket: async () =>
      (
        await until(
          'a running call',
          async () => (await ride.call('apps_list', {})).sessions.flatMap(({ calls }) => calls)[0],
        )
      ).ticket,
  };
}
