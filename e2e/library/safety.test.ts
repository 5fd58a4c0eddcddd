import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pathKey, reconcile } from '../../shared/library/tree.ts';
import { expectAccessible } from '../harness/look.ts';
import { startRide, type Ride } from '../harness/ride.ts';
import { anyBackup, anyProposal, shapeOf } from './arbitraries.ts';
import { openPanel, poll, type Panel } from './panel.ts';

let ride: Ride;
let panel: Panel;

const shape = async () => shapeOf(reconcile(await panel.tree(), await panel.stored('contents')));
const outside = async () => {
  const { id } = await panel.stored('root');
  const all = await panel.run('chrome.bookmarks.getTree()');
  return JSON.stringify(all, (key, value) => (value?.id === id || key === 'dateGroupModified' ? undefined : value));
};
async function applyAll(proposal: any) {
  await panel.ask('library_propose', { proposal, proposer: 'builtin', by: 'Pillion' });
  const { id } = await panel.stored('review', 'session');
  const filed = proposal.folders.flatMap(({ path, tabs }: any) => [pathKey(path), ...tabs.map(({ url }: any) => url)]);
  return { kind: 'apply', id, filed, removed: proposal.removals.map(({ url }: any) => url) };
}
const importFile = (name: string, text: string) =>
  panel.page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
async function exported(label: string) {
  const [download] = await Promise.all([panel.page.waitForEvent('download'), panel.button(label).click()]);
  return readFileSync(await download.path(), 'utf8');
}

beforeAll(async () => {
  ride = await startRide();
  panel = await openPanel(ride.browser, ride.site);
  // The same pages and folder names as the library's, outside it.
  const { id } = await panel.run(`chrome.bookmarks.create({ title: 'A' })`);
  for (const n of [0, 1, 2])
    await panel.run(`chrome.bookmarks.create({ parentId: '${id}', title: 'Mine', url: 'https://site.example/${n}' })`);
});
afterAll(async () => {
  expect(panel.errors).toEqual([]);
  await panel.close();
  await ride.close();
});

test('on real bookmarks, apply then undo restores the tree exactly, and nothing outside changes', async () => {
  const untouched = await outside();
  await fc.assert(
    fc.asyncProperty(anyBackup, anyProposal, async (backup, proposal) => {
      await panel.run(`chrome.storage.local.set({ 'library.snapshot.1': ${JSON.stringify(JSON.stringify(backup))} })`);
      await panel.ask('library_restore', { at: 1 });
      const before = await shape();
      const action = await applyAll(proposal);
      await panel.ask('library_review', action);
      if ((await panel.stored('applied', 'session'))?.id === action.id)
        await panel.ask('library_review', { kind: 'undo', id: action.id });
      expect(await shape()).toEqual(before);
    }),
    { seed: 9, numRuns: 25, endOnFailure: true },
  );
  expect(await outside()).toBe(untouched);
});

test('an apply whose worker dies is finished by the next, and can still be undone', async () => {
  await panel.reset({ Old: { 'Page 0': 'https://many.example/0' } });
  const before = await shape();
  const tabs = Array.from({ length: 400 }, (_, n) => ({ title: `Page ${n}`, url: `https://many.example/${n}` }));
  const action = await applyAll({ folders: [{ path: ['Many'], note: 'A note', tabs }], questions: [], removals: [] });
  // The worker is halted at its twentieth bookmark, so that it dies half way at any speed.
  await ride.browser.inWorker(`{
    let made = 0;
    chrome.bookmarks.onCreated.addListener(() => { if (++made === 20) for (;;); });
  }`);
  panel.ask('library_review', action).catch(() => undefined);
  await poll(async () => Object.keys((await panel.outline()).Many ?? {}).length).toBeGreaterThan(15);
  expect(await panel.stored('journal')).not.toBeNull();
  await ride.browser.stopWorker();
  await panel.page.reload();

  await panel.page.getByText('Applied: 399 created, 1 moved').waitFor();
  expect(await panel.outline()).toEqual({
    Old: {},
    Many: Object.fromEntries(tabs.map(({ title, url }) => [title, url])),
  });
  expect(new Set(Object.values((await panel.stored('contents')).placements).map(({ source }: any) => source))).toEqual(
    new Set(['llm']),
  );
  await panel.button('Undo').click();
  await panel.button('Redo').waitFor();
  expect(await shape()).toEqual(before);
});

