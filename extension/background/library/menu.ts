import { foldersIn, ROOT_TITLE, type Library } from '../../../shared/library/tree.ts';

const MAX_FOLDERS = 50;
const PARENT = 'library';
const FOLDER = 'library:';

let drawn: string | undefined;

/** In a menu, `&` marks a shortcut and `%s` stands for the selection. */
const literal = (title: string): string => title.replaceAll('&', '&&').replaceAll('%s', '%\u200bs');

/** The page's context menu. With more folders than fit, it lists those that were filed into last. */
export async function drawMenu(library: Library | undefined): Promise<void> {
  const usedAt = new Map<string, number>();
  for (const { folderId, placedAt } of Object.values(library?.placements ?? {})) {
    usedAt.set(folderId, Math.max(placedAt, usedAt.get(folderId) ?? 0));
  }
  const all = library ? foldersIn(library.tree) : [];
  const lastUse = ({ node }: (typeof all)[number]): number => usedAt.get(node.id) ?? node.dateAdded ?? 0;
  const recent = new Set(all.toSorted((a, b) => lastUse(b) - lastUse(a)).slice(0, MAX_FOLDERS));
  const items = [
    { id: FOLDER, title: 'Top level' },
    ...all
      .filter((folder) => recent.has(folder))
      .map(({ node, path }) => ({ id: FOLDER + node.id, title: literal(path.join(' / ')).trim() || '(no name)' })),
  ];
  if (drawn === JSON.stringify(items)) return;
  drawn = JSON.stringify(items);
  await chrome.contextMenus.removeAll();
  const documentUrlPatterns = ['http://*/*', 'https://*/*', 'file:///*'];
  chrome.contextMenus.create({ id: PARENT, title: `File in ${ROOT_TITLE}`, documentUrlPatterns });
  for (const item of items) chrome.contextMenus.create({ ...item, parentId: PARENT });
}

/** A folder's id, or the empty path for the top level. */
export function destinationOf(menuItemId: string | number): string | [] {
  return String(menuItemId).slice(FOLDER.length) || [];
}
