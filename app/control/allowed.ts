import type { z } from 'zod';
import { describeScope } from '../../shared/consent/describe-scope.ts';
import { withSitesRead } from '../../shared/consent/scope.ts';
import { CLIENTS } from '../../shared/console/connect.ts';
import type { OperationName, Operations } from '../../shared/console/operations.ts';
import { Failure } from '../../shared/failure.ts';
import type { Services } from '../hub/services.ts';

type Allowed = {
  [Name in OperationName]?: (input: z.output<Operations[Name]['input']>, services: Services) => string | undefined;
};

const free = (): undefined => undefined;

/**
 * The operations that the CLI may reach. Coding agents have shells, so one that widens anything returns the words
 * with which a person is asked first. Nothing that approves, or lets a device approve, belongs here.
 */
export const CLI_OPERATIONS: Allowed = {
  status: free,
  stop: free,
  agents_list: free,
  devices_list: free,
  resume: () => 'Let all agents work again',
  doctor: free,
  pairing_status: free,
  pairing_start: ({ renew }) => `${renew ? 'Renew' : 'Make'} a link that pairs a new browser`,
  tailnet_status: free,
  tailnet_off: free,
  tailnet_on: ({ mode, controlUrl, authKey }) => {
    if (mode === 'installed') return 'Let the tailnet of the installed Tailscale reach the hub';
    const server = controlUrl === undefined ? 'the saved control server' : JSON.stringify(controlUrl || 'Tailscale');
    return `Put the hub on a tailnet, through ${server}${authKey ? ', with an auth key that the command gave' : ''}`;
  },
  tailnet_renew_key: () => "Make a sign-in link that renews the hub's Tailscale key",
  tailnet_sign_out: () => 'Sign the hub out of its tailnet',
  agent_add: ({ name }, { agents }) => `Add the agent "${agents.checkNewName(name)}", with access to your browsers`,
  agent_renew_token: ({ id }, { agents }) => `Make a new token for the agent "${agents.find(id)?.name}"`,
  agent_remove: ({ id }, { agents }) => `Remove the agent "${agents.find(id)?.name}"`,
  agent_set_scope: ({ id, scope }, { agents, devices }) => {
    // The card must show the sites as they would be stored, and no other words of the command's.
    const stored = withSitesRead(scope);
    return `Set the scope of "${agents.find(id)?.name}", so that it ${describeScope(stored, devices.list())}`;
  },
  connect_bridge: free,
  connect_plan: free,
  connect_apply: ({ client, name = CLIENTS[client].label, file }) =>
    `Give the agent ${JSON.stringify(name)} access to your browsers, with a new token in ${JSON.stringify(file ?? 'its usual file')}`,
  device_revoke: ({ id }, { devices }) => `Revoke the device "${devices.require(id).name}"`,
  device_update: ({ id, name, mayApprove, noBanner }, { devices }) => {
    if (name === undefined || mayApprove !== undefined || noBanner !== undefined) {
      throw new Failure('not_allowed', "The CLI can only rename a device. Use the console, or the hub's own terminal.");
    }
    return `Rename the device "${devices.require(id).name}" to ${JSON.stringify(name)}`;
  },
  denylist_update: ({ category, enabled, remove }) => {
    const widening = [enabled === false && `every site of "${category}"`, remove && JSON.stringify(remove)].filter(
      Boolean,
    );
    return widening.length > 0 ? `Let agents use ${widening.join(' and ')}` : undefined;
  },
};
