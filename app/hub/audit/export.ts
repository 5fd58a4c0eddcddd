import { stringify } from 'csv-stringify/sync';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { AuditFilter, AuditRow } from '../../../shared/console/audit.ts';
import type { Store } from '../store/store.ts';
import { lastIdEver } from './chain.ts';
import { queryAudit } from './query.ts';

const ROWS_PER_TURN = 500;
const COLUMNS = 'id at kind outcome agent device tab site tool summary durationMs ticket detail hash'.split(' ');

const FORMATS = {
  jsonl: (rows: AuditRow[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  csv: (rows: AuditRow[], first: boolean): string =>
    stringify(
      rows.map((row) => ({ ...row, at: new Date(row.at).toISOString() })),
      // Without the byte order mark Excel misreads UTF-8, and a page's title must not run as a formula.
      {
        columns: COLUMNS,
        header: first,
        bom: first,
        escape_formulas: true,
        record_delimiter: 'windows',
        quoted_string: true,
      },
    ),
};
export type ExportFormat = keyof typeof FORMATS;

/** Oldest first, in short turns and with backpressure. */
export async function exportAudit(
  store: Store,
  filter: AuditFilter,
  format: ExportFormat,
  to: Writable,
): Promise<void> {
  const before = lastIdEver(store) + 1;
  await pipeline(async function* () {
    for (let after = 0; ;) {
      const rows = queryAudit(store, { ...filter, after, before, limit: ROWS_PER_TURN }, 'ASC');
      yield FORMATS[format](rows, after === 0);
      const last = rows.at(-1);
      if (!last) return;
      after = last.id;
      await setImmediate();
    }
  }, to);
}
