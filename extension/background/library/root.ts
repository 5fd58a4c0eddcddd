import {
  NO_LIBRARY,
  NO_RECORDS,
  reconcile,
  ROOT_TITLE,
  type Library,
  type LibraryNode,
} from '../../../shared/library/tree.ts';
import { lasting } from './storage.ts';

const ADOPTABLE_TITLE = 'Tab Librarian';

async function foldersNamed(title: string): Promise<LibraryNode[]> {
  const found = (await chrome.bookmarks.search({ title })).filter(({ url, unmodifiable }) => !url && !unmodifiable);
  return (await Promise.all(found.map(({ id }) => chrome.bookmarks.getSubTree(id)))).flat();
}

async function keepAsRoot(folder: LibraryNode): Promise<LibraryNode> {
  await lasting.write('root', { id: folder.id, dateAdded: folder.dateAdded });
  return { children: [], ...folder };
}

async function findRoot(): Promise<LibraryNode | undefined> {
  const known = await lasting.read('root');
  const [tree] = known ? await chrome.bookmarks.getSubTree(known.id).catch(() => []) : [];
  const root = tree?.children && tree.dateAdded === known?.dateAdded ? tree : undefined;
  if (root?.children?.length) return root;
  // An empty root gives way to a filled namesake, as when sync or an undo brings the real one back.
  const namesakes = await foldersNamed(ROOT_TITLE);
  const best = namesakes.find(({ children }) => children?.length) ?? root ?? namesakes[0];
  return best && best !== root ? keepAsRoot(best) : best;
}

async function withRecords(tree: LibraryNode): Promise<Library> {
  return reconcile(tree, (await lasting.read('contents')) ?? NO_RECORDS);
}

/** Undefined for a person who has never used the librarian: their bookmarks get no folder of ours. */
export async function findLibrary(): Promise<Library | undefined> {
  const tree = await findRoot();
  return tree && withRecords(tree);
}

export async function openLibrary(): Promise<Library> {
  // With no parent named, the browser uses Other Bookmarks, whose id is not fixed.
  return (await findLibrary()) ?? withRecords(await keepAsRoot(await chrome.bookmarks.create({ title: ROOT_TITLE })));
}

function slim({ id, title, url, dateAdded, children }: LibraryNode): LibraryNode {
  return { id, title, url, dateAdded: dateAdded && Math.round(dateAdded), children: children?.map(slim) };
}

export function saveLibrary(library: Library): Promise<void> {
  return lasting.write('contents', { ...library, tree: slim(library.tree) });
}

/** As of the last change, which is a moment ago at most. */
export async function savedLibrary(): Promise<Library> {
  return (await lasting.read('contents')) ?? NO_LIBRARY;
}

/** A Tab Librarian folder that is neither the library nor inside or around it. */
export async function adoptable(root: LibraryNode): Promise<LibraryNode | undefined> {
  const holds = (outer: LibraryNode, id: string): boolean =>
    outer.id === id || (outer.children?.some((child) => holds(child, id)) ?? false);
  return (await foldersNamed(ADOPTABLE_TITLE)).find((folder) => !holds(root, folder.id) && !holds(folder, root.id));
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
