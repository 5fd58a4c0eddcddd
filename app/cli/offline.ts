import type { AuditFilter, AuditRow, AuditVerdict } from '../../shared/console/audit.ts';
import { verifyChain } from '../hub/audit/chain.ts';
import { exportAudit, type ExportFormat } from '../hub/audit/export.ts';
import { AuditLog } from '../hub/audit/log.ts';
import { queryAudit } from '../hub/audit/query.ts';
import { Changes } from '../hub/changes.ts';
import { pillionHome } from '../hub/home.ts';
import { StopSwitch } from '../hub/policy/stop.ts';
import { databasePath, lockHome, openDatabase, readDatabase, storageFailure } from '../hub/store/database.ts';
import { MIGRATIONS } from '../hub/store/migrations.ts';
import { Store } from '../hub/store/store.ts';

// The verbs that work on the database itself, so that they need no running hub.

async function reading<Result>(read: (store: Store) => Result | Promise<Result>): Promise<Result> {
  const path = databasePath(pillionHome());
  const store = new Store(readDatabase(path, MIGRATIONS));
  try {
    return await read(store);
  } catch (error) {
    throw storageFailure(error, path);
  } finally {
    store.close();
  }
}

export const verifyLog = (): Promise<AuditVerdict> => reading(verifyChain);
export const printLog = (filter: AuditFilter, format: ExportFormat): Promise<void> =>
  reading((store) => exportAudit(store, filter, format, process.stdout));
export const latestRows = (filter: AuditFilter, limit: number): Promise<AuditRow[]> =>
  reading((store) => queryAudit(store, { ...filter, limit }).reverse());

/** So that nothing in the queue runs when the hub next starts. */
export function stopWhileDown(): void {
  const unlock = lockHome(pillionHome());
  const store = new Store(openDatabase(databasePath(pillionHome()), MIGRATIONS));
  const changes = new Changes();
  new StopSwitch({ home: pillionHome(), changes, audit: new AuditLog(store, changes) }).stop('the command line');
  store.close();
  unlock();
}
