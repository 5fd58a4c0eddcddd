import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPillion, type StartOptions } from '../../app/start.ts';
import type { Decision } from '../../shared/consent/approval.ts';
import type { CallOperation } from '../../shared/console/operations.ts';
import { connectAgent, handleIn } from './agent.ts';
import { startBrowser, type BrowserOptions } from './browser.ts';
import { startSite } from './site.ts';
import { ROOT, scratchFolder, until } from './util.ts';

export { handleIn, refIn, ticketIn } from './agent.ts';
export { until } from './util.ts';

export type Ride = Awaited<ReturnType<typeof startRide>>;

/** Starts a browser on a fresh pairing link, waits until it is live, and names it. */
export async function pairBrowser(call: CallOperation, name: string, options: BrowserOptions = {}) {
  const known = new Set((await call('devices_list', {})).map(({ id }) => id));
  const { localUrl, extensionDir } = await call('pairing_start', {});
  const browser = await startBrowser({
    url: localUrl,
    ...options,
    extensionDirs: [extensionDir, ...(options.extensionDirs ?? [])],
  });
  const { id } = await until(`${name} to pair`, async () =>
    (await call('devices_list', {})).find((device) => !known.has(device.id) && device.tier === 'live'),
  );
  await call('device_update', { id, name });
  return { ...browser, deviceId: id };
}

/** A paired Chromium named `laptop`, an MCP client and a web server, on any hub. */
export async function rideOn(call: CallOperation, browserOptions?: BrowserOptions) {
  const site = await startSite();
  const browser = await pairBrowser(call, 'laptop', browserOptions);
  const closing: (() => unknown)[] = [() => browser.close(), () => site.close()];

  async function addAgent(name: string) {
    const access = await call('agent_add', { name });
    const added = await connectAgent(access);
    closing.push(() => added.close());
    return { ...added, ...access };
  }
  async function decide(decision: Omit<Decision, 'id'>) {
    const card = await until('an approval card', async () => (await call('approvals_list', {}))[0]);
    await call('approval_decide', { id: card.id, ...decision });
    return card;
  }
  const agent = await addAgent('tester');
  const isLive = async () =>
    (await call('devices_list', {})).find(({ id }) => id === browser.deviceId)?.tier === 'live';

  return {
    site,
    browser,
    agent,
    addAgent,
    /** The console's operations. */
    call,
    approve: (remember?: Decision['remember']) => decide({ approve: true, remember }),
    deny: (message?: string) => decide({ approve: false, message }),
    untilLive: () => until('the browser to be live', isLive),
    /** Has the agent open HTML, or a URL, in a background tab. `text` is the first view, and `evaluate` looks inside. */
    async open(htmlOrUrl: string, host?: string) {
      const url = /^https?:/.test(htmlOrUrl) ? htmlOrUrl : site.page(htmlOrUrl, host);
      const text = await agent.ok('browser_tab_open', { url, device: 'laptop' });
      return { tab: handleIn(text), url, text, evaluate: (expression: string) => browser.evaluate(url, expression) };
    },
    /** Opens a tab as the person does, and returns its handle. */
    async openAsPerson(url: string, background = false) {
      await browser.open(url, background);
      const mirrored = async () =>
        (await call('tabs_list', { deviceId: browser.deviceId })).findLast((tab) => tab.url === url);
      await until(`${url} to load`, () =>
        browser.inWorker(
          `chrome.tabs.query({ status: 'complete' }).then((tabs) => tabs.some((tab) => tab.url === ${JSON.stringify(url)}))`,
        ),
      );
      return (await until(`${url} in the mirror`, mirrored)).handle;
    },
    async close() {
      for (const close of closing.toReversed()) await close();
    },
  };
}

/**
 * A ride on a hub in this process. Nobody attends the hub, so a gated call returns its ticket at once; `approve` and
 * `deny` then play the console's part.
 */
export async function startRide(options: { browser?: BrowserOptions; hub?: Partial<StartOptions> } = {}) {
  const home = scratchFolder('home');
  const start = (port: number) => startPillion({ home, port, packageRoot: ROOT, attendant: 'none', ...options.hub });
  let pillion = await start(0);
  const call = ((name, input) => pillion.call(name, input)) as CallOperation;
  const ride = await rideOn(call, options.browser);
  return {
    ...ride,
    home,
    get hub() {
      return pillion.hub;
    },
    async restartHub(meanwhile?: () => unknown) {
      const { port } = pillion.hub.addresses;
      await pillion.close();
      // Lets the clients in this process see that their pooled connections have closed.
      await sleep(20);
      await meanwhile?.();
      pillion = await start(port);
    },
    async close() {
      await ride.close();
      await pillion.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
