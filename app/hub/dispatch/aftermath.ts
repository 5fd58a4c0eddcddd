import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { Effect } from '../../../shared/commands/results.ts';
import { classify } from '../../../shared/consent/classifier/classify.ts';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import type { AuditEvent } from '../../../shared/console/audit.ts';
import { PERSON } from '../agents.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Device } from '../devices/device.ts';
import type { CarryWatch } from '../policy/carry.ts';
import { tabKey, type Holder, type TabUse } from '../policy/tab-use.ts';
import { loggedActions, loggedEffects } from './records.ts';
import type { Ticket } from './ticket.ts';
import type { Tickets } from './tickets.ts';

/** Late effects come within seconds of their command. */
const REMEMBERED_ACTIONS = 500;

interface OnTab {
  tabId?: number;
  tab?: string;
}

/** The parts of any output that the hub itself looks at. */
export interface Observed extends OnTab {
  url?: string;
  effects?: Effect[];
}

interface Recent {
  holder: Holder;
  deviceId: string;
  key?: string;
  about: Omit<AuditEvent, 'kind'>;
  at: number;
}

/** Takes note of what a command did: new tabs and their leases, the flow it is in, the sites it reached. */
export class Aftermath {
  readonly #deps: { tickets: Tickets; tabUse: TabUse; carry: CarryWatch; audit: AuditLog };
  readonly #recent = new Map<string, Recent>();

  constructor(deps: { tickets: Tickets; tabUse: TabUse; carry: CarryWatch; audit: AuditLog }) {
    this.#deps = deps;
  }

  /** Replaces the browser's tab ids in `output` with handles, and returns what the audit log should add. */
  absorb(ticket: Ticket, holder: Holder, device: Device, output: Observed, acted: ActionFacts[]): Partial<AuditEvent> {
    const { tabUse } = this.#deps;
    const { record } = ticket;
    record.tabNumber ??= output.tabId === undefined ? undefined : device.mirror.withBrowserId(output.tabId)?.number;
    const key = record.tabNumber === undefined ? undefined : tabKey(device.id, record.tabNumber);
    if (!isAction(commandNamed(record.name))) return {};

    const effects = output.effects ?? [];
    for (const each of [output, ...effects]) this.#reach(holder, device, each, record.createdAt);
    if (key && holder.agent !== PERSON) tabUse.take(key, holder);
    for (const facts of key ? acted : []) {
      const { leadsTo, gate } = classify(facts, record.permit?.flow ?? []);
      if (key && gate) tabUse.endFlow(key, gate.category);
      else if (key && leadsTo) tabUse.noteFlow(key, leadsTo);
    }
    this.expectEffects(ticket, holder, device);

    const actions = loggedActions(acted);
    const landedOn = output.url && hostOf(output.url) !== record.site ? hostOf(output.url) : undefined;
    return {
      summary: (acted.length === 1 && actions[0]) || record.action,
      detail: {
        actions: acted.length > 1 ? actions : undefined,
        effects: effects.length > 0 ? loggedEffects(effects) : undefined,
        landedOn,
      },
    };
  }

  /** Call it as an action is sent, since one that fails has effects too, and again once its tab is known. */
  expectEffects(ticket: Ticket, holder: Holder, device: Device): void {
    const { id, tabNumber, createdAt } = ticket.record;
    const key = tabNumber === undefined ? undefined : tabKey(device.id, tabNumber);
    this.#recent.delete(id);
    this.#recent.set(id, { holder, deviceId: device.id, key, about: this.#deps.tickets.about(ticket), at: createdAt });
    if (this.#recent.size > REMEMBERED_ACTIONS) this.#recent.delete(this.#recent.keys().next().value ?? '');
  }

  absorbLate(device: Device, ticketId: string, effects: Effect[]): void {
    const recent = this.#recent.get(ticketId);
    if (recent?.deviceId !== device.id) return;
    for (const effect of effects) this.#reach(recent.holder, device, effect, recent.at);
    if (recent.key) this.#deps.tabUse.addLate(recent.key, effects);
    const logged = loggedEffects(effects);
    this.#deps.audit.record({
      ...recent.about,
      kind: 'effect',
      summary: `Afterwards: ${logged.join(', ')}`,
      detail: { effects: logged },
    });
  }

  /** A tab that an action opened has its opener's holder. */
  #reach(holder: Holder, device: Device, reached: OnTab & { url?: string }, at: number): void {
    const isAgent = holder.agent !== PERSON;
    if (reached.url && isAgent) this.#deps.carry.noteReached(reached.url, at);
    const tab = reached.tabId === undefined ? undefined : device.mirror.withBrowserId(reached.tabId);
    delete reached.tabId;
    if (!tab) return;
    reached.tab = device.handleOf(tab.number);
    if (isAgent) this.#deps.tabUse.take(tabKey(device.id, tab.number), holder);
  }
}
