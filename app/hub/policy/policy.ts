import { commandNamed, revisionOf, type CommandName } from '../../../shared/commands/catalogue.ts';
import { isAction, onlyArrangesTabs, type Command } from '../../../shared/commands/define.ts';
import { SiteAccess } from '../../../shared/consent/access.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { roughly } from '../../../shared/duration.ts';
import { Failure } from '../../../shared/failure.ts';
import { updateUrl } from '../../../shared/protocol/install.ts';
import { TIMES } from '../../../shared/limits.ts';
import { PERSON, type Agent } from '../agents.ts';
import type { Device } from '../devices/device.ts';
import type { MirroredTab } from '../devices/mirror.ts';
import type { Devices } from '../devices/registry.ts';
import type { Addresses } from '../net/addresses.ts';
import type { Denylist } from './denylist.ts';
import type { StopSwitch } from './stop.ts';
import { sameHolder, tabKey, type Holder, type TabUse } from './tab-use.ts';

/** Where a command takes place. */
export interface Place {
  device?: Device;
  tab?: MirroredTab;
}

/** A refusal whose site goes to the audit log, and never to the agent. */
export class SiteRefusal extends Failure {
  readonly site: string;

  constructor(code: string, message: string, url: string) {
    super(code, message);
    this.site = hostOf(url) || url.slice(0, url.indexOf(':') + 1);
  }
}

export const STOPPED = new Failure(
  'stopped',
  'The person has stopped all agents. Tell them what is left to do; only they can resume.',
);
const NO_SUCH_TAB = 'There is no such tab: it was closed, or its browser restarted. List the tabs with browser_tabs.';

interface Deps {
  devices: Devices;
  addresses: Addresses;
  denylist: Denylist;
  stop: StopSwitch;
  tabUse: TabUse;
}

/** Decides whether a command may go ahead at all: stop switch, address, denylist, scope, lease. Gates come after. */
export class Policy {
  readonly #deps: Deps;

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  accessOf({ scope: { readSites, changeSites } }: Agent): SiteAccess {
    const { addresses, denylist } = this.#deps;
    return new SiteAccess({ hubAddresses: addresses.all, denied: denylist.set, readSites, changeSites });
  }

  devicesOf({ scope }: Agent): Device[] {
    return this.#deps.devices.list().filter(({ id }) => scope.devices?.includes(id) ?? true);
  }

  /** The tabs that exist as far as this agent can tell. */
  tabsOf(agent: Agent, device: Device, among = device.mirror.list()): MirroredTab[] {
    const access = this.accessOf(agent);
    const { mirror, record } = device;
    // A blank tab that has a title was written by its opener, and is that site's.
    const addressOf = ({ state }: MirroredTab): string =>
      state.url === 'about:blank' && state.title
        ? (mirror.withBrowserId(state.openerId ?? -1)?.state.url ?? '')
        : state.url;
    return record.paused ? [] : among.filter((tab) => !access.refusal(addressOf(tab), 'read'));
  }

  offers({ scope }: Agent, { group, effect }: Command): boolean {
    if (group === 'internal') return false;
    return (group === 'core' || !scope.groupsOff.includes(group)) && (effect === 'read' || !scope.readOnly);
  }

  findDevice(agent: Agent, name: string | undefined): Device {
    const devices = this.devicesOf(agent);
    const device =
      name === undefined ? (devices.length === 1 ? devices[0] : undefined) : this.#deps.devices.named(name);
    if (device && devices.includes(device)) return device;
    if (devices.length === 0) {
      throw new Failure('no_device', 'No browser is paired that you may use. Ask the person to pair one in Pillion.');
    }
    const choose = `Set device to one of: ${devices.map((each) => each.name).join(', ')}.`;
    if (name === undefined) throw new Failure('device_required', `Several devices are paired. ${choose}`);
    throw new Failure('no_such_device', `There is no such device. ${choose}`);
  }

  /** Finds a tab without looking at its site. */
  findTab(agent: Agent, handle: string): Required<Place> {
    const [, name, number] = /^\s*([^/]+)\/(\d{1,12})\s*$/.exec(handle) ?? [];
    if (name === undefined) {
      throw new Failure('invalid_tab', 'A tab handle looks like laptop/12. Take one from browser_tabs.');
    }
    const device = this.#deps.devices.named(name);
    const tab = device?.mirror.numbered(Number(number));
    if (!device || !tab || !this.devicesOf(agent).includes(device)) throw new Failure('no_such_tab', NO_SUCH_TAB);
    return { device, tab };
  }

  locate(agent: Agent, { touches }: Command, input: Record<string, unknown>): Place {
    // A tab names its device too.
    if (touches === 'tab' || (touches === 'device' && input.tab !== undefined))
      return this.findTab(agent, String(input.tab));
    return touches === 'device' ? { device: this.findDevice(agent, input.device as string | undefined) } : {};
  }

