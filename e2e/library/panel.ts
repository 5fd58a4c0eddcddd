import { chromium } from 'playwright';
import { expect } from 'vitest';
import type { Browser } from '../harness/browser.ts';
import type { Site } from '../harness/site.ts';
import { until } from '../harness/util.ts';
import { backupFrom, type Outline } from './outline.ts';

export const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });

export type Panel = Awaited<ReturnType<typeof openPanel>>;

/** The panel's page in a tab, at a side panel's size. The truth is always read from the browser's own APIs. */
export async function openPanel(browser: Browser, site: Site) {
  const address = `chrome-extension://${await browser.extensionId()}/library.html`;
  const driver = await chromium.connectOverCDP(`http://127.0.0.1:${browser.debugPort}`);
  const context = driver.contexts()[0]!;
  const page = await context.newPage();
  const errors: string[] = [];
  const titles = new Map<string, string>();
  page.on('pageerror', (error) => errors.push(error.message));
  page.setDefaultTimeout(30_000);
  await page.setViewportSize({ width: 380, height: 760 });
  // The seconds allowed for a second tap and for Undo are stretched, so that a slow machine cannot miss them.
  await page.addInitScript(`{
    const wait = setTimeout;
    window.setTimeout = (then, ms, ...rest) => wait(then, ms >= 3000 && ms <= 5000 ? ms * 10 : ms, ...rest);
  }`);
  await page.goto(address);

  const run = (expression: string): Promise<any> => page.evaluate(expression);
  const stored = (name: string, area = 'local') =>
    run(`chrome.storage.${area}.get('library.${name}').then((all) => JSON.parse(all['library.${name}'] ?? 'null'))`);
  async function ask(name: string, input: unknown = {}) {
    const reply = await run(`chrome.runtime.sendMessage(${JSON.stringify({ name, input })})`);
    if (reply.failure) throw new Error(`${reply.failure.code}: ${reply.failure.message}`);
    return reply.output;
  }
  const tree = async () => (await run(`chrome.bookmarks.getSubTree('${(await stored('root')).id}')`))[0];
  const outlineOf = ({ children }: any): Outline =>
    Object.fromEntries(children.map((node: any) => [node.title, node.url ?? outlineOf(node)]));
  const tabUrls = (): Promise<string[]> =>
    run(
      `chrome.tabs.query({}).then((tabs) => tabs.map((tab) => tab.url || tab.pendingUrl).filter((url) => /^(http|file)/.test(url)))`,
    );
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const row = (list: 'Unsorted tabs' | 'Library', text: string) =>
    page
      .getByRole('tree', { name: list })
      .getByRole('treeitem')
      .filter({ has: page.getByText(text, { exact: true }) });
  await ask('library_prepare');

  return {
    page,
    context,
    address,
    errors,
    run,
    ask,
    stored,
    tree,
    tabUrls,
    button,
    row,
    outline: async () => outlineOf(await tree()),
    /** Presses one of the buttons that a row shows under the pointer. */
    press: (list: 'Unsorted tabs' | 'Library', text: string, label: string) =>
      // A row that moves leaves the pointer, and hides its buttons.
      until(`"${label}" to be pressed`, async () => {
        await row(list, text).hover();
        await row(list, text).getByRole('button', { name: label }).click({ timeout: 3000 });
        return true;
      }),
    undo: (message: string) =>
      page.getByRole('alertdialog').filter({ hasText: message }).getByRole('button', { name: 'Undo' }).click(),
    /** Opens real pages with these titles, from `host/path`, and returns their addresses. */
    async openTabs(pages: Record<string, string>) {
      const urls = Object.entries(pages).map(([where, title]) => {
        const [, host, path] = /^([^/]+)(.*)$/.exec(where)!;
        titles.set(where.replace(/#.*/, ''), title.replaceAll('<', '&lt;'));
        site.route(path!.replace(/[?#].*/, ''), (asked) => {
          const query = asked.query.size > 0 ? `?${asked.query.toString()}` : '';
          return `<!doctype html><title>${titles.get(asked.host + asked.path + query)}</title>`;
        });
        return site.url(path!, host);
      });
      for (const url of urls) {
        const { id } = await run(`chrome.tabs.create({ url: ${JSON.stringify(url)}, active: false })`);
        await until(`${url} to load`, async () => (await run(`chrome.tabs.get(${id})`)).status === 'complete');
      }
      return urls;
    },
    /** No web tab, no stored state, and a library that holds just this. */
    async reset(outline: Outline = {}, source?: 'manual' | 'llm') {
      await ask('library_new_conversation');
      const tabs = await run(`chrome.tabs.query({ url: ['http://*/*', 'https://*/*', 'file:///*'] })`);
      await run(`chrome.tabs.remove(${JSON.stringify(tabs.map(({ id }: any) => id))})`);
      await run(
        `Promise.all(${JSON.stringify((await tree()).children.map(({ id }: any) => id))}.map((id) => chrome.bookmarks.removeTree(id)))`,
      );
      await ask('library_prepare');
      await run(`chrome.storage.local.remove(['library.contents', 'library.settings'])`);
      await ask('library_import', backupFrom(outline, source));
      await ask('library_clear_snapshots');
      await run(
        `chrome.storage.session.remove(['applied', 'reversal', 'justClosed'].map((name) => 'library.' + name))`,
      );
      await run('localStorage.clear()');
      await page.reload();
      await page.bringToFront();
      await button('Sort').waitFor();
    },
    close: () => driver.close(),
  };
}
