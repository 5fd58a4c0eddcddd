// What the side-by-side run leaves out: other interfaces, a slow link, a huge page, and the cost to the person.
import assert from 'node:assert';
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAgent, handleIn, type Agent } from '../harness/agent.ts';
import { startBrowser, type Browser } from '../harness/browser.ts';
import { pillion, pillionJson, startHubProcess } from '../harness/cli.ts';
import { startDesktop } from '../harness/desktop.ts';
import { startDisplay } from '../harness/display.ts';
import { rideOn, startRide } from '../harness/ride.ts';
import { PYTHON_MANUAL, startSite } from '../harness/site.ts';
import { scratchFolder, until } from '../harness/util.ts';
import { startFlakyLink } from '../reliability/flaky-link.ts';
import { cpuMs, median, medianMs, residentMb, round, timed } from './measure.ts';
import { FIELDS, servePages } from './peers/pages.ts';

process.env.DISPLAY = (await startDisplay()).name;
const site = await startSite();
const pages = servePages(site);

async function usualCalls(agent: Agent) {
  const tab = handleIn(await agent.ok('browser_tab_open', { url: pages.form }));
  const fields = (run: number) => FIELDS.map((name) => ({ target: `textbox "${name}"`, value: `Value ${run}` }));
  return {
    tab,
    times: {
      tabs: await medianMs(() => agent.ok('browser_tabs')),
      click: await medianMs(async (run) =>
        assert.match(
          await agent.ok('browser_click', { tab, target: 'button "Count"' }),
          new RegExp(`Counted ${run + 1}`),
        ),
      ),
      fill: await medianMs((run) => agent.ok('browser_fill_form', { tab, fields: fields(run) })),
    },
  };
}

async function headless(delayMs: number) {
  const home = scratchFolder('costs');
  const startedAt = performance.now();
  const hub = await startHubProcess(home);
  const hubStart = Math.round(performance.now() - startedAt);
  const link = await startFlakyLink(hub.port, { delayMs });
  const { url, extensionDir } = await pillionJson(home, 'pair');
  const browser = await startBrowser({ url, extensionDirs: [extensionDir], args: delayMs ? [link.browserFlag] : [] });
  const agent = await connectAgent(await pillionJson(home, 'agent', 'add', 'bench'));
  await until('pairing', async () => (await agent.ok('browser_devices')).includes(' live'));
  const { tab, times } = await usualCalls(agent);
  console.log(`Headless hub, ${2 * delayMs} ms of round trip (ms)`, times);
  if (delayMs === 0) {
    const cli = (...words: string[]) => medianMs(async () => assert.equal((await pillion(home, words)).code, 0), 7);
    console.log('CLI (ms)', {
      hubStart,
      version: await cli('--version'),
      tabs: await cli('tabs'),
      snapshot: await cli('snapshot', tab),
    });
    const cpuBefore = cpuMs(hub.pid);
    await sleep(10_000);
    console.log('Idle headless hub', {
      cpuPercent: (cpuMs(hub.pid) - cpuBefore) / 100,
      residentMb: residentMb(hub.pid),
    });
  }
  await browser.close();
  await hub.close();
  link.close();
  rmSync(home, { recursive: true });
}

async function desktop() {
  const app = await startDesktop();
  await app.call('settings_update', { setupDone: true });
  const ride = await rideOn(app.call);
  console.log('Tray app with its console open (ms)', (await usualCalls(ride.agent)).times);
  await app.page.close();
  await sleep(3000);
  const pids = await app.app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid));
  // Electron's processes share most of their pages, which the proportional size counts once.
  const proportionalKb = pids.map((pid) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]),
  );
  console.log('Tray app with its window closed', {
    processes: pids.length,
    mb: Math.round(proportionalKb.reduce((a, b) => a + b) / 1024),
  });
  await ride.close();
  await app.close();
}

