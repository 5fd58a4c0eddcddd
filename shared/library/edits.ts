import { Failure } from '../failure.ts';
import type { Backup, BackupNode } from './backup.ts';
import type { Counts, Plan } from './review.ts';
import type { Folder, Shelf } from './shelf.ts';
import { bookmarksIn, isFileable, urlKey, type Library, type LibraryNode, type Page } from './tree.ts';
import { undo, type Change } from './undo.ts';

/** A folder's id, or a path that is created where it is missing. */
export type Destination = string | string[];

/** What the person does by hand. */
export type ManualEdit =
  | { kind: 'file'; pages: Page[]; to: Destination }
  | { kind: 'move'; id: string; to: Destination }
  | { kind: 'rename'; id: string; title: string }
  | { kind: 'delete'; id: string }
  | { kind: 'unfile'; url: string }
  | { kind: 'folder'; parentId: string; title: string };

/** Each of these can be run again after an interruption, and then only finishes its work. */
export type LongEdit =
  | { kind: 'apply'; plan: Plan }
  | { kind: 'undo'; change: Change }
  | { kind: 'import'; backup: Backup }
  | { kind: 'restore'; backup: Backup };

export type Edit = ManualEdit | LongEdit;

const NO_COUNTS: Counts = { created: 0, moved: 0, removed: 0, skipped: 0 };

async function removeRecorded(shelf: Shelf, node: LibraryNode, folderPath?: string): Promise<void> {
  const above = shelf.pathOf(shelf.parentOf(node));
  for (const { url, path } of bookmarksIn({ id: '', title: '', children: [node] })) {
    const removal = { folderPath: folderPath ?? [...above, ...path].join('/'), removedAt: Date.now() };
    shelf.records.removals[urlKey(url)] = removal;
  }
  await shelf.remove(node);
}

/** Leaves a page in `folder`, by moving its bookmark or by making one. */
async function put(shelf: Shelf, page: Page, folder: Folder): Promise<LibraryNode> {
  const copies = shelf.copiesOf(page.url);
  const placedId = shelf.records.placements[urlKey(page.url)]?.bookmarkId;
  const node = copies.find((copy) => shelf.parentOf(copy) === folder) ?? copies.find(({ id }) => id === placedId);
  if (!node) return shelf.add(folder, page);
  await shelf.move(node, folder);
  return node;
}

/** Decides from `before`, because half an apply leaves bookmarks that look as if the person had placed them. */
async function apply(shelf: Shelf, before: Library, { folders, removals }: Plan): Promise<Counts> {
  const counts = { ...NO_COUNTS };
  const earlier = Map.groupBy(bookmarksIn(before.tree), ({ url }) => urlKey(url));
  for (const url of removals) {
    for (const node of shelf.copiesOf(url)) await removeRecorded(shelf, node, '(cleanup)');
    if (earlier.has(urlKey(url))) counts.removed++;
  }
  for (const { path, note, tabs } of folders) {
    if (tabs.length === 0) await shelf.folder(path);
    let folder = shelf.findFolder(path);
    for (const page of tabs) {
      const key = urlKey(page.url);
      const source = before.placements[key]?.source;
      if (earlier.get(key)?.some(({ folderId }) => folderId === folder?.id)) continue;
      counts[source === 'manual' ? 'skipped' : source ? 'moved' : 'created']++;
      if (source === 'manual') continue;
      folder ??= await shelf.folder(path);
      shelf.place(await put(shelf, page, folder), 'llm');
    }
    if (folder && note) shelf.records.notes[folder.id] = note;
  }
  return counts;
}

function placeAsIn({ placements }: Backup, shelf: Shelf, node: LibraryNode, addedAt?: number): void {
  const known = placements[urlKey(node.url ?? '')];
  shelf.place(node, known?.source ?? 'manual', known?.placedAt ?? addedAt);
}

