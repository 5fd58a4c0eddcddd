import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectAccessible } from '../harness/look.ts';
import { startRide, until, type Ride } from '../harness/ride.ts';
import { openPanel, poll, type Panel } from './panel.ts';

let ride: Ride;
let panel: Panel;
const rows = (list: string) =>
  panel.page
    .getByRole('tree', { name: list })
    .getByRole('treeitem')
    .allInnerTexts()
    .then((all) => all.map((text) => text.replace(/\s+/g, ' ').trim()));
const search = () => panel.page.getByRole('searchbox');

const LIBRARY = {
  Travel: {
    Lisbon: { 'Trams of Lisbon': 'https://trams.example/lisbon', 'Where to eat': 'https://food.example/eat' },
    'Packing list': 'https://lists.example/packing',
  },
  Work: { 'Quarterly plan': 'https://plans.example/q3', Router: 'http://192.168.1.1/admin' },
  Empty: {},
};

beforeAll(async () => {
  ride = await startRide();
  panel = await openPanel(ride.browser, ride.site);
});
afterAll(async () => {
  expect(panel.errors).toEqual([]);
  await panel.close();
  await ride.close();
});

test('the root is made under Other Bookmarks, and found again when its id is lost', async () => {
  const root = await panel.tree();
  expect(root.title).toBe('Pillion Library');
  expect((await panel.run(`chrome.bookmarks.get('${root.parentId}')`))[0].folderType).toBe('other');
  await panel.run(`chrome.storage.local.set({ 'library.root': '{"id":"1","dateAdded":5}' })`);
  await panel.page.reload();
  await poll(async () => (await panel.stored('root')).id).toBe(root.id);

  const synced = await panel.run(`chrome.bookmarks.create({ title: 'Pillion Library' })`);
  await panel.run(`chrome.bookmarks.create({ parentId: '${synced.id}', title: 'Synced', url: 'https://a.example/' })`);
  await panel.row('Library', 'Synced').waitFor();
});

test('the theme can be switched, and is remembered', async () => {
  const background = () => panel.run('getComputedStyle(document.body).backgroundColor');
  const before = await background();
  await panel.button('Switch between light and dark').click();
  await panel.page.reload();
  await panel.button('Sort').waitFor();
  expect(await background()).not.toBe(before);
});

test('it lists unsorted tabs and the library, and follows the browser', async () => {
  await panel.reset(LIBRARY);
  await expectAccessible(panel.page, 'panel-no-tabs');
  await panel.openTabs({
    'news.test/a': 'Storm on the way',
    'news.test/b': 'Election results',
    'news.test/c': 'Cup final',
    'bread.test/rye': 'Rye bread <b>recipe</b>',
    'bread.test/rye#method': 'Rye bread <b>recipe</b>',
    'localhost/app': 'Dev server',
  });
  await poll(() => rows('Unsorted tabs')).toEqual(['news.test 3', 'Rye bread <b>recipe</b> ×2', 'Dev server']);
  await panel.row('Unsorted tabs', 'Dev server').getByLabel('Never sent to a model').waitFor();
  expect(await rows('Library')).toEqual(['Travel 3', 'Work 2', 'Empty 0']);

  await panel.row('Unsorted tabs', 'news.test').click();
  await panel.row('Library', 'Work').click();
  await panel.row('Library', 'Travel').click();
  const { id } = (await panel.tree()).children[1];
  await panel.run(
    `chrome.bookmarks.create({ parentId: '${id}', title: 'Added elsewhere', url: 'https://else.example/' })`,
  );
  await panel.row('Library', 'Added elsewhere').getByLabel('Filed by you').waitFor();
  expect(await panel.row('Library', 'Quarterly plan').getByLabel('Filed by you').count()).toBe(0);
  await panel.page.reload();
  await panel.row('Library', 'Quarterly plan').waitFor();
  await panel.row('Library', 'Lisbon').hover();
  await expectAccessible(panel.page, 'panel-home');
});

