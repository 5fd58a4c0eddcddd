import { expect, test } from 'vitest';
import everyday from '../../../e2e/library/everyday.json' with { type: 'json' };
import { openPages, type OpenPage } from '../tabs.ts';
import { NO_RECORDS, type Library } from '../tree.ts';
import { proposeFolders } from './propose.ts';

const EMPTY: Library = { ...NO_RECORDS, tree: { id: 'root', title: '', children: [] } };

function sort(pages: (Partial<OpenPage> & { title: string })[], library = EMPTY, isKeptBack = (_url: string) => false) {
  const open = pages.map((page, id) => {
    const url = page.url ?? `https://site${id}.example/`;
    return { url, key: url, tabs: [{ id, windowId: 1, pinned: false }], ...page };
  });
  const { folders } = proposeFolders(open, library, isKeptBack);
  return Object.fromEntries(folders.map(({ path, tabs }) => [path.join('/'), tabs.map(({ title }) => title)]));
}
const titled = (...titles: string[]) => titles.map((title) => ({ title }));

test('it groups by subject across sites, names folders readably, and leaves strays unsorted', () => {
  const folders = sort(
    Object.values(everyday)
      .flat()
      .map(([title, url]) => ({ title: title!, url })),
  );
  expect(Object.keys(folders)).toEqual(['Lisbon', 'Sourdough', 'Tokio', 'Standing Desks', 'Neovim']);
  expect(folders.Lisbon).toEqual(everyday.lisbon.map(([title]) => title));
  for (const [stray] of everyday['']) expect(Object.values(folders).flat()).not.toContain(stray);
});

test('a named tab group is a folder, and tabs follow their opener', () => {
  const group = { id: 1, title: 'Thesis' };
  const opened = titled('Mortgage rates', 'Stamp duty', 'Mortgage brokers').map((page) => ({ ...page, openerId: 99 }));
  expect(sort([{ title: 'Octopus', group }, { title: 'Statistics', group }, ...opened, ...titled('Cello')])).toEqual({
    Thesis: ['Octopus', 'Statistics'],
    Mortgage: ['Mortgage rates', 'Stamp duty', 'Mortgage brokers'],
  });
});

test('an agent’s tab group is no folder', () => {
  const tabs = ['Octopus', 'Statistics'].map((title, id) => {
    return { id, title, url: `https://site${id}.example/`, windowId: 1, groupId: 7, pinned: false, incognito: false };
  });
  expect(sort(openPages(tabs, [{ id: 7, title: 'Pillion: Codex' }], { localFiles: true }))).toEqual({});
});

test('it reuses a folder that fits, and does not bring back what was removed', () => {
  const children = [{ id: '1', title: 'Hobbies', children: [{ id: '2', title: 'Sourdough', children: [] }] }];
  const library = {
    ...EMPTY,
    tree: { ...EMPTY.tree, children },
    removals: { 'https://site1.example/': { folderPath: '', removedAt: 1 } },
  };
  expect(sort(titled('Sourdough pizza', 'Sourdough bagels', 'Tax forms'), library)).toEqual({
    'Hobbies/Sourdough': ['Sourdough pizza'],
  });
});

test('a site about one thing is a folder, and languages without spaces are split into words', () => {
  const titles = 'Install Routing Forms Testing Caching Deploying Plugins Security Logging'.split(' ');
  const docs = titles.map((title) => ({ title: `${title} | Lumen`, url: `https://lumen.example/${title}` }));
  expect(Object.keys(sort([...docs, ...titled('京都の観光地図', '京都のホテル予約', '税金の申告')]))).toEqual([
    'Lumen',
    '京都',
  ]);
});

test('the words of a page that is kept back never name a folder with other pages', () => {
  expect(sort(titled('Biopsy results', 'Biopsy explained'), EMPTY, (url) => url.includes('site0'))).toEqual({});
});

test('nothing, or pages with no words, give no folders', () => {
  expect(sort([])).toEqual({});
  expect(sort(titled('', '???', '42'))).toEqual({});
});

test('the folders of local files stay out of names and notes', () => {
  const pages = ['lease', 'invoice', 'scan'].map((title, id) => {
    const url = `file:///home/someone/divorce/${title}`;
    return { url, key: url, title, tabs: [{ id, windowId: 1, pinned: false }] };
  });
  const { folders } = proposeFolders(pages, EMPTY, () => false);
  expect(folders.map(({ path, note }) => [...path, note])).toEqual([['Local files', 'From Local files']]);
});
