import type { Library, LibraryNode, Placement, Records } from './tree.ts';

export const BACKUP_FORMAT = 'tab-librarian-backup';

/** A node has either `url` or `children`. */
export interface BackupNode {
  title: string;
  url?: string;
  children?: BackupNode[];
  note?: string;
  dateAdded?: number;
}

/** A library without the browser's ids, which mean nothing anywhere else. */
export interface Backup {
  tree: BackupNode;
  placements: Record<string, Pick<Placement, 'source'> & Partial<Placement>>;
  removals: Records['removals'];
}

export interface Snapshot extends Backup {
  at: number;
  reason: string;
}

export function backupOf({ tree, placements, removals, notes }: Library): Backup {
  const portable = ({ id, title, url, children = [], dateAdded }: LibraryNode): BackupNode =>
    url === undefined ? { title, note: notes[id], children: children.map(portable) } : { title, url, dateAdded };
  return { tree: portable(tree), placements, removals };
}

export function exportJson(backup: Backup): string {
  return JSON.stringify(
    { format: BACKUP_FORMAT, version: 1, exportedAt: new Date().toISOString(), ...backup },
    null,
    2,
  );
}

const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');

function linesOf({ children = [] }: BackupNode, indent: string): string[] {
  const inner = `${indent}    `;
  const lines = children.flatMap((node) => {
    const { title, url, note, dateAdded } = node;
    const date = dateAdded ? ` ADD_DATE="${Math.floor(dateAdded / 1000)}"` : '';
    if (url !== undefined) return [`${inner}<DT><A HREF="${escaped(url)}"${date}>${escaped(title)}</A>`];
    const description = note ? [`${inner}<DD>${escaped(note)}`] : [];
    return [`${inner}<DT><H3>${escaped(title)}</H3>`, ...description, ...linesOf(node, inner)];
  });
  return [`${indent}<DL><p>`, ...lines, `${indent}</DL><p>`];
}

/** The file that every browser imports. Browsers read it line by line, so its layout matters. */
export function exportHtml({ tree }: Backup): string {
  return [
    '<!DOCTYPE NETSCAPE-Bookmark-file-1>',
    '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">',
    '<TITLE>Bookmarks</TITLE>',
    '<H1>Bookmarks</H1>',
    ...linesOf(tree, ''),
    '',
  ].join('\n');
}
