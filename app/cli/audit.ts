import type { Command } from 'commander';
import { auditFilter, type AuditRow } from '../../shared/console/audit.ts';
import { parseInput } from '../../shared/failure.ts';
import { firstMomentOf, lastMomentOf, localTime } from './dates.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

const LATEST_ROWS = 50;

function lineOf({ at, kind, outcome, agent, tab, device, site, summary }: AuditRow): string {
  const fields = [localTime(at), kind, outcome, agent, tab ?? device, site, summary.replaceAll('\n', ' ')];
  return fields.filter(Boolean).join('  ');
}

export function addAuditVerbs(program: Command): void {
  const audit = program
    .command('audit')
    .description('Show the latest rows of the log, or export all of it')
    .option('--json', 'every row, as JSON Lines')
    .option('--csv', 'every row, as CSV')
    .option('--search <words>', 'only rows that hold all these words')
    .option('--agent <name>', "only this agent's rows")
    .option('--device <name>', "only this browser's rows")
    .option('--site <host>', 'only rows about this site')
    .option('--problems', 'only refusals, denials and errors')
    .option('--since <date>', 'from this local day or time, such as 2027-01-31 or 2027-01-31T14:00', firstMomentOf)
    .option('--until <date>', 'up to this local time, or the end of this day', lastMomentOf)
    .action(async ({ json, csv, ...wanted }: JsonOption & { csv?: boolean }) => {
      const { printLog, latestRows } = await import('./offline.ts');
      const filter = parseInput(auditFilter, wanted);
      if (json || csv) return printLog(filter, csv ? 'csv' : 'jsonl');
      const rows = await latestRows(filter, LATEST_ROWS);
      printLines(rows.length > 0 ? rows.map(lineOf) : ['The log holds no such row.']);
    });
  audit
    .command('verify')
    .description("Check the log's hash chain. Exits with 1 if it is broken.")
    .option(...JSON_OPTION)
    .action(async () => {
      const verdict = await (await import('./offline.ts')).verifyLog();
      const line = verdict.intact
        ? `The log is intact: ${verdict.rows} rows.`
        : `The log is broken at row ${verdict.brokenAt}. ${verdict.problem}`;
      print(audit.opts(), verdict, [line]);
      if (!verdict.intact) process.exitCode = 1;
    });
}