test('search opens the folders that hold matches, and Enter recalls without a model', async () => {
  await panel.reset(LIBRARY);
  await search().fill('EAT');
  await poll(() => rows('Library')).toEqual(['Travel 1', 'Lisbon 1', 'Where to eat']);
  await search().fill('work');
  await poll(() => rows('Library')).toEqual(['Work 2', 'Quarterly plan', 'Router']);
  await search().fill('that page about a tram');
  await search().press('Enter');
  await poll(() => rows('Library')).toEqual(['Travel 1', 'Lisbon 1', 'Trams of Lisbon Mentions tram']);
  await search().press('Escape');
  await poll(() => rows('Library')).toEqual(['Travel 3', 'Work 2', 'Empty 0']);
});

test('the keyboard alone files, renames, moves and deletes, and each can be undone', async () => {
  await panel.reset(LIBRARY);
  const { keyboard } = panel.page;
  const [url] = await panel.openTabs({ 'bread.test/rye#method': 'Rye' });
  await panel.row('Unsorted tabs', 'Rye').waitFor();
  await panel.page.getByRole('tree', { name: 'Unsorted tabs' }).press('f');
  await panel.page.getByRole('menuitem', { name: 'Top level' }).waitFor();
  await expectAccessible(panel.page, 'panel-picker');
  await keyboard.type('Food/Bread');
  await panel.page.locator('[data-focused]', { hasText: 'Create Food / Bread' }).waitFor();
  await keyboard.press('Enter');
  await poll(panel.outline).toEqual({ ...LIBRARY, Food: { Bread: { Rye: url } } });
  await panel.undo('Filed in “Bread”');
  await poll(panel.outline).toEqual(LIBRARY);

  const library = panel.page.getByRole('tree', { name: 'Library' });
  await poll(() => rows('Library')).toHaveLength(3);
  await library.press('ArrowDown');
  await library.press('F2');
  await panel.page.getByRole('textbox', { name: 'Name' }).fill(' Job ');
  await keyboard.press('Enter');
  await poll(async () => Object.keys(await panel.outline())).toEqual(['Travel', 'Job', 'Empty']);
  await panel.undo('Renamed');
  await panel.row('Library', 'Work').waitFor();

  await library.press('m');
  await keyboard.type('trav');
  await panel.page.locator('[data-focused]', { hasText: /^Travel$/ }).waitFor();
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await poll(async () => ((await panel.outline()) as any).Travel.Lisbon.Work).toEqual(LIBRARY.Work);
  await panel.undo('Moved to “Lisbon”');
  await panel.row('Library', 'Work').waitFor();

  await library.press('Home');
  await library.press('Delete');
  await panel.button('Delete 3 bookmarks?').waitFor();
  expect(await panel.outline()).toEqual(LIBRARY);
  await library.press('Delete');
  await panel.row('Library', 'Travel').waitFor({ state: 'detached' });
  expect((await panel.stored('contents')).removals['https://food.example/eat'].folderPath).toBe('Travel/Lisbon');
  await panel.undo('Deleted “Travel”');
  await poll(async () => JSON.stringify(await panel.outline())).toBe(JSON.stringify(LIBRARY));
  await poll(async () => (await panel.stored('contents')).removals).toEqual({});
  expect((await panel.stored('snapshots'))[0].reason).toBe('Before deleting a folder');
});

test('Escape leaves a screen or the drawer, and the focus returns to its button', async () => {
  await panel.reset();
  for (const [name, inside] of [
    ['Options', 'Export JSON'],
    ['Sort', 'Propose folders'],
  ] as const) {
    await panel.button(name).press('Enter');
    await panel.button(inside).press('Escape');
    await panel.button(name).and(panel.page.locator(':focus')).waitFor();
  }
});

test('after Delete, the keyboard is on the next row', async () => {
  await panel.reset(Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, `https://site.example/${name}`])));
  const library = panel.page.getByRole('tree', { name: 'Library' });
  for (const key of ['ArrowDown', 'Delete']) await library.press(key);
  await poll(() => rows('Library')).toEqual(['a', 'c', 'd']);
  await library.press('Delete');
  await poll(() => rows('Library')).toEqual(['a', 'd']);
});

