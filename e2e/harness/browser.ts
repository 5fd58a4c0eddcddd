import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Cdp } from './cdp.ts';
import { scratchFolder, until } from './util.ts';

export interface BrowserOptions {
  extensionDirs?: string[];
  url?: string;
  /** An existing profile, which is then kept. */
  profile?: string;
  args?: string[];
  display?: string;
}

export interface Target {
  id: string;
  type: string;
  url: string;
  title: string;
  webSocketDebuggerUrl: string;
}

export type Browser = Awaited<ReturnType<typeof startBrowser>>;

/** Keeps Chromium from calling home. Test hosts go to loopback, and every other name fails. */
export const OFFLINE_FLAGS = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-pings',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** A plain headed Chromium. Playwright's launcher would turn off the throttling and dialogs that we must cope with. */
export async function startBrowser({
  extensionDirs = [],
  url = 'about:blank',
  args = [],
  ...options
}: BrowserOptions = {}) {
  const profile = options.profile ?? scratchFolder('profile');
  const portFile = join(profile, 'DevToolsActivePort');
  rmSync(portFile, { force: true });
  const flags = [
    ...OFFLINE_FLAGS,
    `--user-data-dir=${profile}`,
    '--remote-debugging-port=0',
    '--no-first-run',
    '--no-default-browser-check',
    '--password-store=basic',
    '--disable-gpu',
    '--test-type',
    '--hide-crash-restore-bubble',
    '--window-size=1280,860',
    '--window-position=0,0',
    ...(extensionDirs.length > 0 ? [`--load-extension=${extensionDirs.join(',')}`] : []),
    ...args,
  ];
  // With a home of its own, it saves no downloads in the developer's.
  const env = { ...process.env, HOME: profile, DISPLAY: options.display ?? process.env.DISPLAY };
  // Its own process group, so that one signal reaches all of its processes and no others.
  const child = spawn(process.env.PILLION_TEST_BROWSER ?? 'chromium', [...flags, url], {
    stdio: 'ignore',
    detached: true,
    env,
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const signal = (name: NodeJS.Signals) => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, name);
  };
  const killAtExit = () => signal('SIGKILL');
  process.once('exit', killAtExit);
  const [port, path] = await until('Chromium to start', () =>
    /^(\d+)\n(\S+)/.exec(readFileSync(portFile, 'utf8'))?.slice(1),
  );
  const cdp = await Cdp.connect(`ws://127.0.0.1:${port}${path}`);

  const targets = async () => (await (await fetch(`http://127.0.0.1:${port}/json/list`)).json()) as Target[];
  const attach = async (what: string, matches: (target: Target) => boolean) =>
    Cdp.connect((await until(what, async () => (await targets()).find(matches))).webSocketDebuggerUrl);
  const isWorker = ({ type, url: address }: Target) => type === 'service_worker' && address.endsWith('/background.js');
  const evaluateIn = async (attaching: Promise<Cdp>, expression: string) => {
    const session = await attaching;
    return session.evaluate(expression).finally(() => session.close());
  };
  const page = (part: string) =>
    attach(
      `a page at ${part}`,
      ({ type, url: address }) => ['page', 'iframe'].includes(type) && address.includes(part),
    );

  return {
    profile,
    debugPort: Number(port),
    pid: child.pid!,
    /** The browser-wide DevTools connection. */
    cdp,
    targets,
    signal,
    /** A DevTools connection to the page, or cross-site frame, whose URL contains `part`. Close it after use. */
    page,
    /** Reads a page's own state, behind Pillion's back. */
    evaluate: (part: string, expression: string) => evaluateIn(page(part), expression),
    /** Runs in the extension's worker, where the real `chrome.*` APIs can play the person's part. */
    inWorker: (expression: string) => evaluateIn(attach('the extension worker', isWorker), expression),
    extensionId: async () =>
      new URL((await until('the extension worker', async () => (await targets()).find(isWorker))).url).host,
    /** Stops the worker as the browser does when it is idle. */
    async stopWorker() {
      for (const { id } of (await targets()).filter(isWorker)) await cdp.send('Target.closeTarget', { targetId: id });
    },
    /** Opens a tab as the person would. */
    open: async (address: string, background = false): Promise<string> =>
      (await cdp.send('Target.createTarget', { url: address, background })).targetId,
    /** Quits in good order when the profile is to be kept. */
    async close() {
      if (options.profile) await cdp.send('Browser.close').catch(() => undefined);
      else signal('SIGKILL');
      await exited;
      process.off('exit', killAtExit);
      cdp.close();
      if (!options.profile) rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
