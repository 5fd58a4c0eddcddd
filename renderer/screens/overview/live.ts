import type { AuditRow } from '../../../shared/console/audit.ts';
import { isOfCommand } from '../../parts/audit/outcome.ts';

export type LiveRow = AuditRow & { wasApproved?: boolean };

/** Takes rows newest first, and leaves of each command the one that says how it stands. */
export function latestOfEach(rows: AuditRow[]): LiveRow[] {
  const stories = Map.groupBy(rows, (row) => (isOfCommand(row) && row.ticket) || row.id);
  return Array.from(stories.values(), (told) => ({
    ...(told[0] as AuditRow),
    wasApproved: told.some(({ outcome }) => outcome === 'approved'),
  }));
}
