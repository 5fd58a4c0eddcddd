// Times the panel with 1,000 real tabs and 10,000 real bookmarks: node e2e/bench/library.ts (build first)
import { loadavg } from 'node:os';
import type { BackupNode } from '../../shared/library/backup.ts';
import { startDisplay } from '../harness/display.ts';
import { startRide, until } from '../harness/ride.ts';
import { pagesOf, seeded, TUNING } from '../library/manuals.ts';
import { median, round, timed } from './measure.ts';

const TABS = 1000;
const BOOKMARKS = 10_000;
const RUNS = 11;

const display = await startDisplay();
const ride = await startRide({ browser: { display: display.name, args: ['--renderer-process-limit=2'] } });
const { browser, site } = ride;
const pages = seeded(1).shuffled(TUNING.flatMap(pagesOf));
const address = `chrome-extension://${await browser.extensionId()}/library.html`;
const results: Record<string, { median: number; best: number; worst: number }> = {};

function record(name: string, times: number[]) {
  results[name] = { median: round(median(times)), best: round(Math.min(...times)), worst: round(Math.max(...times)) };
}

// Real titles and paths, served from loopback, and put to sleep as a browser does with so many.
const urls = pages.slice(0, TABS).map(({ url, title }) => {
  const { hostname, pathname } = new URL(url);
  site.route(pathname, () => `<title>${title.replaceAll('<', '&lt;')}</title>`);
  return site.url(pathname, `${hostname}.test`);
});
for (let start = 0; start < TABS; start += 100) {
  await browser.inWorker(`(async () => {
    const { id: windowId } = await chrome.windows.create({ state: 'minimized' });
    for (const url of ${JSON.stringify(urls.slice(start, start + 100))}) {
      const { id } = await chrome.tabs.create({ url, windowId, active: false });
      while ((await chrome.tabs.get(id)).status !== 'complete') await new Promise((next) => setTimeout(next, 10));
      await chrome.tabs.discard(id);
    }
  })()`);
}

const bookmarks = Array.from({ length: BOOKMARKS }, (_, n) => ({ ...pages[TABS + (n % (pages.length - TABS))]!, n }));
const children: BackupNode[] = Array.from(
  Map.groupBy(
    bookmarks.toSorted((a, b) => a.chapter.localeCompare(b.chapter)),
    (_, index) => Math.floor(index / 20),
  ),
  ([folder, own]) => ({
    title: `Folder ${folder}`,
    children: own.map(({ url, title, n }) => ({ title, url: `${url}?copy=${n}` })),
  }),
);
let targetId = await browser.open(address);
const inPanel = (expression: string) => browser.evaluate('library.html', expression);
await until('the panel', () => inPanel(`!!document.querySelector('.lists')`));
const importing = { name: 'library_import', input: { tree: { title: '', children }, placements: {}, removals: {} } };
record('import 10,000 bookmarks', [
  await timed(() => inPanel(`chrome.runtime.sendMessage(${JSON.stringify(importing)})`)),
]);
await until('the index', async () => (await ride.call('library_list', {}))[0]?.bookmarks === BOOKMARKS);

/** Resolves to the page's clock once the selector is on screen. */
const PAINTED = `const painted = (selector) => new Promise(function look(resolve) {
  requestAnimationFrame(() => document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : look(resolve));
});`;
const opening: number[] = [];
for (let run = 0; run < RUNS; run++) {
  await browser.cdp.send('Target.closeTarget', { targetId });
  targetId = await browser.open('about:blank#panel');
  const tab = await browser.page('#panel');
  await tab.send('Page.enable');
  await tab.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `${PAINTED} window.opened = painted('[aria-label=Library] .line');`,
  });
  await tab.send('Page.navigate', { url: address });
  opening.push(await until('the lists', () => tab.evaluate('window.opened')));
  await tab.evaluate(`chrome.runtime.sendMessage({ name: 'library_prepare', input: {} })`);
  tab.close();
}
record('open the panel', opening);

record(
  'search, from keystroke to paint',
  await inPanel(`(async () => {
    const input = document.querySelector('input[type=search]');
    const times = [];
    for (const text of ['f', 'fu', 'fun', 'func', 'e', 'index', 'folder 1', 'zzz', 'layer', 'python', '']) {
      const start = performance.now();
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, text);
      input.dispatchEvent(new Event('input', { bubbles: true }));
      times.push((await painted('.lists')) - start);
    }
    return times;
  })()`),
);

record(
  'built-in proposer, from click to Review',
  await inPanel(`(async () => {
    const press = (name) => [...document.querySelectorAll('button')].find((button) => button.textContent === name).click();
    const times = [];
    press('Sort');
    for (let run = 0; run < 5; run++) {
      await painted('.home:not([hidden]) .drawer');
      const start = performance.now();
      press('Propose folders');
      times.push((await painted('.review-line')) - start);
      press('Dismiss');
    }
    return times;
  })()`),
);

const searching: number[] = [];
for (const query of ['f', 'func', 'index layer', 'zzz', 'python']) {
  searching.push(await timed(() => ride.call('library_search', { query })));
}
record("the console's search, on the hub", searching);

console.table(results);
console.log(`Milliseconds, at a load average of ${loadavg()[0]!.toFixed(1)}.`);
await ride.close();
display.close();