  checkStop(agent: Agent): void {
    if (this.#deps.stop.stopped && agent !== PERSON) throw STOPPED;
  }

  /** Runs when a call arrives, and again each time that its command is about to be sent. */
  check(holder: Holder, name: CommandName, input: Record<string, unknown>, place: Place): void {
    const { agent } = holder;
    const command = commandNamed(name);
    const { device, tab } = place;
    if (name !== 'browser_poll') this.checkStop(agent);
    const wanted = command.effect === 'read' ? 'read' : 'change';
    if (device && tab && !(agent === PERSON && onlyArrangesTabs(command))) {
      const refusal = this.tabRefusal(agent, { device, tab }, tab.state.url);
      if (refusal) throw refusal;
      // A blank tab has no site that could be in scope.
      if (tab.state.url !== 'about:blank') this.checkUrl(agent, tab.state.url, wanted);
    }
    for (const url of command.visits?.(input) ?? []) this.checkUrl(agent, url, wanted);
    if (command.group !== 'internal') this.checkOffered(agent, name);
    if (!device) return;
    if (!this.devicesOf(agent).includes(device))
      throw new Failure('out_of_scope', 'That device is outside your scope.');
    if (device.record.paused && agent !== PERSON) {
      throw new Failure(
        'device_paused',
        `The person has paused ${device.name}. Ask them to unpause it in its Pillion popup.`,
      );
    }
    if (tab && isAction(command)) this.checkLease(holder, { device, tab });
    this.#checkAbility(device, name);
  }

  checkOffered(agent: Agent, name: CommandName): void {
    if (this.offers(agent, commandNamed(name))) return;
    throw new Failure('out_of_scope', `Your scope does not include ${name}. Ask the person to widen it in Pillion.`);
  }

  checkUrl(agent: Agent, url: string, access: 'read' | 'change'): void {
    switch (this.accessOf(agent).refusal(url, access)) {
      case 'scheme':
      case 'hub':
        throw new SiteRefusal(
          'address_refused',
          'Agents may use only ordinary http and https pages. Choose another address.',
          url,
        );
      case 'denied':
        throw new SiteRefusal(
          'site_refused',
          'The person does not let agents use that address. Ask them to do this step.',
          url,
        );
      case 'scope':
        throw new SiteRefusal(
          'out_of_scope',
          `Your scope does not let you ${access} that site. Ask the person to widen it.`,
          url,
        );
      case undefined:
    }
  }

  /** Why a tab on `url` is out of reach. Only the agent that was working there learns that it exists. */
  tabRefusal(agent: Agent, { device, tab }: Required<Place>, url: string): Failure | undefined {
    if (!this.accessOf(agent).refusal(url, 'read')) return undefined;
    const isOwn = this.#deps.tabUse.wasLastUsedBy(tabKey(device.id, tab.number), agent);
    return isOwn ? this.landedOutOfReach(url) : new SiteRefusal('no_such_tab', NO_SUCH_TAB, url);
  }

  landedOutOfReach(url: string): Failure {
    if (this.#deps.denylist.categoriesOf(url).includes('signin')) {
      const message = 'The tab is now on a page that only the person can complete. Hand it over with browser_ask_user.';
      return new SiteRefusal('person_needed', message, url);
    }
    return new SiteRefusal(
      'site_refused',
      'The tab is now on a page that you may not use. Open a new tab to go on.',
      url,
    );
  }

  checkLease(holder: Holder, { device, tab }: Required<Place>): void {
    this.checkFree(holder, tabKey(device.id, tab.number), 'this tab. Open your own, or wait');
  }

  /** `what` names the thing under `key`, and the way round it. */
  checkFree(holder: Holder, key: string, what: string): void {
    const lease = this.#deps.tabUse.lease(key);
    if (!lease || holder.agent === PERSON || sameHolder(lease.holder, holder)) return;
    const lapsesIn = roughly(lease.usedAt + TIMES.lease - Date.now());
    throw new Failure(
      'tab_leased',
      `${holderName(lease.holder, holder)} is using ${what}: the lease lapses in ${lapsesIn} if idle.`,
    );
  }

  #checkAbility(device: Device, name: CommandName): void {
    const { capability, runs } = commandNamed(name);
    const { capabilities, revisions } = device.record.profile;
    if (capability && !capabilities.includes(capability)) {
      throw new Failure(
        'not_supported',
        `${device.name} has no ${capability} API, which ${name} needs. Use another device.`,
      );
    }
    if (runs === 'device' && revisions[name] !== revisionOf(name)) throw this.outdated(device);
  }

  outdated(device: Device): Failure {
    const { addresses } = this.#deps;
    const address = (device.record.peer && addresses.tailnet[0]) ?? addresses.loopback;
    const message = `The extension on ${device.name} is outdated. Ask the person to open ${updateUrl(address)} there.`;
    return new Failure('extension_outdated', message);
  }
}

export function holderName(holder: Holder, asking: Holder): string {
  if (sameHolder(holder, asking)) return 'you';
  return holder.agent.id === asking.agent.id ? `Another session of ${holder.agent.name}` : holder.agent.name;
}
