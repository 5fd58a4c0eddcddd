import type { AgentView, DeviceView } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';

function named<Item extends { name: string }>(items: Item[], name: string, kind: string): Item {
  const item = items.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  if (item) return item;
  throw new Failure(
    `no_such_${kind}`,
    `There is no ${kind} "${name}". Known: ${items.map((each) => each.name).join(', ') || 'none'}.`,
  );
}

export const agentNamed = async (name: string): Promise<AgentView> =>
  named(await callHub('agents_list', {}), name, 'agent');

export const deviceNamed = async (name: string): Promise<DeviceView> =>
  named(await callHub('devices_list', {}), name, 'device');
