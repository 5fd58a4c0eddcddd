import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { Done, Outcome, Pending } from '../../../shared/commands/outcome.ts';
import type { Effect } from '../../../shared/commands/results.ts';
import { toFailureData } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import { filterOutput } from '../../../shared/privacy/output.ts';
import { redactUrlsIn } from '../../../shared/privacy/text.ts';
import type { Devices } from '../devices/registry.ts';
import type { CarryWatch } from '../policy/carry.ts';
import { holderName, type Policy } from '../policy/policy.ts';
import { sameHolder, tabKey, type TabUse } from '../policy/tab-use.ts';
import { onceDelivered, type Caller, type Patience } from './caller.ts';
import type { Ticket } from './ticket.ts';
import type { Tickets } from './tickets.ts';

/** The longest delay that a timer takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

interface Deps {
  tickets: Tickets;
  devices: Devices;
  policy: Policy;
  tabUse: TabUse;
  carry: CarryWatch;
  isAttended(): boolean;
}

/** Waits for a ticket, and turns it into an answer under the policy in force now. */
export class Answers {
  readonly #deps: Deps;

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  async answer(first: Ticket, caller: Caller, patience: Patience): Promise<Outcome> {
    const { tickets } = this.#deps;
    await this.#wait(first, caller, patience);
    const leader = tickets.leaderOf(first);
    if (leader !== first) return this.answer(leader, caller, patience);
    if (!first.settled) return this.#issue(first, caller);
    onceDelivered(caller, () => tickets.markDelivered(first));
    return this.#present(first, caller);
  }

  /** Its place among its device's queued commands, from 1. */
  positionOf(ticket: Ticket): number | undefined {
    const { deviceId } = ticket.record;
    const queued = this.#deps.tickets
      .pending()
      .filter(({ record }) => record.state === 'queued' && record.deviceId === deviceId);
    return queued.indexOf(ticket) + 1 || undefined;
  }

  #wait(ticket: Ticket, caller: Caller, patience: Patience): Promise<void> {
    const started = Date.now();
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      let reported = ticket.progress;
      const check = (): void => {
        clearTimeout(timer);
        if (ticket.progress && ticket.progress !== reported) caller.onProgress?.((reported = ticket.progress));
        const left = this.#deadline(ticket, patience, started) - Date.now();
        // A result that is being recorded is a moment away, and better than a ticket.
        if (!ticket.settled && (ticket.record.state === 'ended' || (left > 0 && !caller.signal?.aborted))) {
          if (left > 0) timer = setTimeout(check, Math.min(left, MAX_DELAY_MS));
          return;
        }
        ticket.waiters.delete(check);
        caller.signal?.removeEventListener('abort', check);
        resolve();
      };
      ticket.waiters.add(check);
      caller.signal?.addEventListener('abort', check);
      check();
    });
  }

  #deadline({ record, card }: Ticket, patience: Patience, started: number): number {
    if (card && !patience.throughApproval) {
      const shownAt = Math.max(started, card.createdAt);
      return this.#deps.isAttended() ? Math.min(patience.until, shownAt + TIMES.approvalWait) : 0;
    }
    const isAway = this.#deps.devices.find(record.deviceId)?.isLive === false;
    return isAway && !patience.throughAbsence ? 0 : patience.until;
  }

  async #issue(ticket: Ticket, caller: Caller): Promise<Pending> {
    const { tickets, devices } = this.#deps;
    const { record } = ticket;
    if (!record.issued && !caller.signal?.aborted) {
      record.issued = true;
      await tickets.save(ticket).catch(() => undefined);
    }
    const device = devices.find(record.deviceId);
    const offline =
      device && !device.isLive
        ? { device: device.name, tier: device.tier, lastSeenAt: device.record.lastSeenAt, backInMs: device.backInMs }
        : undefined;
    const waitsInQueue = record.state === 'queued' || (record.state === 'running' && offline);
    if (waitsInQueue && !record.toldQueued) {
      onceDelivered(caller, () => {
        record.toldQueued = true;
        tickets.save(ticket).catch(() => undefined);
      });
    }
    return {
      status: 'pending',
      ticket: record.id,
      state: ticket.card ? 'needs_approval' : waitsInQueue ? 'queued' : 'running',
      tab: tickets.about(ticket).tab,
      reason: ticket.card?.reason,
      position: this.positionOf(ticket),
      progress: ticket.progress,
      offline,
      expiresAt: ticket.card?.expiresAt ?? record.expiresAt,
    };
  }

  #present(ticket: Ticket, caller: Caller): Outcome {
    const { tickets, policy, tabUse, carry } = this.#deps;
    const { agent } = caller;
    const { name, result, deviceId, tabNumber } = ticket.record;
    const { tab } = tickets.about(ticket);
    if (!result || 'sameAs' in result)
      return { status: 'failed', code: 'expired', message: 'That result is no longer kept.' };
    if ('failure' in result)
      return { status: 'failed', tab, code: result.failure.code, message: redactUrlsIn(result.failure.message) };
    // A poll's output is another ticket's answer, which has been through here already.
    if (name === 'browser_poll') return result.output as Outcome;
    if (deviceId !== undefined && !(agent.scope.devices?.includes(deviceId) ?? true)) {
      return {
        status: 'failed',
        code: 'out_of_scope',
        message: 'That result comes from a device that is now outside your scope.',
      };
    }

    const command = commandNamed(name);
    const access = policy.accessOf(agent);
    const filter = { visible: (url: string) => !access.refusal(url, 'read'), unmasked: command.returns === 'unmasked' };
    const output = filterOutput(result.output, filter);
    if (output === undefined) {
      const { code, message } = toFailureData(policy.landedOutOfReach((result.output as { url: string }).url));
      return { status: 'failed', tab, code, message: isAction(command) ? `The action ran. ${message}` : message };
    }
    const { url, text } = output as { url?: string; text?: string };
    if (command.returns !== 'status')
      carry.remember(agent, url ?? 'about:blank', text ?? (url ? '' : JSON.stringify(output)));

    const done: Done = { status: 'done', tool: name, tab, output };
    if (deviceId === undefined || tabNumber === undefined) return done;
    const key = tabKey(deviceId, tabNumber);
    const late = filterOutput(tabUse.takeLate(key, agent), filter) as Effect[];
    const holder = tabUse.lease(key)?.holder;
    if (late.length > 0) done.late = late;
    if (holder && !sameHolder(holder, caller)) done.notes = [`${holderName(holder, caller)} holds this tab's lease.`];
    return done;
  }
}