test('an apply that the browser refuses half way is rolled back', async () => {
  await panel.reset({ Old: { Page: 'https://site.example/page' } });
  const before = await shape();
  const tabs = [
    { title: 'Page', url: 'https://site.example/page' },
    { title: 'Broken', url: 'https://' },
  ];
  const action = await applyAll({ folders: [{ path: ['New'], note: '', tabs }], questions: [], removals: [] });
  await expect(panel.ask('library_review', action)).rejects.toThrow('all was put back');
  expect(await shape()).toEqual(before);
});

test('both exports import again, with notes, and the backup with sources too', async () => {
  await panel.reset({ Mine: { 'Zoë <3': 'https://site.example/?a=1&b=2' } }, 'manual');
  const folders = [
    { path: ['Trips', 'Lisbon'], note: 'For May', tabs: [{ title: 'Trams', url: 'https://trams.example/28' }] },
  ];
  await panel.ask('library_review', await applyAll({ folders, questions: [], removals: [] }));
  const [before, outline] = [await shape(), await panel.outline()];
  await panel.page.getByText('Applied').waitFor();
  await panel.button('Options').click();
  const [json, html] = [await exported('Export JSON'), await exported('Export HTML')];
  expect(JSON.parse(json)).toMatchObject({ format: 'tab-librarian-backup', version: 1 });

  await panel.reset();
  await panel.button('Options').click();
  await importFile('backup.json', json);
  await panel.page.getByText('Added 2 bookmarks.').waitFor();
  expect(await shape()).toEqual(before);
  await importFile('bookmarks.html', html);
  await panel.page.getByText('Added 0 bookmarks. 2 were there already.').waitFor();
  expect(await shape()).toEqual(before);

  await panel.reset();
  await panel.button('Options').click();
  await importFile('bookmarks.html', html);
  await panel.page.getByText('Added 2 bookmarks.').waitFor();
  expect(await panel.outline()).toEqual(outline);
  expect(Object.values((await panel.stored('contents')).notes)).toEqual(['For May']);

  const imported = await shape();
  await importFile('cut.json', json.slice(0, -40));
  await panel.page.getByRole('alert').getByText('damaged or cut short').waitFor();
  expect(await shape()).toEqual(imported);
  await panel.button('Restore').last().scrollIntoViewIfNeeded();
  await expectAccessible(panel.page, 'panel-options');
});

test('restoring takes two taps and its own snapshot, even with snapshots off', async () => {
  const outline = { Work: { Plan: 'https://plans.example/q3' } };
  await panel.reset(outline);
  await panel.button('Options').click();
  await panel.page.getByText('Scheduled · 1 bookmark').waitFor();
  await panel.page.getByRole('switch', { name: 'Take snapshots' }).press('Space');
  await poll(async () => (await panel.stored('settings')).backups).toBe(false);
  await panel.ask('library_edit', { kind: 'delete', id: (await panel.tree()).children[0].id });
  await panel.button('Restore').click();
  expect(await panel.outline()).toEqual({});
  await panel.button('Replace library?').click();
  await poll(panel.outline).toEqual(outline);
  expect((await panel.stored('snapshots')).map(({ reason }: any) => reason)).toEqual(['Before restore', 'Scheduled']);
  await panel.button('Clear').click();
  await panel.button('Clear them all?').click();
  await poll(() => panel.stored('snapshots')).toEqual([]);
});

test('excluded sites are saved on leaving the field, and a bad entry is named', async () => {
  await panel.reset();
  await panel.button('Options').click();
  const field = panel.page.getByRole('textbox', { name: 'Excluded sites' });
  await field.fill('https://www.Pay.example/login; Chase');
  await field.blur();
  await panel.page.getByText('"Chase" is not a site').waitFor();
  await field.fill('https://www.Pay.example/login; file');
  await field.blur();
  await poll(async () => (await panel.stored('settings'))?.excluded).toEqual(['file', 'pay.example']);
  await poll(async () => ride.hub.libraries.rulesOf(ride.browser.deviceId).excluded).toContain('pay.example');
});
