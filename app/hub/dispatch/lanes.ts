import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import { tabKey } from '../policy/tab-use.ts';
import type { Ticket } from './ticket.ts';

/** Commands on one tab share a lane. Every other command has a lane of its own. */
function laneOf({ record }: Ticket): string {
  const { runs, overtakes } = commandNamed(record.name);
  const { deviceId, tabNumber } = record;
  // What waited for an absent device keeps its order, or a queued close would beat the clicks before it.
  const sharesLane = record.name === 'browser_batch' || (runs === 'device' && (!overtakes || record.waited));
  return sharesLane && deviceId !== undefined && tabNumber !== undefined ? tabKey(deviceId, tabNumber) : record.id;
}

/** Keeps commands in order within a tab, while tabs run side by side. */
export class Lanes {
  readonly #lanes = new Map<string, Set<Ticket>>();
  readonly #laneOfTicket = new WeakMap<Ticket, string>();

  add(ticket: Ticket): void {
    const key = laneOf(ticket);
    this.#laneOfTicket.set(ticket, key);
    this.#lanes.set(key, (this.#lanes.get(key) ?? new Set<Ticket>()).add(ticket));
  }

  remove(ticket: Ticket): void {
    const key = this.#laneOfTicket.get(ticket) ?? '';
    const lane = this.#lanes.get(key);
    if (lane?.delete(ticket) && lane.size === 0) this.#lanes.delete(key);
  }

  /** The open tickets of this ticket's lane, oldest first. */
  beside(ticket: Ticket): Ticket[] {
    return [...(this.#lanes.get(this.#laneOfTicket.get(ticket) ?? '') ?? [])];
  }

  /**
   * The ticket that may start now in this ticket's lane. One that waits for approval holds back the actions that were
   * already queued behind it, since they may rely on it, but nothing that was sent knowing that it waits.
   */
  next(ticket: Ticket): Ticket | undefined {
    const lane = this.beside(ticket);
    if (lane.some(({ record }) => record.state === 'sent')) return undefined;
    // A running batch keeps the lane for its steps.
    const inBatch = lane.some(({ record }) => record.state === 'running');
    let gatedAt = 0;
    for (const each of inBatch ? lane.filter(({ record }) => record.parent) : lane) {
      const { state, asking, createdAt, name } = each.record;
      if (asking) gatedAt = Math.max(gatedAt, asking.card.createdAt);
      else if (state === 'queued' && (createdAt >= gatedAt || !isAction(commandNamed(name)) || isTwin(each, lane)))
        return each;
    }
    return undefined;
  }
}

/** It goes on so that it can join the card of the identical request. */
function isTwin({ record }: Ticket, lane: Ticket[]): boolean {
  return lane.some(({ record: other }) => other.asking && other.fingerprint === record.fingerprint);
}
