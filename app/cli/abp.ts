import type { Command } from 'commander';
import type { AppReport } from '../../shared/apps/report.ts';
import { plain } from '../../shared/console/plain.ts';
import { Failure } from '../../shared/failure.ts';
import { JSON_OPTION, print, type JsonOption } from './output.ts';
import { AS_OPTION, callTool } from './tools.ts';

async function check(tab: string, options: JsonOption & { as: string }): Promise<void> {
  const outcome = await callTool('app_tools', { tab, check: true }, { as: options.as, wait: true });
  if (outcome.status === 'failed') throw new Failure(outcome.code, plain(outcome.message));
  const { text, notes, errors } = (outcome as { output: AppReport }).output;
  const findings = plain(text).split('\n').filter(Boolean);
  print(options, { errors, findings }, [...findings, ...notes]);
  if (errors) process.exitCode = 1;
}

export function addAbpVerbs(program: Command): void {
  program
    .command('abp')
    .description('For authors of ABP apps')
    .command('check <tab>')
    .description('Say where the app in a tab, or hosted:NAME, breaks the specification. Exits with 1 on any error.')
    .option(...AS_OPTION)
    .option(...JSON_OPTION)
    .action(check);
}
