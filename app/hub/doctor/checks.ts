import type { TailnetStatus } from '../../../shared/console/tailnet.ts';
import type { AgentView, DeviceView, HubStatus } from '../../../shared/console/views.ts';
import { roughly } from '../../../shared/duration.ts';
import { messageOf } from '../../../shared/failure.ts';
import { updateUrl } from '../../../shared/protocol/install.ts';
import { broken, note, ok, type Finding } from './finding.ts';

/** What a running hub says about itself. */
export interface HubReport {
  status: HubStatus;
  tailnet: TailnetStatus;
  devices: DeviceView[];
  agents: AgentView[];
}

const PROBE_MS = 5000;
const KEY_WARNING_MS = 14 * 24 * 3_600_000;

const names = (items: { name: string }[]): string => items.map(({ name }) => name).join(', ');

export async function checkAddresses({ status: { addresses } }: HubReport): Promise<Finding> {
  const [loopback, ...tailnet] = addresses;
  const problem = await fetch(`http://${loopback}/healthz`, { signal: AbortSignal.timeout(PROBE_MS) }).then(
    (response) => (response.ok ? undefined : `status ${response.status}`),
    messageOf,
  );
  if (problem) {
    return broken(
      `The hub does not answer at ${loopback} (${problem}).`,
      'Allow loopback connections in your firewall, then restart Pillion.',
    );
  }
  return ok(
    `It listens on ${loopback}${tailnet.length > 0 ? ` and on the tailnet at ${tailnet.join(', ')}` : ' only'}.`,
  );
}

export function checkTailnet({ tailnet, devices }: HubReport): Finding {
  const { mode, state, summary, signInUrl, keyExpiresAt = Infinity, warnings } = tailnet;
  if (state !== 'running') {
    const remedy = [tailnet.remedy ?? 'Wait a moment, and check that this machine is online.', signInUrl];
    const unwanted = mode === 'off' && state !== 'failed' && !devices.some(({ peer }) => peer);
    return (unwanted ? note : broken)([summary, ...warnings].join(' '), remedy.join(' ').trim());
  }
  const keyLeft = keyExpiresAt - Date.now();
  if (keyLeft < KEY_WARNING_MS) {
    const how = mode === 'installed' ? 'in the Tailscale app' : 'in the console, or run "pillion tailnet renew"';
    return note(`${summary} Its key expires in ${roughly(keyLeft)}.`, `Renew the key ${how}.`);
  }
  return warnings.length > 0 ? note([summary, ...warnings].join(' ')) : ok(summary);
}

export function checkDevices({ devices }: HubReport): Finding {
  if (devices.length === 0) return broken('No browser is paired.', 'Pair one in the console, or run "pillion pair".');
  const idle = devices.filter(({ tier, paused }) => tier !== 'live' || paused);
  if (idle.length === 0) return ok(`Connected: ${names(devices)}.`);

  const findings = idle.map(({ name, tier, lastSeenAt }) =>
    tier === 'live' ? `${name} is paused.` : `${name} was last seen ${roughly(Date.now() - lastSeenAt)} ago.`,
  );
  const remedies = idle.map(({ tier, peer, platform }) => {
    if (tier === 'live') return "Unpause it in the extension's popup.";
    if (/android/i.test(platform)) return 'Wake the phone, and exempt Edge Canary and Tailscale from battery saving.';
    return peer ? 'Open the browser, and connect Tailscale there.' : 'Open the browser, with the extension turned on.';
  });
  return (idle.length === devices.length ? broken : note)(findings.join(' '), [...new Set(remedies)].join(' '));
}

export function checkExtensions({ devices, status }: HubReport): Finding {
  if (devices.length === 0) return { verdict: 'skipped', finding: 'There is no extension to check.' };
  const outdated = devices.filter((device) => device.outdated);
  if (outdated.length === 0) return ok("Every browser runs this hub's build.");
  const remedies = outdated.map(({ name, peer }) => {
    const [loopback = '', tailnet] = status.addresses;
    if (!peer) return `${name} updates itself when it connects; if not, open ${updateUrl(loopback)} in it.`;
    return tailnet ? `Open ${updateUrl(tailnet)} on ${name}.` : `Turn the tailnet on to update ${name}.`;
  });
  return broken(`Outdated: ${names(outdated)}.`, remedies.join(' '));
}

export function checkAgents({ agents, status }: HubReport): Finding {
  if (agents.length === 0) {
    return broken('No agent is set up.', 'Connect one in the console, or run "pillion connect".');
  }
  if (status.stopped) return broken('Agents are stopped.', 'Resume them in the console, or run "pillion resume".');
  const unseen = agents.filter(({ lastSeenAt }) => lastSeenAt === undefined);
  if (unseen.length === 0) return ok(`Have connected: ${names(agents)}.`);
  return note(
    `Never connected: ${names(unseen)}.`,
    `Restart the MCP client, and check that it has its token and the address ${status.mcpUrl}.`,
  );
}
