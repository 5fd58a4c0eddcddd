// `node e2e/bench/console.ts [ROWS]` times the tray app on 50 devices of 1,000 tabs and a long audit log.
import { setTimeout as sleep } from 'node:timers/promises';
import { startPillion } from '../../app/start.ts';
import { startDesktop } from '../harness/desktop.ts';
import { startDisplay } from '../harness/display.ts';
import { ROOT } from '../harness/util.ts';

const [DEVICES, TABS, ROWS] = [50, 1000, Number(process.argv[2] ?? 1_000_000)];

async function fill(home: string) {
  const pillion = await startPillion({ home, port: 0, packageRoot: ROOT, attendant: 'none' });
  const { devices, store, audit } = pillion.hub;
  for (let device = 0; device < DEVICES; device++) {
    const { mirror } = devices.add(
      `d${device}`,
      { browser: 'Edge', platform: 'Linux', capabilities: [] } as any,
      undefined,
    );
    const tabs = Array.from({ length: TABS }, (_, id) => {
      const page = { url: `https://site${id % 97}.test/${id}`, title: `Report ${device}x${id} for the team` };
      return { id, index: id, windowId: id % 5, active: false, pinned: false, asleep: id % 3 === 0, ...page };
    });
    mirror.apply({ type: 'tabs', complete: true, tabs, removed: [], replaced: [] });
  }
  for (let row = 0; row < ROWS;) {
    store.commitNow(() => {
      do
        audit.append({
          kind: 'request',
          outcome: 'allowed',
          agent: 'bench',
          summary: `Click item${row}x`,
          tab: 'edge/1',
        });
      while (++row % 10_000 !== 0 && row < ROWS);
    });
  }
  await pillion.call('settings_update', { setupDone: true });
  await pillion.close();
}

const display = await startDisplay();
process.env.DISPLAY = display.name;
let launchedAt = performance.now();
const desktop = await startDesktop();

/** Polled in the page on each frame, because Playwright's own waits back off by up to half a second. */
const appears = (selector: string, text = '') =>
  desktop.page.waitForFunction(
    ([css, words]) => [...document.querySelectorAll(css)].some((element) => element.textContent.includes(words)),
    [selector, text],
  );

async function timeStart(what: string, selector: string) {
  await appears(selector);
  console.log(`${what}: ${Math.round(performance.now() - launchedAt)} ms`);
}

async function time(what: string, action: () => Promise<unknown>, selector: string, text: string) {
  const start = performance.now();
  await Promise.all([action(), appears(selector, text)]);
  console.log(`${what}: ${Math.round(performance.now() - start)} ms`);
}

async function measureIdle(what: string) {
  const metrics = () => desktop.app.evaluate(({ app }) => app.getAppMetrics());
  const cpuSeconds = async () => (await metrics()).reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage!, 0);
  await sleep(10_000);
  const before = await cpuSeconds();
  await sleep(20_000);
  console.log(`${what}: ${(((await cpuSeconds()) - before) * 5).toFixed(2)}% of one core`);
}

await timeStart('First start, to the pairing link', '.copy');
await desktop.restart(() => fill(desktop.home).then(() => (launchedAt = performance.now())));
await timeStart('Start with that data, to the tabs', '[aria-level="3"]');
await measureIdle('Idle, console open');
const search = (text: string) => () => desktop.page.getByRole('searchbox').fill(text);
await time('First search of all tabs', search('49x777'), '[role=treeitem]', '49x777');
await time('Next search of all tabs', search('31x404'), '[role=treeitem]', '31x404');
await desktop.goTo('Audit log');
await time('Search of the log', search('item1234x'), '[role=option]', 'item1234x');
await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
await measureIdle('Idle, in the tray');
await desktop.close();
display.close();
