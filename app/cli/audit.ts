import type { Command } from 'commander';
import { auditFilter, type AuditRow } from '../../shared/console/audit.ts';
import { Failure, parseInput } from '../../shared/failure.ts';
import { print, printLines, type JsonOption } from './output.ts';

const LATEST_ROWS = 50;

function lineOf({ at, kind, outcome, agent, tab, device, site, summary }: AuditRow): string {
  const fields = [new Date(at).toISOString(), kind, outcome, agent, tab ?? device, site, summary.replaceAll('\n', ' ')];
  return fields.filter(Boolean).join('  ');
}

function timeOf(text: string): number {
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return Date.parse(text);
  throw new Failure('invalid_arguments', `"${text}" is not a date. Write it as 2027-01-31 or 2027-01-31T14:00.`);
}

export function addAuditVerbs(program: Command): void {
  const audit = program
    .command('audit')
    .description('Show the latest rows of the log, or export all of it')
    .option('--json', 'every row, as JSON Lines')
    .option('--csv', 'every row, as CSV')
    .option('--search <words>')
    .option('--agent <name>')
    .option('--device <name>')
    .option('--site <host>')
    .option('--problems', 'only refusals, denials and errors')
    .option('--since <date>', 'such as 2027-01-31', timeOf)
    .option('--until <date>', 'such as 2027-01-31T14:00', timeOf)
    .action(async ({ json, csv, ...wanted }: JsonOption & { csv?: boolean }) => {
      const { printLog, latestRows } = await import('./offline.ts');
      const filter = parseInput(auditFilter, wanted);
      if (json || csv) await printLog(filter, csv ? 'csv' : 'jsonl');
      else printLines((await latestRows(filter, LATEST_ROWS)).map(lineOf));
    });
  audit
    .command('verify')
    .description("Check the log's hash chain")
    .action(async () => {
      const verdict = await (await import('./offline.ts')).verifyLog();
      const line = verdict.intact
        ? `The log is intact: ${verdict.rows} rows.`
        : `The log is broken at row ${verdict.brokenAt}. ${verdict.problem}`;
      print(audit.opts(), verdict, [line]);
      if (!verdict.intact) process.exitCode = 1;
    });
}
