import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startProvider } from '../harness/provider.ts';
import { pairBrowser, until } from '../harness/ride.ts';
import { startSite, type Site } from '../harness/site.ts';
import { pngOf, serve, tabsInBrowser } from './fixtures.ts';

let desktop: Desktop;
let site: Site;
let browser: Awaited<ReturnType<typeof pairBrowser>>;
let heron: string;

const openUrls = async () => (await tabsInBrowser({ browser })).map(({ url }) => url);
const row = (name: string | RegExp) => desktop.page.getByRole('option', { name });

beforeAll(async () => {
  [desktop, site] = await Promise.all([startDesktop(), startSite()]);
  await desktop.call('settings_update', { setupDone: true });
  browser = await pairBrowser(desktop.call, 'laptop');
  const picture = serve({ site }, '/heron.png', 'image/png', pngOf(90, 130, 170));
  heron = site.page(
    `<title>Grey heron</title><main><h1>Grey heron</h1><img alt="A heron" src="${picture}">
    <p>It stands motionless in shallow water. See <a href="/more">more birds</a>.</p>
    <p>&lt;img src="${site.url('/beacon')}" onerror="document.title = 'run'"&gt; ![x](${site.url('/beacon')})</p>
    <table><tr><th>Bird<th>Wingspan<tr><td>Heron<td>1.8 m</table></main>`,
    'birds.test',
  );
  const manual = (page: string) => site.url(`/python/tutorial/${page}.html`, 'docs.test');
  const urls = [
    heron,
    manual('appetite'),
    `${manual('appetite')}#top`,
    manual('whatnow'),
    site.page('<title>Tea</title>Oolong'),
  ];
  for (const url of urls) await browser.open(url, true);
  await until('the tabs to load', async () => {
    const loaded = (await tabsInBrowser({ browser })).filter(({ status }) => status === 'complete');
    return urls.every((url) => loaded.some((tab) => tab.url === url));
  });
  await desktop.goTo('Archives');
});
afterAll(async () => {
  await browser.close();
  await desktop.close();
  site.close();
});

test('pictures the open tabs, and archives then closes the ones that a bar picks', async () => {
  const { page } = desktop;
  await desktop.button('Duplicates 1').waitFor();
  await desktop.button('docs.test 3').click();
  await expectAccessible(page, 'archives-open');
  await desktop.button('Archive, then close').click();
  await page.getByRole('heading', { name: 'Archive 3 tabs, then close' }).waitFor();
  await expectAccessible(page, 'archives-new');
  await desktop.button('Save and close').click();
  await expect.poll(() => row(/closed/).count()).toBe(3);
  expect((await openUrls()).filter((url) => url.includes('.test'))).toHaveLength(2);
  await expectAccessible(page, 'archives-saved');
});

test('finds a page by a phrase, and shows it without running or loading anything', async () => {
  const { page } = desktop;
  await desktop.call('archive_start', { depth: 4, close: true });
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.getByRole('searchbox', { name: 'Search saved pages' }).fill('shallow water');
  await expect.poll(() => page.locator('mark').allInnerTexts()).toEqual(['shallow', 'water']);
  await expectAccessible(page, 'archives-search');
  await row(/Grey heron/).click();
  await page.getByRole('cell', { name: '1.8 m' }).waitFor();
  await expect.poll(() => page.getByAltText('A heron').evaluate((image: any) => image.naturalWidth)).toBe(120);
  expect(await page.locator('.reader :is(img, a, script)').count()).toBe(1);
  await expectAccessible(page, 'archives-viewer');
  await page.getByText('Screenshot', { exact: true }).click();
  await page.getByAltText('The tab when it was saved').waitFor();
  expect(requests.filter((url) => !/^(?:pillion|data):/.test(url))).toEqual([]);

  expect(await openUrls()).not.toContain(heron);
  await desktop.button('Reopen').click();
  await page.getByRole('menuitem', { name: '1 tab on laptop' }).click();
  await expect.poll(openUrls).toContain(heron);
});

test('shows what a catalogue would send, and sends only that', async () => {
  const { page } = desktop;
  const provider = await startProvider();
  await desktop.call('model_save', provider.choice());
  const note = { what: 'A profile of a wading bird.', who: '', why_kept: 'Birding', topics: ['birds'], value: 'high' };
  provider.always({ text: JSON.stringify(note) });
  await page.getByRole('link', { name: /laptop · 2 tabs/ }).click();
  await desktop.button('More').click();
  await page.getByRole('menuitem', { name: 'Describe with a model…' }).click();
  await desktop.button('See what would be sent').click();
  await desktop.button('Skip Tea').click();
  await desktop.button('Unskip Tea').waitFor();
  await expectAccessible(page, 'archives-sending');
  expect(provider.requests).toEqual([]);
  await desktop.button('Send').click();
  await row(/A profile of a wading bird.*high value/).waitFor();
  expect(provider.requests.map(({ prompt }) => prompt.split('\n')[0])).toEqual(['Title: Grey heron']);
  provider.close();
  expect(desktop.errors).toEqual([]);
});
