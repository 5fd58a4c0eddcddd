import type { CallOperation } from '../../../shared/console/operations.ts';
import type { Check } from '../../../shared/console/tailnet.ts';
import { checkAddresses, checkAgents, checkDevices, checkExtensions, checkTailnet, type HubReport } from './checks.ts';
import { broken, ok, type Finding } from './finding.ts';
import { checkFolder } from './folder.ts';

/** Each depends on those before it. */
const HUB_CHECKS: Record<string, (report: HubReport) => Finding | Promise<Finding>> = {
  Addresses: checkAddresses,
  Tailnet: checkTailnet,
  Devices: checkDevices,
  'Extension versions': checkExtensions,
  Agents: checkAgents,
};

export async function diagnose(call: CallOperation): Promise<Check[]> {
  const report: HubReport = {
    status: await call('status', {}),
    tailnet: await call('tailnet_status', {}),
    devices: await call('devices_list', {}),
    agents: await call('agents_list', {}),
  };
  const { home, version } = report.status;
  const rest = Object.entries(HUB_CHECKS).map(async ([name, check]) => ({ name, ...(await check(report)) }));
  return [
    { name: 'Data folder', ...checkFolder(home) },
    { name: 'Hub', ...ok(`Pillion ${version} is running.`) },
    ...(await Promise.all(rest)),
  ];
}

export function diagnoseWithoutHub(home: string, finding: string, remedy: string): Check[] {
  return [
    { name: 'Data folder', ...checkFolder(home) },
    { name: 'Hub', ...broken(finding, remedy) },
    ...Object.keys(HUB_CHECKS).map((name): Check => ({ name, verdict: 'skipped', finding: 'It needs the hub.' })),
  ];
}
