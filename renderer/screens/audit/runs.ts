import type { AuditRow } from '../../../shared/console/audit.ts';
import { isOfCommand } from '../../parts/audit/outcome.ts';

/** An agent that is quiet for this long has ended its run. */
const QUIET_MS = 5 * 60_000;

/** One command, told from all of its rows. */
export interface Step {
  first: AuditRow;
  /** The row that says how it ended, or how it stands. */
  last: AuditRow;
  approval?: string;
  site?: string;
}

export interface Run {
  agent: string;
  start: number;
  end: number;
  steps: Step[];
}

/** Takes rows newest first. The newest run comes first, and each run reads from its start. */
export function runsOf(rows: AuditRow[]): Run[] {
  const ofCommands = rows.filter(isOfCommand).toReversed();
  const runs: Run[] = [];
  const latest = new Map<string, Run>();
  for (const told of Map.groupBy(ofCommands, ({ ticket, id }) => ticket ?? id).values()) {
    const [first] = told;
    const last = told.at(-1);
    if (!first?.agent || !last) continue;
    let run = latest.get(first.agent);
    if (!run || first.at - run.end > QUIET_MS) {
      run = { agent: first.agent, start: first.at, end: last.at, steps: [] };
      runs.push(run);
      latest.set(first.agent, run);
    }
    run.end = Math.max(run.end, last.at);
    const approval = told.findLast(({ kind }) => kind === 'approval')?.outcome;
    run.steps.push({ first, last, approval, site: told.findLast(({ site }) => site)?.site });
  }
  return runs.toReversed();
}
