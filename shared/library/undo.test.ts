import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyBackup, anyProposal, shapeOf } from '../../e2e/library/arbitraries.ts';
import { backupFrom } from '../../e2e/library/outline.ts';
import { backupOf, type Backup } from './backup.ts';
import { runEdit, type Edit } from './edits.ts';
import type { Proposal } from './proposal.ts';
import { reviewOf } from './review.ts';
import { Shelf } from './shelf.ts';
import { bookmarksIn, NO_RECORDS, reconcile, walk, type Library } from './tree.ts';
import { changeBetween } from './undo.ts';

const SEEDED = { seed: 9, numRuns: 400 };
const EMPTY = { ...NO_RECORDS, tree: { id: 'root', title: '', children: [] } };
let lastId = 0;

/** A shelf keeps its own tree, so these rules need only ids. e2e/library runs them on real bookmarks. */
async function edited(library: Library, edit: Edit, { before = library, diesAfter = Infinity } = {}) {
  let steps = 0;
  const step = async () => (steps++ < diesAfter ? { id: String(++lastId) } : Promise.reject(new Error('died')));
  const shelf = new Shelf(library, { create: step, move: step, update: step, removeTree: step });
  try {
    await runEdit(shelf, before, edit);
    return shelf.library;
  } catch (error) {
    if (steps <= diesAfter) throw error;
    // The bookmarks are as far as it got, and its records were never saved.
    return reconcile(shelf.root, library);
  }
}

const restored = (backup: Backup) => edited(EMPTY, { kind: 'restore', backup });
const applying = ({ folders, removals }: Proposal): Edit => ({
  kind: 'apply',
  plan: { folders, removals: removals.map(({ url }) => url) },
});
const undoing = (before: Library, after: Library): Edit => ({
  kind: 'undo',
  change: JSON.parse(JSON.stringify(changeBetween(before, after))),
});
const paths = (library: Library) => bookmarksIn(library.tree).map(({ path, title }) => [...path, title].join('/'));
const idOf = ({ tree }: Library, title: string) => bookmarksIn(tree).find((each) => each.title === title)!.id;

test('apply then undo restores everything exactly', async () => {
  await fc.assert(
    fc.asyncProperty(anyBackup, anyProposal, async (backup, proposal) => {
      const before = await restored(backup);
      const after = await edited(before, applying(proposal));
      expect(shapeOf(await edited(after, undoing(before, after)))).toEqual(shapeOf(before));
    }),
    SEEDED,
  );
});

test('an apply or an undo that dies at any step ends the same when it is run again', async () => {
  await fc.assert(
    fc.asyncProperty(anyBackup, anyProposal, fc.nat(6), async (backup, proposal, diesAfter) => {
      const before = await restored(backup);
      const whole = await edited(before, applying(proposal));
      const resumed = await edited(await edited(before, applying(proposal), { diesAfter }), applying(proposal), {
        before,
      });
      const sources = (library: Library) =>
        Object.fromEntries(Object.entries(library.placements).map(([key, { source }]) => [key, source]));
      expect([backupOf(resumed).tree, sources(resumed)]).toEqual([backupOf(whole).tree, sources(whole)]);

      const undo = undoing(before, resumed);
      expect(shapeOf(await edited(await edited(resumed, undo, { diesAfter }), undo))).toEqual(shapeOf(before));
    }),
    SEEDED,
  );
});

test('deleting or moving anything can be undone exactly', async () => {
  await fc.assert(
    fc.asyncProperty(anyBackup, fc.nat(), fc.boolean(), async (backup, pick, isMove) => {
      const before = await restored(backup);
      const ids: string[] = [];
      walk(before.tree, ({ id }) => ids.push(id));
      const id = ids[pick % ids.length];
      fc.pre(id !== undefined);
      const after = await edited(before, isMove ? { kind: 'move', id, to: ['New', 'Place'] } : { kind: 'delete', id });
      expect(shapeOf(await edited(after, undoing(before, after)))).toEqual(shapeOf(before));
    }),
    SEEDED,
  );
});

test('undo leaves later edits alone', async () => {
  const page = (title: string) => ({ title, url: `https://site.example/${title}` });
  const before = await restored(
    backupFrom({ Old: Object.fromEntries(['a', 'b', 'c'].map((title) => [title, page(title).url])) }),
  );
  const folders = [{ path: ['New'], note: '', tabs: ['a', 'b', 'd', 'e'].map(page) }];
  const after = await edited(before, { kind: 'apply', plan: { folders, removals: [page('c').url] } });
  let later = await edited(after, { kind: 'move', id: idOf(after, 'b'), to: ['Mine'] });
  later = await edited(later, { kind: 'rename', id: idOf(later, 'd'), title: 'renamed' });
  later = await edited(later, { kind: 'file', pages: [page('c')], to: ['Mine'] });
  expect(paths(await edited(later, undoing(before, after)))).toEqual(['Old/a', 'New/renamed', 'Mine/b', 'Mine/c']);
});

test('an import keeps bookmarks that differ only in their fragment, also when it is interrupted', async () => {
  const view = (name: string) => `https://app.example/#/${name}`;
  const before = await restored(backupFrom({ Inbox: view('inbox') }));
  const backup = backupFrom({ App: { Again: view('inbox'), Drafts: view('drafts'), Sent: view('sent') } }, 'manual');
  const edit: Edit = { kind: 'import', backup };
  const after = await edited(await edited(before, edit, { diesAfter: 2 }), edit, { before });
  expect(paths(after)).toEqual(['Inbox', 'App/Drafts', 'App/Sent']);
  expect(after.placements).toEqual(before.placements);
});

test('a removal counts as manual when the person has a bookmark of their own to the page', async () => {
  const page = { title: 'Page', url: 'https://site.example/page' };
  const backup = backupFrom({ Mine: { Section: `${page.url}#section` }, Sorted: { Page: page.url } });
  const proposal = { folders: [], questions: [], removals: [{ ...page, reason: 'Stale' }] };
  const { removals } = reviewOf(
    { id: '1', proposer: 'chat', by: 'model' },
    proposal,
    await restored(backup),
    undefined,
  );
  expect(removals).toMatchObject([{ isManual: true }]);
});

test('nothing outside the library can be named', async () => {
  for (const edit of [
    { kind: 'delete', id: '1' },
    { kind: 'delete', id: 'root' },
    { kind: 'folder', parentId: '1', title: 'x' },
  ] as const) {
    await expect(edited(EMPTY, edit)).rejects.toMatchObject({ code: 'not_in_library' });
  }
});

test('reconciling makes a move elsewhere manual, and survives renumbering', async () => {
  const url = 'https://site.example/a';
  const records = {
    ...NO_RECORDS,
    placements: { [url]: { bookmarkId: '3', folderId: '2', source: 'llm' as const, placedAt: 1 } },
  };
  const sourceWith = (...children: any[]) =>
    reconcile({ id: 'root', title: '', children }, records).placements[url]?.source;
  const folder = (id: string, ...ids: string[]) => ({
    id,
    title: id,
    children: ids.map((each) => ({ id: each, title: '', url })),
  });
  expect(sourceWith(folder('2', '3'))).toBe('llm');
  expect(sourceWith(folder('2'), folder('4', '3'))).toBe('manual');
  expect(sourceWith(folder('2'), folder('4', '9'))).toBe('manual');
  expect(sourceWith(folder('12', '13'))).toBe('llm');
  expect(sourceWith(folder('2'))).toBeUndefined();
});