test('tabs, bookmarks, folders and links are filed by dragging, and a cycle is refused', async () => {
  await panel.reset(LIBRARY);
  const [url] = await panel.openTabs({ 'bread.test/rye': 'Rye' });
  await panel.row('Unsorted tabs', 'Rye').dragTo(panel.row('Library', 'Empty'));
  await poll(async () => (await panel.outline()).Empty).toEqual({ Rye: url });
  await panel.row('Library', 'Travel').click();
  await panel.row('Library', 'Packing list').dragTo(panel.row('Library', 'Work'));
  await poll(async () => (await panel.stored('contents')).placements['https://lists.example/packing'].source).toBe(
    'manual',
  );
  await panel.row('Library', 'Packing list').waitFor({ state: 'detached' });
  await panel.row('Library', 'Travel').dragTo(panel.row('Library', 'Lisbon'));
  await panel.page.getByText('A folder cannot go into itself').waitFor();

  const dataTransfer = await panel.page.evaluateHandle(`{
    const data = new DataTransfer();
    data.setData('text/uri-list', 'https://link.example/a');
    data.setData('text/html', '<a href="https://link.example/a">A link</a>');
    data;
  }`);
  await panel.row('Library', 'Lisbon').locator('.line').dispatchEvent('drop', { dataTransfer });
  await poll(async () => (await panel.outline()).Travel).toEqual({
    Lisbon: { ...LIBRARY.Travel.Lisbon, 'A link': 'https://link.example/a' },
  });
});

test('the lists stand still while a folder is being renamed', async () => {
  await panel.reset(LIBRARY);
  await panel.row('Library', 'Empty').dblclick();
  await panel.page.getByRole('dialog', { name: 'Rename the folder' }).waitFor();
  await panel.openTabs({ 'bread.test/rye': 'Rye' });
  await until('the hub to have heard of it', async () => (await ride.call('library_search', { query: 'rye' })).total);
  expect(await panel.page.getByText('Rye').count()).toBe(0);
  await panel.button('Cancel').click();
  await panel.row('Unsorted tabs', 'Rye').waitFor();
});

test('groups and sorted tabs close in bulk and come back, and a single sorted tab asks', async () => {
  const filed = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`Filed ${n}`, ride.site.url(`/f${n}`, 'filed.test')]));
  await panel.reset({ Kept: filed });
  const news = await panel.openTabs({ 'news.test/a': 'A', 'news.test/b': 'B', 'news.test/c': 'C' });
  await panel.press('Unsorted tabs', 'news.test', 'Close all of');
  await panel.button('Close 3 tabs?').click();
  await poll(panel.tabUrls).toEqual([]);
  await panel.undo('Closed 3 tabs');
  await poll(panel.tabUrls).toEqual(news);

  await panel.press('Library', 'Kept', 'Open all in');
  await poll(panel.tabUrls).toEqual([...news, ...Object.values(filed)]);
  await panel.run(
    `chrome.tabs.query({ url: '*://filed.test/f1' }).then(([tab]) => chrome.tabs.update(tab.id, { pinned: true }))`,
  );
  await panel.button('Close 4 sorted tabs').click();
  await poll(panel.tabUrls).toEqual([filed['Filed 1'], ...news]);

  await panel.run(`chrome.tabs.query({ pinned: true }).then(([tab]) => chrome.tabs.remove(tab.id))`);
  await panel.button('Keep Filed 1').waitFor();
  expect(await panel.stored('justClosed', 'session')).toHaveLength(1);
  await expectAccessible(panel.page, 'panel-just-closed');
  await panel.button('Remove Filed 1').click();
  await poll(async () => Object.keys((await panel.outline()).Kept!)).toEqual([
    'Filed 2',
    'Filed 3',
    'Filed 4',
    'Filed 5',
  ]);
});