async function merge(shelf: Shelf, before: Library, backup: Backup): Promise<Counts> {
  const counts = { ...NO_COUNTS };
  // By whole address: bookmarks to two sections of a page, or two views of an app, are both wanted.
  const seen = new Set(bookmarksIn(before.tree).map(({ url }) => url));
  const placed = new Set(Object.keys(before.placements));
  async function mergeInto(folder: Folder, { children = [], note }: BackupNode): Promise<void> {
    if (note) shelf.records.notes[folder.id] ??= note;
    for (const child of children) {
      if (child.url === undefined) {
        await mergeInto(await shelf.folder([child.title], folder), child);
      } else if (seen.has(child.url)) {
        counts.skipped++;
      } else {
        seen.add(child.url);
        counts.created++;
        const node = shelf.copiesOf(child.url).find(({ url }) => url === child.url) ?? (await shelf.add(folder, child));
        if (!placed.has(urlKey(child.url))) placeAsIn(backup, shelf, node, child.dateAdded);
        placed.add(urlKey(child.url));
      }
    }
  }
  await mergeInto(shelf.root, backup.tree);
  shelf.records.removals = { ...backup.removals, ...shelf.records.removals };
  return counts;
}

async function restore(shelf: Shelf, backup: Backup): Promise<Counts> {
  const counts = { ...NO_COUNTS };
  async function fill(folder: Folder, { children = [], note }: BackupNode): Promise<void> {
    if (note) shelf.records.notes[folder.id] = note;
    for (const child of children) {
      const node = await shelf.add(folder, child);
      if (node.children) {
        await fill(node as Folder, child);
        continue;
      }
      counts.created++;
      placeAsIn(backup, shelf, node, child.dateAdded);
    }
  }
  // The old tree goes last, so that there is no moment at which neither exists.
  const old = [...shelf.root.children];
  await fill(shelf.root, backup.tree);
  for (const node of old) await shelf.remove(node);
  shelf.records.removals = backup.removals;
  return counts;
}

function nameFrom(typed: string): string {
  if (typed.trim()) return typed.trim();
  throw new Failure('name_required', 'A folder needs a name.');
}

async function editByHand(shelf: Shelf, edit: ManualEdit): Promise<void> {
  switch (edit.kind) {
    case 'file': {
      if (edit.pages.length === 0 || !edit.pages.every(({ url }) => isFileable(url))) {
        throw new Failure('not_fileable', 'Only web pages and local files can be filed.');
      }
      const folder = await shelf.folder(edit.to);
      for (const page of edit.pages) shelf.place(await put(shelf, page, folder), 'manual');
      return;
    }
    case 'move': {
      const node = shelf.node(edit.id);
      await shelf.move(node, await shelf.folder(edit.to));
      return shelf.place(node, 'manual');
    }
    case 'rename':
      return shelf.rename(shelf.node(edit.id), nameFrom(edit.title));
    case 'delete':
      return removeRecorded(shelf, shelf.node(edit.id));
    case 'unfile':
      for (const node of shelf.copiesOf(edit.url)) await removeRecorded(shelf, node);
      return;
    case 'folder': {
      const parent = await shelf.folder(edit.parentId);
      const title = nameFrom(edit.title);
      if (shelf.findFolder([title], parent)) throw new Failure('folder_exists', `"${title}" is there already.`);
      await shelf.add(parent, { title });
    }
  }
}

/** `before` is the library as it was when the edit first began. */
export async function runEdit(shelf: Shelf, before: Library, edit: Edit): Promise<Counts> {
  if (edit.kind === 'apply') return apply(shelf, before, edit.plan);
  if (edit.kind === 'import') return merge(shelf, before, edit.backup);
  if (edit.kind === 'restore') return restore(shelf, edit.backup);
  await (edit.kind === 'undo' ? undo(shelf, edit.change) : editByHand(shelf, edit));
  return NO_COUNTS;
}
