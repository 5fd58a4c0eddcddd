import { NO_RECORDS, reconcile, ROOT_TITLE, type Library, type LibraryNode } from '../../../shared/library/tree.ts';
import { lasting } from './storage.ts';

const ADOPTABLE_TITLE = 'Tab Librarian';

async function folderNamed(title: string): Promise<LibraryNode | undefined> {
  return (await chrome.bookmarks.search({ title })).find(({ url, unmodifiable }) => !url && !unmodifiable);
}

async function keepAsRoot({ id, dateAdded }: LibraryNode): Promise<LibraryNode> {
  await lasting.write('root', { id, dateAdded });
  return (await chrome.bookmarks.getSubTree(id))[0] as LibraryNode;
}

async function findRoot(): Promise<LibraryNode | undefined> {
  const known = await lasting.read('root');
  const [tree] = known ? await chrome.bookmarks.getSubTree(known.id).catch(() => []) : [];
  if (tree?.children && tree.dateAdded === known?.dateAdded) return tree;
  const namesake = await folderNamed(ROOT_TITLE);
  return namesake && keepAsRoot(namesake);
}

async function withRecords(tree: LibraryNode): Promise<Library> {
  return reconcile(tree, (await lasting.read('records')) ?? NO_RECORDS);
}

/** Undefined for a person who has never used the librarian: their bookmarks get no folder of ours. */
export async function findLibrary(): Promise<Library | undefined> {
  const tree = await findRoot();
  return tree && withRecords(tree);
}

export async function readLibrary(): Promise<Library> {
  return (await findLibrary()) ?? withRecords({ id: '', title: ROOT_TITLE, children: [] });
}

export async function openLibrary(): Promise<Library> {
  // With no parent named, the browser uses Other Bookmarks, whose id is not fixed.
  return (await findLibrary()) ?? withRecords(await keepAsRoot(await chrome.bookmarks.create({ title: ROOT_TITLE })));
}

export function saveRecords({ placements, removals, notes }: Library): Promise<void> {
  return lasting.write('records', { placements, removals, notes });
}

/** A Tab Librarian folder that is neither the library nor inside or around it. */
export async function adoptable(root: LibraryNode): Promise<LibraryNode | undefined> {
  const found = await folderNamed(ADOPTABLE_TITLE);
  const holds = (outer: LibraryNode, id: string): boolean =>
    outer.id === id || (outer.children?.some((child) => holds(child, id)) ?? false);
  const [folder] = found && !holds(root, found.id) ? await chrome.bookmarks.getSubTree(found.id) : [];
  return folder && !holds(folder, root.id) ? folder : undefined;
}

/** Makes that folder the library, and moves into it whatever has been filed so far. */
export async function adopt(): Promise<void> {
  const { tree } = await openLibrary();
  const folder = await adoptable(tree);
  if (!folder) return;
  for (const { id } of tree.children ?? []) await chrome.bookmarks.move(id, { parentId: folder.id });
  await keepAsRoot(folder);
  await chrome.bookmarks.remove(tree.id);
}
