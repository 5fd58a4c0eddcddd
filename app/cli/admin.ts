import type { Command } from 'commander';
import type { ToolGroup } from '../../shared/commands/define.ts';
import type { AgentView, DeviceView } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

interface ScopeOptions {
  devices?: string[];
  readSites?: string[];
  changeSites?: string[];
  groupsOff?: ToolGroup[];
  readOnly?: boolean;
  remote?: boolean;
  unattended?: 'wait' | 'refuse';
}

function named<Item extends { name: string }>(items: Item[], name: string, kind: string): Item {
  const item = items.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  if (item) return item;
  throw new Failure(
    `no_such_${kind}`,
    `There is no ${kind} "${name}". Known: ${items.map((each) => each.name).join(', ') || 'none'}.`,
  );
}

const agentNamed = async (name: string): Promise<AgentView> => named(await callHub('agents_list', {}), name, 'agent');
const deviceNamed = async (name: string): Promise<DeviceView> =>
  named(await callHub('devices_list', {}), name, 'device');

function printAccess(options: JsonOption, { url, token }: { url: string; token: string }): void {
  print(options, { url, token }, [
    `URL:    ${url}`,
    `Header: Authorization: Bearer ${token}`,
    'The token is shown only this once.',
  ]);
}

function addAgentVerbs(agent: Command): void {
  agent
    .command('add <name>')
    .description('Add an agent, and print its MCP address and token')
    .option(...JSON_OPTION)
    .action(async (name: string, options: JsonOption) => printAccess(options, await callHub('agent_add', { name })));
  agent
    .command('list')
    .description('List the agents and their scopes')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const agents = await callHub('agents_list', {});
      print(
        options,
        agents,
        agents.map(({ name, scope }) => `${name}  ${JSON.stringify(scope)}`),
      );
    });
  agent
    .command('renew <name>')
    .description("Replace an agent's token")
    .option(...JSON_OPTION)
    .action(async (name: string, options: JsonOption) =>
      printAccess(options, await callHub('agent_renew_token', { id: (await agentNamed(name)).id })),
    );
  agent
    .command('scope <name>')
    .description("Replace an agent's scope. What is left out goes back to its default.")
    .option('--devices <names...>', 'only these devices')
    .option('--read-sites <sites...>', 'read only these sites')
    .option('--change-sites <sites...>', 'change only these sites')
    .option('--groups-off <groups...>', 'switch off these tool groups')
    .option('--read-only', 'change nothing')
    .option('--remote', 'may call over the tailnet')
    .option('--unattended <wait|refuse>', 'what a gated action does when nobody could answer')
    .action(async (name: string, options: ScopeOptions) => {
      const devices = options.devices && (await Promise.all(options.devices.map(deviceNamed))).map(({ id }) => id);
      await callHub('agent_set_scope', { id: (await agentNamed(name)).id, scope: { ...options, devices } });
    });
  agent
    .command('remove <name>')
    .description('Remove an agent')
    .action(async (name: string) => callHub('agent_remove', { id: (await agentNamed(name)).id }));
}

function addDeviceVerbs(device: Command): void {
  device
    .command('list')
    .description('List the paired browsers')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const devices = await callHub('devices_list', {});
      print(
        options,
        devices,
        devices.map(({ name, tier, browser, platform }) => `${name}  ${tier}  ${browser} on ${platform}`),
      );
    });
  device
    .command('rename <name> <new-name>')
    .description('Rename a device. Handles with the old name keep working.')
    .action(async (name: string, newName: string) =>
      callHub('device_update', { id: (await deviceNamed(name)).id, name: newName }),
    );
  device
    .command('revoke <name>')
    .description('Unpair a device at once')
    .action(async (name: string) => callHub('device_revoke', { id: (await deviceNamed(name)).id }));
}

function addDenyVerbs(deny: Command): void {
  deny
    .command('add <sites...>')
    .description('Hide sites from all agents')
    .action((sites: string[]) => callHub('denylist_update', { category: 'own', add: sites.join('\n') }));
  deny
    .command('remove <category> <site>')
    .description('Take a site off one category: finance, health, signin, passwords, webmail or own')
    .action((category: string, remove: string) => callHub('denylist_update', { category, remove }));
  for (const [verb, enabled] of [
    ['on', true],
    ['off', false],
  ] as const) {
    deny
      .command(`${verb} <category>`)
      .description(`Switch a category ${verb}`)
      .action((category: string) => callHub('denylist_update', { category, enabled }));
  }
}

async function stopAgents(): Promise<void> {
  try {
    await callHub('stop', {});
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== 'hub_down') throw error;
    (await import('./offline.ts')).stopWhileDown();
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
    .action(() => callHub('resume', {}));
  addAgentVerbs(program.command('agent').description('Add, list, limit and remove agents'));
  addDeviceVerbs(program.command('device').description('List, rename and revoke browsers'));
  addDenyVerbs(program.command('deny').description('Edit the sites that agents cannot see'));
}
