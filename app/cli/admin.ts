import type { Command } from 'commander';
import { hasCode } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';
import { pillionHome } from '../hub/home.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

async function stopAgents(): Promise<void> {
  try {
    await callHub('stop', {});
  } catch (error) {
    if (!hasCode(error, 'hub_down')) throw error;
    (await import('./offline.ts')).stopWhileDown();
    // With the wrong PILLION_HOME, the hub that was meant runs on.
    return printLines([
      `No hub runs on ${pillionHome()}. When one starts, its agents are stopped until "pillion resume".`,
    ]);
  }
  printLines(['All agents are stopped. "pillion resume" lets them work again.']);
}

export function addAdminVerbs(program: Command): void {
  program
    .command('pair')
    .description('Make a one-time link that pairs a browser')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => (await import('./pair.ts')).runPair(options));
  program
    .command('doctor')
    .description('Find the first thing that is broken, and say how to fix it')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => (await import('./doctor.ts')).runDoctor(options));
  program
    .command('status')
    .description('Say whether the hub runs, and what it is doing')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const status = await callHub('status', {});
      const { mcpUrl, stopped, devices, agents, running, queued, approvals } = status;
      print(options, status, [
        `${stopped ? 'Stopped' : 'Ready'} at ${mcpUrl}`,
        `Devices: ${devices.live} of ${devices.paired} live. Agents: ${agents}.`,
        `Running: ${running}. Queued: ${queued}. Waiting for approval: ${approvals}.`,
      ]);
    });
  program.command('stop').description('Stop all agents, until you resume').action(stopAgents);
  program
    .command('resume')
    .description('Let agents work again')
    .action(async () => {
      await callHub('resume', {});
      printLines(['Agents may work again.']);
    });
}