async function hugePage() {
  const ride = await startRide();
  const [head, body] = readFileSync(`${PYTHON_MANUAL}/library/json.html`, 'utf8').split(/<body>|<\/body>/);
  for (const copies of [1, 10]) {
    site.route(
      `/python/library/json-${copies}.html`,
      () => `${head}<body>${body!.repeat(copies)}<button id="last" onclick="this.append('!')">Go</button>`,
    );
    const { tab, url } = await ride.open(site.url(`/python/library/json-${copies}.html`));
    const time = (tool: string, input = {}) => medianMs(() => ride.agent.ok(tool, { tab, ...input }), 7);
    const times = {
      whole: await time('browser_snapshot', { full: true }),
      view: await time('browser_snapshot'),
      find: await time('browser_find', { text: 'RFC 7159' }),
      click: await time('browser_click', { target: '#last' }),
    };
    const page = await ride.browser.page(url);
    await page.send('HeapProfiler.collectGarbage');
    console.log(`json.html, ${copies} times over (ms)`, times, {
      pageHeapMb: round((await page.send('Runtime.getHeapUsage')).usedSize / 2 ** 20),
    });
    page.close();
  }
  await ride.close();
}

async function untouchedPages() {
  const ride = await startRide();
  const plain = await startBrowser({ display: (await startDisplay()).name });
  const browsers: Pick<Browser, 'open' | 'evaluate' | 'cdp'>[] = [ride.browser, plain];
  const loads: number[][] = [[], []];
  for (let run = 0; run < 26; run++) {
    for (const index of run % 2 ? [0, 1] : [1, 0]) {
      const browser = browsers[index]!;
      const targetId = await browser.open(`${pages.json}?${run}`);
      await sleep(450);
      const load = await until('the load', () =>
        browser.evaluate(`json.html?${run}`, "performance.getEntriesByType('navigation')[0].loadEventEnd"),
      );
      if (run > 2) loads[index]!.push(load);
      await browser.cdp.send('Target.closeTarget', { targetId });
      await sleep(100);
    }
  }
  console.log('Loading json.html (ms)', { withPillion: round(median(loads[0]!)), without: round(median(loads[1]!)) });
  await plain.close();
  await ride.close();
}

async function reconnection() {
  const ride = await startRide();
  const times = [];
  for (const downMs of [0, 500, 2000, 5000, 10_000]) {
    await ride.restartHub(() => sleep(downMs));
    times.push(Math.round(await timed(ride.untilLive)));
  }
  console.log('Live again after a hub that was down for 0, 0.5, 2, 5 and 10 s (ms)', times);
  await ride.close();
}

async function manyTabs() {
  const ride = await startRide();
  site.route('/note', ({ query }) => `<title>Note ${query.get('n')}</title>`);
  await ride.browser.inWorker(
    `(async () => { for (let n = 0; n < 500; n++) await chrome.tabs.create({ url: '${site.url('/note')}?n=' + n, active: false }); })()`,
  );
  await until(
    '500 titles',
    async () =>
      (await ride.call('tabs_list', { deviceId: ride.browser.deviceId })).filter(({ title }) =>
        title.startsWith('Note'),
      ).length === 500,
    300_000,
  );
  await sleep(3000);
  const handles = new Set<string>();
  for (let cursor: string | undefined = '0'; cursor;) {
    const text: string = await ride.agent.ok('browser_tabs', { cursor });
    for (const [handle] of text.matchAll(/^laptop\/\d+/gm)) handles.add(handle);
    cursor = /cursor=(\d+)$/.exec(text)?.[1];
  }
  assert.equal(handles.size, 500);
  const search = async () => assert.match(await ride.agent.ok('browser_tabs', { query: 'note 437' }), /Note 437/);
  console.log('500 real tabs (ms)', {
    page: await medianMs(() => ride.agent.ok('browser_tabs')),
    search: await medianMs(search),
  });
  await ride.close();
}

const PARTS = {
  headless: () => headless(0),
  slowLink: () => headless(25),
  desktop,
  hugePage,
  untouchedPages,
  reconnection,
  manyTabs,
};
for (const [name, measure] of Object.entries(PARTS)) if (new RegExp(process.argv[2] ?? '').test(name)) await measure();
process.exit();
