import type { ActivityBucket, AuditEvent, AuditFacet, AuditFilter, AuditRow } from '../../../shared/console/audit.ts';
import { HOUR } from '../../../shared/duration.ts';
import type { Store } from '../store/store.ts';
import type { StoredRow } from './chain.ts';
import { activityOf, unindexedRows } from './indexing.ts';
import { facetValues, matches, matchQuery } from './search-words.ts';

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
  // Read before the index, so that a row which the hub indexes meanwhile is found twice rather than missed.
  const latest = match
    ? unindexedRows(store).filter(
        ({ id, event }) => id > after && id < before && matches(JSON.parse(event) as AuditEvent, query),
      )
    : [];
  const indexed = match
    ? store.all<StoredRow>(
        `SELECT * FROM audit WHERE id IN (
           SELECT rowid FROM audit_search WHERE audit_search MATCH ? AND rowid > ? AND rowid < ?
           ORDER BY rowid ${order} LIMIT ?
         ) ORDER BY id ${order}`,
        match,
        ...range,
      )
    : store.all<StoredRow>(`SELECT * FROM audit WHERE id > ? AND id < ? ORDER BY id ${order} LIMIT ?`, ...range);
  const rows = [...new Map([...indexed, ...latest].map((row) => [row.id, row])).values()];
  rows.sort((a, b) => (order === 'ASC' ? a.id - b.id : b.id - a.id));
  return rows
    .slice(0, query.limit)
    .map(({ id, at, event, hash }) => ({ id, at, ...(JSON.parse(event) as AuditEvent), hash }));
}

export function queryChoices(store: Store, facet: AuditFacet, start: string): string[] {
  const unindexed = unindexedRows(store).map(({ event }) => JSON.parse(event) as AuditEvent);
  return facetValues(store, unindexed, facet, start.trim());
}

/** One bucket for each of the last `hours`, oldest first, empty ones included. */
export function queryActivity(store: Store, hours: number): ActivityBucket[] {
  const first = Date.now() - (Date.now() % HOUR) - (hours - 1) * HOUR;
  const rows = store.all<ActivityBucket>(
    'SELECT hour AS at, calls, problems FROM audit_activity WHERE hour >= ?',
    first,
  );
  const byHour = Map.groupBy([...rows, ...unindexedRows(store).map(activityOf)], ({ at }) => at);
  return Array.from({ length: hours }, (_, index) => {
    const at = first + index * HOUR;
    const sum = (key: 'calls' | 'problems'): number =>
      byHour.get(at)?.reduce((total, each) => total + each[key], 0) ?? 0;
    return { at, calls: sum('calls'), problems: sum('problems') };
  });
}
