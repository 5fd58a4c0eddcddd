import type { Command } from 'commander';
import { callHub } from '../control/client.ts';
import { deviceNamed } from './named.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

async function list(options: JsonOption): Promise<void> {
  const devices = await callHub('devices_list', {});
  const lines = devices.map(({ name, tier, browser, platform }) => `${name}  ${tier}  ${browser} on ${platform}`);
  print(options, devices, lines.length > 0 ? lines : ['No browser is paired. "pillion pair" pairs one.']);
}

async function rename(typed: string, newName: string): Promise<void> {
  const { id, name } = await deviceNamed(typed);
  await callHub('device_update', { id, name: newName });
  // The hub may have tidied the name.
  const renamed = (await callHub('devices_list', {})).find((device) => device.id === id);
  printLines([`${name} is now ${renamed?.name}.`]);
}

async function revoke(typed: string): Promise<void> {
  const { id, name } = await deviceNamed(typed);
  await callHub('device_revoke', { id });
  printLines([`${name} is unpaired.`]);
}

export function addDeviceVerbs(program: Command): void {
  const device = program.command('device').description('List, rename and revoke browsers');
  device
    .command('list')
    .description('List the paired browsers')
    .option(...JSON_OPTION)
    .action(list);
  device
    .command('rename <name> <new-name>')
    .description('Rename a device. Handles with the old name keep working.')
    .action(rename);
  device.command('revoke <name>').description('Unpair a device at once').action(revoke);
}
