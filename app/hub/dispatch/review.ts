import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { Failure } from '../../../shared/failure.ts';
import { PERSON, type Agents } from '../agents.ts';
import type { Devices } from '../devices/registry.ts';
import type { CarryWatch } from '../policy/carry.ts';
import type { Place, Policy } from '../policy/policy.ts';
import type { Holder } from '../policy/tab-use.ts';
import type { TicketRecord } from './ticket.ts';

export interface ReviewDeps {
  agents: Agents;
  devices: Devices;
  policy: Policy;
  carry: CarryWatch;
}

export function pageOf(url: string): string {
  return url.split(/[?#]/, 1)[0] ?? url;
}

const originOf = (url: string): string | undefined => URL.parse(url)?.origin;

/** An action never follows its tab to another origin. One that waited for an absent device needs the very page. */
function checkPage({ name, input, meantFor, waited }: TicketRecord, url: string): void {
  if (meantFor === undefined) return;
  const leavesAnyway = (commandNamed(name).visits?.(input).length ?? 0) > 0;
  if (waited ? meantFor === pageOf(url) : leavesAnyway || originOf(meantFor) === originOf(url)) return;
  throw new Failure(
    'page_changed',
    'The tab went to another page while this waited, so nothing was done. Take a snapshot.',
  );
}

/** Decides on a ticket again, from the facts of this moment. Throws when it may no longer run. */
export function review(
  { agents, devices, policy, carry }: ReviewDeps,
  record: TicketRecord,
): { holder: Holder; place: Place } {
  const agent = agents.find(record.agentId);
  if (!agent) throw new Failure('cancelled', 'The person removed this agent.');
  const holder = { agent, session: record.session };
  const device = record.deviceId === undefined ? undefined : devices.require(record.deviceId);
  const place: Place =
    device && record.tabNumber !== undefined ? policy.findTab(agent, device.handleOf(record.tabNumber)) : { device };
  policy.check(holder, record.name, record.input, place);
  if (record.tool && agent !== PERSON) policy.checkOffered(agent, record.tool);
  const url = place.tab?.state.url;
  if (url === undefined) return { holder, place };

  checkPage(record, url);
  // The actions in front of it have taken the tab elsewhere, so its text would go to another site than was judged.
  if (record.judgedOn !== undefined && originOf(record.judgedOn) !== originOf(url)) {
    record.carried = carry.suspicions(agent, commandNamed(record.name), record.input, url);
    record.judgedOn = url;
  }
  return { holder, place };
}
