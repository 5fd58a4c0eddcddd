export const ROOT_TITLE = 'Pillion Library';

/** A bookmark or a folder, as the browser reports it. */
export interface LibraryNode {
  id: string;
  title: string;
  url?: string;
  children?: LibraryNode[];
  dateAdded?: number;
}

export interface Page {
  url: string;
  title: string;
}

export interface Placement {
  bookmarkId: string;
  folderId: string;
  source: 'manual' | 'llm';
  placedAt: number;
}

interface Removal {
  folderPath: string;
  removedAt: number;
}

/** What bookmarks cannot hold. Placements and removals go by URL key, notes by folder id. */
export interface Records {
  placements: Record<string, Placement>;
  removals: Record<string, Removal>;
  notes: Record<string, string>;
}

export interface Library extends Records {
  tree: LibraryNode;
}

export const NO_RECORDS: Records = { placements: {}, removals: {}, notes: {} };

/** Stands in until the root has been made. */
export const NO_LIBRARY: Library = { ...NO_RECORDS, tree: { id: '', title: ROOT_TITLE, children: [] } };

export function isFileable(url: string): boolean {
  return /^(?:https?|file):/.test(url);
}

/** Two addresses with the same key are the same page. It expects an address as the browser spells it. */
export function urlKey(url: string): string {
  const hash = url.indexOf('#');
  const page = hash < 0 ? url : url.slice(0, hash);
  return page.endsWith('/') && /^https?:\/\/[^/?]+\/$/.test(page) ? page.slice(0, -1) : page;
}

/** The host without `www.`, or `file`. */
export function domainOf(url: string): string {
  return /^https?:\/\/(?:[^/@]*@)?(?:www\.(?=[^/]+\.))?(\[[^\]]*\]|[^/:?#]+)/.exec(url)?.[1] ?? 'file';
}

/** Visits everything under `folder` in reading order. `path` is that of the node's parent. */
export function walk(
  folder: LibraryNode,
  visit: (node: LibraryNode, parent: LibraryNode, path: string[]) => void,
  path: string[] = [],
): void {
  for (const node of folder.children ?? []) {
    visit(node, folder, path);
    if (node.children) walk(node, visit, [...path, node.title]);
  }
}

export interface Bookmark extends LibraryNode {
  url: string;
  folderId: string;
  path: string[];
}

export function bookmarksIn(folder: LibraryNode): Bookmark[] {
  const found: Bookmark[] = [];
  walk(folder, ({ id, title, url, dateAdded }, parent, path) => {
    if (url !== undefined) found.push({ id, title, url, dateAdded, folderId: parent.id, path });
  });
  return found;
}

export function foldersIn(folder: LibraryNode): { node: LibraryNode; path: string[] }[] {
  const found: { node: LibraryNode; path: string[] }[] = [];
  walk(folder, (node, _parent, path) => {
    if (node.children) found.push({ node, path: [...path, node.title] });
  });
  return found;
}

/** Folder names that differ only in case or outer spaces name the same folder. */
export function pathKey(path: string[]): string {
  return JSON.stringify(path.map((name) => name.trim().toLowerCase()));
}

/** Brings the records in line with the bookmarks, which are the truth. What the person did elsewhere is manual. */
export function reconcile(tree: LibraryNode, records: Records): Library {
  const notes: Records['notes'] = {};
  const folderIds = new Set([tree.id]);
  const bound = new Map<string, [node: LibraryNode, folderId: string]>();
  walk(tree, (node, parent) => {
    if (node.url === undefined) {
      folderIds.add(node.id);
      const note = records.notes[node.id];
      if (note) notes[node.id] = note;
      return;
    }
    const key = urlKey(node.url);
    if (!bound.has(key) || records.placements[key]?.bookmarkId === node.id) bound.set(key, [node, parent.id]);
  });

  const placements: Records['placements'] = {};
  for (const [key, [{ id: bookmarkId, dateAdded = 0 }, folderId]] of bound) {
    const known = records.placements[key];
    // Where the bookmark's id and its folder's are both gone, the browser has renumbered them and nobody moved it.
    const isRenumbered = known && known.bookmarkId !== bookmarkId && !folderIds.has(known.folderId);
    const source = known && (known.folderId === folderId || isRenumbered) ? known.source : 'manual';
    placements[key] = { bookmarkId, folderId, source, placedAt: known?.placedAt ?? Math.round(dateAdded) };
  }
  const removals = Object.fromEntries(Object.entries(records.removals).filter(([key]) => !bound.has(key)));
  return { tree, placements, removals, notes };
}
