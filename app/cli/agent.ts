import { Option, type Command } from 'commander';
import { TOOL_GROUPS, type ToolGroup } from '../../shared/commands/define.ts';
import { describeScope } from '../../shared/consent/describe-scope.ts';
import { callHub } from '../control/client.ts';
import { agentNamed, deviceNamed } from './named.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

interface ScopeOptions {
  reset?: boolean;
  devices?: string[];
  readSites?: string[];
  changeSites?: string[];
  groupsOff?: ToolGroup[];
  readOnly?: boolean;
  remote?: boolean;
  unattended?: 'wait' | 'refuse';
}

function printAccess(options: JsonOption, { url, token }: { url: string; token: string }): void {
  print(options, { url, token }, [
    `URL:    ${url}`,
    `Header: Authorization: Bearer ${token}`,
    'The token is shown only this once.',
  ]);
}

async function list(options: JsonOption): Promise<void> {
  const [agents, devices] = await Promise.all([callHub('agents_list', {}), callHub('devices_list', {})]);
  const lines = agents.map(({ name, scope }) => `${name}: ${describeScope(scope, devices)}`);
  print(options, agents, lines.length > 0 ? lines : ['There is no agent. "pillion connect" sets one up.']);
}

async function changeScope(name: string, { reset, ...changes }: ScopeOptions): Promise<void> {
  const { id, scope } = await agentNamed(name);
  if (changes.devices) changes.devices = (await Promise.all(changes.devices.map(deviceNamed))).map((each) => each.id);
  if (reset || Object.keys(changes).length > 0)
    await callHub('agent_set_scope', { id, scope: { ...(!reset && scope), ...changes } });
  const agent = await agentNamed(name);
  printLines([`${agent.name}: ${describeScope(agent.scope, await callHub('devices_list', {}))}`]);
}

export function addAgentVerbs(program: Command): void {
  const agent = program.command('agent').description('Add, list, limit and remove agents');
  agent
    .command('add <name>')
    .description('Add an agent, and print its MCP address and token')
    .option(...JSON_OPTION)
    .action(async (name: string, options: JsonOption) => printAccess(options, await callHub('agent_add', { name })));
  agent
    .command('list')
    .description('List the agents and their scopes')
    .option(...JSON_OPTION)
    .action(list);
  agent
    .command('renew <name>')
    .description("Replace an agent's token")
    .option(...JSON_OPTION)
    .action(async (name: string, options: JsonOption) =>
      printAccess(options, await callHub('agent_renew_token', { id: (await agentNamed(name)).id })),
    );
  agent
    .command('scope <name>')
    .description("Show or change an agent's scope. What you leave out stays as it is.")
    .option('--devices <names...>', 'use only these devices')
    .option('--read-sites <sites...>', 'read only these sites')
    .option('--change-sites <sites...>', 'change only these sites')
    .addOption(new Option('--groups-off <groups...>', 'switch off these tools').choices(Object.keys(TOOL_GROUPS)))
    .option('--read-only', 'change nothing')
    .option('--no-read-only', 'may change things again')
    .option('--remote', 'may call over the tailnet')
    .option('--no-remote', 'may call from this machine only')
    .addOption(
      new Option('--unattended <what>', 'what a gated action does when nobody could answer').choices([
        'wait',
        'refuse',
      ]),
    )
    .option('--reset', 'start from the scope of a new agent, with every device, site and tool')
    .action(changeScope);
  agent
    .command('remove <name>')
    .description('Remove an agent')
    .action(async (typed: string) => {
      const { id, name } = await agentNamed(typed);
      await callHub('agent_remove', { id });
      printLines([`${name} is removed, and its token no longer works.`]);
    });
}
