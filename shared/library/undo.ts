import type { Folder, Shelf } from './shelf.ts';
import { walk, type Library, type LibraryNode, type Records } from './tree.ts';

interface Spot {
  id: string;
  parentId: string;
  title: string;
  url?: string;
}

type Differences<Value> = { key: string; was?: Value; is?: Value }[];

/** The difference that an edit made: enough to take it back, and to leave later edits alone. */
export interface Change {
  created: Spot[];
  deleted: Spot[];
  /** `parentId` is where the edit put it. */
  moved: Spot[];
  renamed: { id: string; was: string; is: string }[];
  /** The earlier children of each folder that lost some, outer folders first. */
  orders: { folderId: string; ids: string[] }[];
  /** Nodes that look like a deleted one and were there already, so they cannot stand in for it. */
  twins: string[];
  placements: Differences<Records['placements'][string]>;
  removals: Differences<Records['removals'][string]>;
  notes: Differences<string>;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const likenessOf = ({ url, title }: { url?: string; title: string }): string => url ?? `folder ${title}`;

function spotsIn(tree: LibraryNode): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  walk(tree, ({ id, title, url }, parent) => spots.set(id, { id, parentId: parent.id, title, url }));
  return spots;
}

function differences<Value>(was: Record<string, Value>, is: Record<string, Value>): Differences<Value> {
  return Object.keys({ ...was, ...is })
    .filter((key) => !same(was[key], is[key]))
    .map((key) => ({ key, was: was[key], is: is[key] }));
}

export function changeBetween(before: Library, after: Library): Change {
  const was = spotsIn(before.tree);
  const is = spotsIn(after.tree);
  const now = [...is.values()];
  const deleted = [...was.values()].filter(({ id }) => !is.has(id));
  const likenesses = new Set(deleted.map(likenessOf));
  const orders: Change['orders'] = [];
  const noteOrder = ({ id: folderId, children = [] }: LibraryNode): void => {
    const ids = children.map(({ id }) => id);
    if (ids.some((id) => is.get(id)?.parentId !== folderId)) orders.push({ folderId, ids });
  };
  noteOrder(before.tree);
  walk(before.tree, noteOrder);
  return {
    created: now.filter(({ id }) => !was.has(id)),
    deleted,
    moved: now.filter(({ id, parentId }) => (was.get(id)?.parentId ?? parentId) !== parentId),
    renamed: now.flatMap(({ id, title }) => {
      const earlier = was.get(id)?.title ?? title;
      return earlier === title ? [] : [{ id, was: earlier, is: title }];
    }),
    orders,
    twins: now.filter((spot) => likenesses.has(likenessOf(spot))).map(({ id }) => id),
    placements: differences(before.placements, after.placements),
    removals: differences(before.removals, after.removals),
    notes: differences(before.notes, after.notes),
  };
}

export function changedAnything({ created, deleted, moved, renamed, placements, notes }: Change): boolean {
  return [created, deleted, moved, renamed, placements, notes].some(({ length }) => length > 0);
}

/** Puts deleted and moved nodes back after their earlier neighbours. Returns what became of each old id. */
async function putBack(shelf: Shelf, change: Change): Promise<(id: string) => LibraryNode | undefined> {
  const deleted = new Map(change.deleted.map((spot) => [spot.id, spot]));
  const moved = new Map(change.moved.map(({ id, parentId }) => [id, parentId]));
  const taken = new Set(change.twins);
  const successors = new Map<string, LibraryNode>();
  const nodeFor = (id: string): LibraryNode | undefined => successors.get(id) ?? shelf.find(id);

  async function recreate(spot: Spot, folder: Folder, index: number): Promise<void> {
    // It may be back already: filed again by the person, or by an undo that was cut short.
    const candidates = spot.url === undefined ? folder.children : shelf.copiesOf(spot.url);
    const standIns = candidates.filter((node) => !taken.has(node.id) && likenessOf(node) === likenessOf(spot));
    const node =
      standIns.find((each) => shelf.parentOf(each) === folder) ?? standIns[0] ?? (await shelf.add(folder, spot, index));
    taken.add(node.id);
    successors.set(spot.id, node);
  }

  for (const { folderId, ids } of change.orders) {
    const home = nodeFor(folderId) as Folder | undefined;
    const folder = home ?? shelf.root;
    let previous: LibraryNode | undefined;
    for (const id of ids) {
      const index = (): number => (previous ? folder.children.indexOf(previous) + 1 : 0);
      const spot = deleted.get(id);
      if (spot) await recreate(spot, folder, index());
      const node = nodeFor(id);
      if (!node) continue;
      const isWhereLeft = shelf.parentOf(node).id === moved.get(id);
      if (home && isWhereLeft && !shelf.holds(node, home)) await shelf.move(node, home, index());
      if (shelf.parentOf(node) === folder) previous = node;
    }
  }
  return nodeFor;
}

/** Takes a change back. Running it again, as after an interruption, does no more than finish it. */
export async function undo(shelf: Shelf, change: Change): Promise<void> {
  const nodeFor = await putBack(shelf, change);
  for (const { id, was, is } of change.renamed) {
    const node = shelf.find(id);
    if (node?.title === is) await shelf.rename(node, was);
  }
  for (const { id, parentId, title, url } of change.created.toReversed()) {
    const node = shelf.find(id);
    const isUntouched = node?.title === title && node.url === url && shelf.parentOf(node).id === parentId;
    if (isUntouched && !node.children?.length) await shelf.remove(node);
  }

  const { removals, notes } = shelf.records;
  for (const { was } of change.placements) {
    const node = was && nodeFor(was.bookmarkId);
    if (node && shelf.parentOf(node) === nodeFor(was.folderId)) shelf.place(node, was.source, was.placedAt);
  }
  for (const { key, was, is } of change.removals) if (was && same(removals[key], is)) removals[key] = was;
  for (const { key, was = '', is } of change.notes) {
    const id = nodeFor(key)?.id;
    if (id !== undefined && notes[id] === is) notes[id] = was;
  }
}
