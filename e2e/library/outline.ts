import type { Backup, BackupNode } from '../../shared/library/backup.ts';

/** Folders as objects, and bookmarks as title and address. */
export interface Outline {
  [title: string]: string | Outline;
}

export function backupFrom(outline: Outline, source: 'manual' | 'llm' = 'llm'): Backup {
  const placements: Backup['placements'] = {};
  const childrenOf = (folder: Outline): BackupNode[] =>
    Object.entries(folder).map(([title, value]) => {
      if (typeof value !== 'string') return { title, children: childrenOf(value) };
      placements[value] = { source };
      return { title, url: value };
    });
  return { tree: { title: '', children: childrenOf(outline) }, placements, removals: {} };
}
