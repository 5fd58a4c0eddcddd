import type { ActivityBucket, AuditEvent, AuditFilter, AuditRow } from '../../../shared/console/audit.ts';
import type { Store } from '../store/store.ts';
import type { StoredRow } from './chain.ts';
import { HOUR } from './log.ts';
import { matchQuery } from './search-words.ts';

interface Page {
  before?: number;
  after?: number;
  limit: number;
}

function firstIdFrom(store: Store, time: number): number {
  const row = store.get<{ id: number }>('SELECT id FROM audit WHERE at >= ? ORDER BY at, id LIMIT 1', time);
  return row?.id ?? Number.MAX_SAFE_INTEGER;
}

export function queryAudit(store: Store, query: AuditFilter & Page, order: 'ASC' | 'DESC' = 'DESC'): AuditRow[] {
  const after = Math.max(query.after ?? 0, query.since === undefined ? 0 : firstIdFrom(store, query.since) - 1);
  const before = Math.min(
    query.before ?? Number.MAX_SAFE_INTEGER,
    query.until === undefined ? Number.MAX_SAFE_INTEGER : firstIdFrom(store, query.until + 1),
  );
  // FTS5 narrows by rowid only when the bounds are integers, and JavaScript numbers are bound as reals.
  const range = [BigInt(after), BigInt(before), query.limit];
  const match = matchQuery(store, query);
  const rows = match
    ? store.all<StoredRow>(
        `SELECT * FROM audit WHERE id IN (
           SELECT rowid FROM audit_search WHERE audit_search MATCH ? AND rowid > ? AND rowid < ?
           ORDER BY rowid ${order} LIMIT ?
         ) ORDER BY id ${order}`,
        match,
        ...range,
      )
    : store.all<StoredRow>(`SELECT * FROM audit WHERE id > ? AND id < ? ORDER BY id ${order} LIMIT ?`, ...range);
  return rows.map(({ id, at, event, hash }) => ({ id, at, ...(JSON.parse(event) as AuditEvent), hash }));
}

/** One bucket for each of the last `hours`, oldest first, empty ones included. */
export function queryActivity(store: Store, hours: number): ActivityBucket[] {
  const first = Date.now() - (Date.now() % HOUR) - (hours - 1) * HOUR;
  const rows = store.all<ActivityBucket>(
    'SELECT hour AS at, calls, problems FROM audit_activity WHERE hour >= ?',
    first,
  );
  const byHour = new Map(rows.map((row) => [row.at, row]));
  return Array.from({ length: hours }, (_, index) => {
    const at = first + index * HOUR;
    return byHour.get(at) ?? { at, calls: 0, problems: 0 };
  });
}
