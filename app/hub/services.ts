import { Agents } from './agents.ts';
import { AuditLog } from './audit/log.ts';
import { Changes } from './changes.ts';
import { Connections } from './devices/connections.ts';
import { HubIdentity } from './devices/identity.ts';
import { PairingCodes } from './devices/pairing.ts';
import { Devices } from './devices/registry.ts';
import { Aftermath } from './dispatch/aftermath.ts';
import { Answers } from './dispatch/answers.ts';
import { Dispatcher } from './dispatch/dispatch.ts';
import { Gates } from './dispatch/gates.ts';
import { Queue } from './dispatch/queue.ts';
import { Tickets } from './dispatch/tickets.ts';
import { Files } from './files/files.ts';
import { ServedExtension } from './install/extension.ts';
import { Libraries } from './library/libraries.ts';
import { ModelGateway } from './models/gateway.ts';
import { Addresses } from './net/addresses.ts';
import { Listener } from './net/listener.ts';
import { Approvals } from './policy/approvals.ts';
import { CarryWatch } from './policy/carry.ts';
import { Denylist } from './policy/denylist.ts';
import { Grants } from './policy/grants.ts';
import { Policy } from './policy/policy.ts';
import { StopSwitch } from './policy/stop.ts';
import { TabUse } from './policy/tab-use.ts';
import { HubSettings } from './settings.ts';
import { Sealer, type Vault } from './store/secrets.ts';
import type { Store } from './store/store.ts';

export interface HubOptions {
  home: string;
  /** The folder that holds `out/`. */
  packageRoot: string;
  /** Where a person at this machine can answer cards. */
  attendant: 'console' | 'terminal' | 'none';
  vault?: Vault;
}

/** The hub's parts. Each takes only those that it needs; handlers and operations take the lot. */
export interface Services extends HubOptions {
  store: Store;
  sealer: Sealer;
  changes: Changes;
  audit: AuditLog;
  settings: HubSettings;
  identity: HubIdentity;
  addresses: Addresses;
  listener: Listener;
  extension: ServedExtension;
  files: Files;
  models: ModelGateway;
  libraries: Libraries;
  agents: Agents;
  devices: Devices;
  pairing: PairingCodes;
  connections: Connections;
  denylist: Denylist;
  stop: StopSwitch;
  tabUse: TabUse;
  grants: Grants;
  approvals: Approvals;
  carry: CarryWatch;
  policy: Policy;
  tickets: Tickets;
  aftermath: Aftermath;
  queue: Queue;
  answers: Answers;
  dispatcher: Dispatcher;
  isAttended(this: void): boolean;
}

export function createServices(options: HubOptions, store: Store): Services {
  const { home, packageRoot, attendant } = options;
  const changes = new Changes();
  const addresses = new Addresses();
  const base = { ...options, store, changes, addresses, audit: new AuditLog(store, changes), sealer: new Sealer(home) };
  const devices = new Devices(base);
  const denylist = new Denylist(base);
  const state = {
    ...base,
    devices,
    settings: new HubSettings(base),
    identity: new HubIdentity(home),
    listener: new Listener(addresses),
    extension: new ServedExtension(home, packageRoot),
    files: new Files(home),
    models: new ModelGateway(base),
    agents: new Agents(base),
    pairing: new PairingCodes(),
    connections: new Connections({ ...base, devices }),
    denylist,
    libraries: new Libraries({ ...base, denylist }),
    stop: new StopSwitch(base),
    tabUse: new TabUse(changes),
    grants: new Grants(base),
    approvals: new Approvals(base),
    carry: new CarryWatch(store),
    isAttended: () =>
      attendant !== 'none' || devices.list().some((device) => device.isLive && device.record.mayApprove),
  };
  const deciding = { ...state, policy: new Policy(state), tickets: new Tickets(state) };
  const aftermath = new Aftermath(deciding);
  const moving = {
    ...deciding,
    aftermath,
    queue: new Queue({ ...deciding, aftermath, gates: new Gates(deciding) }),
    answers: new Answers(deciding),
  };
  return { ...moving, dispatcher: new Dispatcher(moving) };
}
