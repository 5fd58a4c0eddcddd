import type { AuditEvent } from '../../../shared/console/audit.ts';
import { HOUR } from '../../../shared/duration.ts';
import type { Store } from '../store/store.ts';
import type { StoredRow } from './chain.ts';
import { indexedWords, isProblem } from './search-words.ts';

// The search index and the activity counts follow the log in batches. Updating them row by row would triple the cost of
// the commit that every action waits for.

export const ROWS_PER_BATCH = 100;
/** FTS5 would save its merging up into pauses of 25 ms. A batch adds some three pages, each merged once for each level. */
const PAGES_MERGED_PER_BATCH = 32;

function lastIndexedId(store: Store): number {
  return store.read<number>('auditIndexed') ?? 0;
}

export function unindexedRows(store: Store): StoredRow[] {
  return store.all<StoredRow>('SELECT * FROM audit WHERE id > ? ORDER BY id', lastIndexedId(store));
}

export function activityOf({ at, event }: StoredRow): { at: number; calls: number; problems: number } {
  const parsed = JSON.parse(event) as AuditEvent;
  return { at: at - (at % HOUR), calls: Number(parsed.kind === 'request'), problems: Number(isProblem(parsed)) };
}

/** Call it inside a commit. */
export function indexRows(store: Store): void {
  const rows = unindexedRows(store);
  store.run("INSERT INTO audit_search (audit_search, rank) VALUES ('merge', ?)", PAGES_MERGED_PER_BATCH);
  for (const { id, event } of rows) {
    store.run(
      'INSERT INTO audit_search (rowid, words) VALUES (?, ?)',
      id,
      indexedWords(JSON.parse(event) as AuditEvent).join(' '),
    );
  }
  for (const [hour, all] of Map.groupBy(rows.map(activityOf), ({ at }) => at)) {
    store.run(
      `INSERT INTO audit_activity VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, problems = problems + excluded.problems`,
      hour,
      all.filter(({ calls }) => calls).length,
      all.filter(({ problems }) => problems).length,
    );
  }
  const last = rows.at(-1);
  if (last) store.write('auditIndexed', last.id);
}
