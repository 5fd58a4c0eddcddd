import { Failure } from '../../../shared/failure.ts';
import { backupOf, type Snapshot } from '../../../shared/library/backup.ts';
import { isSnapshotDue, retained } from '../../../shared/library/retention.ts';
import type { SnapshotEntry } from '../../../shared/library/stored.ts';
import { bookmarksIn, type Library } from '../../../shared/library/tree.ts';
import { lasting, readSettings } from './storage.ts';

async function keepOnly(kept: SnapshotEntry[], all: SnapshotEntry[]): Promise<void> {
  await lasting.write('snapshots', kept);
  await lasting.remove(...all.filter((entry) => !kept.includes(entry)).map(({ at }) => `snapshot.${at}` as const));
}

export async function takeSnapshot(library: Library, reason: string, evenIfOff = false): Promise<void> {
  if (!evenIfOff && !(await readSettings()).backups) return;
  const earlier = (await lasting.read('snapshots')) ?? [];
  const at = Math.max(Date.now(), (earlier[0]?.at ?? 0) + 1);
  await lasting.write(`snapshot.${at}`, { at, reason, ...backupOf(library) });
  const all = [{ at, reason, bookmarks: bookmarksIn(library.tree).length }, ...earlier];
  await keepOnly(retained(all, at), all);
}

/** An empty library is not worth a snapshot, and must not push out those that could bring it back. */
export async function snapshotIfDue(library: Library | undefined): Promise<void> {
  const isDue = isSnapshotDue((await lasting.read('snapshots')) ?? [], Date.now());
  if (isDue && library?.tree.children?.length) await takeSnapshot(library, 'Scheduled');
}

export async function readSnapshot(at: number): Promise<Snapshot> {
  const snapshot = await lasting.read(`snapshot.${at}`);
  if (snapshot) return snapshot;
  throw new Failure('no_such_snapshot', 'That snapshot has been removed. Choose another.');
}

export async function clearSnapshots(): Promise<void> {
  await keepOnly([], (await lasting.read('snapshots')) ?? []);
}
