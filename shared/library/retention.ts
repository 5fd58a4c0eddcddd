import { MINUTE } from '../duration.ts';
import type { JustClosed, SnapshotEntry } from './stored.ts';

const SNAPSHOT_EVERY = 3 * 60 * MINUTE;
const SNAPSHOT_LIFE = 7 * 24 * 60 * MINUTE;
const MAX_SNAPSHOTS = 80;
const JUST_CLOSED_LIFE = 10 * MINUTE;
const MAX_JUST_CLOSED = 5;

// Both lists are newest first.

export function isSnapshotDue([newest]: SnapshotEntry[], now: number): boolean {
  return !newest || now - newest.at >= SNAPSHOT_EVERY;
}

export function retained(snapshots: SnapshotEntry[], now: number): SnapshotEntry[] {
  return snapshots.filter(({ at }) => now - at <= SNAPSHOT_LIFE).slice(0, MAX_SNAPSHOTS);
}

export function stillOffered(closed: JustClosed[], now: number): JustClosed[] {
  return closed.filter(({ at }) => now - at < JUST_CLOSED_LIFE).slice(0, MAX_JUST_CLOSED);
}
