import { Command } from 'commander';
import { toFailureData } from '../../shared/failure.ts';
import { VERSION } from '../../shared/version.ts';
import { addAbpVerbs } from './abp.ts';
import { addAdminVerbs } from './admin.ts';
import { addAgentVerbs } from './agent.ts';
import { addAuditVerbs } from './audit.ts';
import { addConnectVerb } from './connect.ts';
import { addDenyVerbs } from './deny.ts';
import { addDeviceVerbs } from './device.ts';
import { endWithLauncher } from './node-version.ts';
import { addServiceVerbs } from './service.ts';
import { addTailnetVerbs } from './tailnet.ts';
import { addToolVerbs } from './tools.ts';

// Each verb imports what it needs when it runs, so that the quick ones start quickly.
export async function runCli(): Promise<void> {
  endWithLauncher();
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit());
  const program = new Command('pillion')
    .description('Lets AI agents ride along in your browsers. PILLION_HOME and PILLION_PORT choose the hub.')
    .version(VERSION)
    .configureHelp({
      subcommandTerm: (verb) =>
        verb.parent?.parent ? `${verb.name()}${verb.usage().replace('[options]', '')}` : verb.name(),
    })
    .showSuggestionAfterError();

  program
    .command('hub')
    .description('Run the hub with no window. In a terminal, approvals are asked there.')
    .action(async () => (await import('./hub.ts')).runHub());
  program
    .command('mcp')
    .description('Serve MCP on stdio, through the running hub')
    .option('--agent <name>', 'the agent to act as when PILLION_TOKEN is not set', 'stdio')
    .action(async ({ agent }: { agent: string }) => {
      const [{ runBridge }, { askAs }] = await Promise.all([import('../agents/bridge.ts'), import('./local-agent.ts')]);
      await runBridge(askAs(agent));
      process.exit();
    });
  addConnectVerb(program);
  addAdminVerbs(program);
  addAgentVerbs(program);
  addDeviceVerbs(program);
  addDenyVerbs(program);
  addServiceVerbs(program);
  addTailnetVerbs(program);
  addAuditVerbs(program);
  addAbpVerbs(program);
  addToolVerbs(program);

  try {
    await program.parseAsync();
  } catch (error) {
    const { code, message } = toFailureData(error);
    console.error(`${code}: ${message}`);
    process.exitCode = 1;
  }
}
