import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { AuditVerdict } from '../../../shared/console/audit.ts';
import type { Store } from '../store/store.ts';

const ROWS_PER_TURN = 500;

export interface Link {
  id: number;
  hash: string;
}

export interface StoredRow extends Link {
  at: number;
  /** JSON, hashed exactly as stored. */
  event: string;
}

export function hashOf(previous: Link, at: number, event: string): string {
  return hash('sha256', `${previous.hash}\n${previous.id + 1}\n${at}\n${event}`);
}

export function anchorOf(store: Store): Link {
  return store.get<Link>('SELECT id, hash FROM audit_anchor') ?? { id: 0, hash: '' };
}

/** SQLite remembers the highest id ever used, which gives away rows cut from the end. */
export function lastIdEver(store: Store): number {
  return store.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'audit'")?.seq ?? 0;
}

/** Works in short turns, so that Stop and approvals never wait for it. */
export async function verifyChain(store: Store): Promise<AuditVerdict> {
  const end = lastIdEver(store);
  let previous = anchorOf(store);
  let rows = 0;
  while (previous.id < end) {
    const page = store.all<StoredRow>(
      'SELECT * FROM audit WHERE id > ? ORDER BY id LIMIT ?',
      previous.id,
      ROWS_PER_TURN,
    );
    // Retention may have moved the anchor past us meanwhile.
    const anchor = anchorOf(store);
    if (anchor.id > previous.id) {
      previous = anchor;
      continue;
    }
    if (page.length === 0) return { intact: false, brokenAt: previous.id + 1, problem: 'The last rows are missing.' };
    for (const row of page) {
      if (row.id !== previous.id + 1)
        return { intact: false, brokenAt: previous.id + 1, problem: 'The row is missing.' };
      if (row.hash !== hashOf(previous, row.at, row.event)) {
        return { intact: false, brokenAt: row.id, problem: 'The row was changed after it was written.' };
      }
      previous = row;
    }
    rows += page.length;
    await setImmediate();
  }
  return { intact: true, rows };
}
