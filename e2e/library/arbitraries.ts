import * as fc from 'fast-check';
import type { Backup, BackupNode } from '../../shared/library/backup.ts';
import type { Proposal } from '../../shared/library/proposal.ts';
import { urlKey, type Library, type LibraryNode } from '../../shared/library/tree.ts';

// Few names and addresses, so that they collide: duplicates, namesakes, and pages that are filed already.
const name = fc.constantFrom('A', 'a', 'B', 'C/D', '__proto__');
const page = fc
  .integer({ min: 0, max: 11 })
  .map((n) => ({ title: `Page ${n}`, url: `https://site.example/${n % 9}${n > 9 ? '#part' : ''}` }));
const note = fc.constantFrom('', 'One note', 'Another note');

const nodes = (depth: number): fc.Arbitrary<BackupNode[]> =>
  fc.array(depth === 0 ? page : fc.oneof(page, fc.record({ title: name, note, children: nodes(depth - 1) })), {
    maxLength: 4,
  });

export const anyBackup: fc.Arbitrary<Backup> = fc
  .record({ children: nodes(2), byModel: fc.array(page, { maxLength: 30, size: 'max' }), removed: fc.array(page) })
  .map(({ children, byModel, removed }) => ({
    tree: { title: '', children },
    placements: Object.fromEntries(byModel.map(({ url }) => [urlKey(url), { source: 'llm' as const, placedAt: 5 }])),
    removals: Object.fromEntries(removed.map(({ url }) => [urlKey(url), { folderPath: 'Gone', removedAt: 7 }])),
  }));

export const anyProposal: fc.Arbitrary<Proposal> = fc
  .record({
    folders: fc.array(fc.record({ path: fc.array(name, { minLength: 1, maxLength: 2 }), note }), {
      minLength: 1,
      maxLength: 4,
    }),
    fates: fc.uniqueArray(fc.tuple(page, fc.nat(5)), { selector: ([{ url }]) => urlKey(url) }),
  })
  .map(({ folders, fates }) => ({
    folders: folders.map((folder, index) => ({
      ...folder,
      tabs: fates.flatMap(([each, fate]) => (fate === index ? [each] : [])),
    })),
    questions: [],
    removals: fates.flatMap(([each, fate]) => (fate >= 4 ? [{ ...each, reason: '' }] : [])),
  }));

/** All of a library but its ids: order, titles, addresses, notes, who placed what and when, and removals. */
export function shapeOf({ tree, placements, removals, notes }: Library) {
  const shape = ({ id, title, url, children }: LibraryNode): unknown => {
    const placement = url === undefined ? undefined : placements[urlKey(url)];
    const placed = placement?.bookmarkId === id ? [placement.source, placement.placedAt] : undefined;
    return { title, url, note: notes[id], placed, children: children?.map(shape) };
  };
  return { tree: shape(tree), removals };
}
