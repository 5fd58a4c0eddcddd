import type { ArchiveSummary, SavedPage } from '../../../shared/archive/records.ts';
import type { ListedArchive, ListedPage } from '../../../shared/commands/archive.ts';

// What an agent is told of archives and pages.

export function listedArchive(archive: ArchiveSummary): ListedArchive {
  const { id, folder, device, state, kinds, counts, listed, captured, files, notes } = archive;
  return { id, folder, device, state, kinds, counts, listed, captured, files, notes };
}

export function listedPage({ id, tab, url, title, status, reason, note }: SavedPage): ListedPage {
  return { id, tab, url, title, status, reason, note };
}

export function tally(labels: string[]): [string, number][] {
  return Array.from(
    Map.groupBy(labels, (label) => label),
    ([label, same]) => [label, same.length],
  );
}