test('a window that would be emptied gains a tab first', async () => {
  await panel.reset();
  const url = ride.site.page('<title>Alone</title>');
  const { id } = await panel.run(`chrome.windows.create({ url: '${url}', focused: false })`);
  await panel.press('Unsorted tabs', 'Alone', 'Close');
  await poll(panel.tabUrls).toEqual([]);
  expect(await panel.run(`chrome.tabs.query({ windowId: ${id} })`)).toHaveLength(1);
  await panel.run(`chrome.windows.remove(${id})`);
});

test('the context menu lists fifty folders, and files the page', async () => {
  await panel.reset(Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`Folder ${n}`, {}])));
  const [url] = await panel.openTabs({ 'bread.test/rye': 'Rye' });
  const ids: string[] = (await panel.tree()).children.map(({ id }: any) => `library:${id}`);
  const inMenu = () =>
    ride.browser.inWorker(
      `Promise.all(${JSON.stringify(ids)}.map((id) => chrome.contextMenus.update(id, {}).then(() => [id], () => []))).then((all) => all.flat())`,
    );
  await poll(inMenu).toHaveLength(50);
  // The menu itself is native, so the browser's own event stands in for the click.
  await ride.browser.inWorker(
    `chrome.tabs.query({ title: 'Rye' }).then(([tab]) => chrome.contextMenus.onClicked.dispatch({ menuItemId: '${ids[59]}' }, tab))`,
  );
  await poll(async () => (await panel.outline())['Folder 59']).toEqual({ Rye: url });
});

test('a local file opens, or its blocking is reported', async () => {
  const file = join(ride.home, 'note.txt');
  writeFileSync(file, 'A note');
  await panel.reset({ Files: { Note: `file://${file}` } });
  const isAllowed = await panel.run('chrome.extension.isAllowedFileSchemeAccess()');
  await panel.press('Library', 'Files', 'Open all in');
  await panel.page.getByText(isAllowed ? 'Opened 1 tab' : 'The browser blocked 1 page').waitFor();
});

test('it works with the hub offline', async () => {
  await panel.reset();
  await ride.restartHub(async () => {
    await panel.openTabs({
      'a.test/one': 'Sourdough starter',
      'b.test/two': 'Feeding a sourdough starter',
      'c.test/x': 'Tax forms',
    });
    await panel.button('Sort').click();
    await panel.page.getByText('Chat needs the Pillion hub').waitFor();
    await expectAccessible(panel.page, 'panel-drawer-offline');
    await panel.button('Propose folders').click();
    await panel.button('Apply').click();
    await poll(async () => Object.keys(await panel.outline())).toEqual(['Sourdough starter']);
  });
  await poll(() => rows('Unsorted tabs')).toEqual(['Tax forms']);
});

test('a Tab Librarian folder is adopted only when the person agrees', async () => {
  await panel.reset({ Mine: { Page: 'https://mine.example/page' } });
  const { id } = await panel.run(`chrome.bookmarks.create({ title: 'Tab Librarian' })`);
  await panel.run(`chrome.bookmarks.create({ parentId: '${id}', title: 'Old', url: 'https://old.example/page' })`);
  await panel.page.reload();
  await panel.button('Use it').waitFor();
  expect((await panel.tree()).id).not.toBe(id);
  await panel.button('Use it').click();
  await poll(() => rows('Library')).toEqual(['Mine 1', 'Old']);
  expect((await panel.tree()).id).toBe(id);
});

test('the popup opens the side panel', async () => {
  const popup = await panel.context.newPage();
  await popup.goto(panel.address.replace('library', 'popup'));
  await expectAccessible(popup, 'popup-library');
  await popup.getByRole('button', { name: 'Open the tab library' }).click();
  await poll(() => panel.run(`chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] })`)).toMatchObject([
    { documentUrl: panel.address },
  ]);
});

test('a browser with no bookmarks API gets an explanation', async () => {
  const page = await panel.context.newPage();
  await page.addInitScript('delete chrome.bookmarks');
  await page.goto(panel.address);
  await page.getByText('This browser has no bookmarks for extensions').waitFor();
  await page.close();
});
