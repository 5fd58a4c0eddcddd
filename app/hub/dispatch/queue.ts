import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { DeviceResult } from '../../../shared/protocol/frames.ts';
import { PERSON } from '../agents.ts';
import type { Device } from '../devices/device.ts';
import type { Place } from '../policy/policy.ts';
import { tabKey, type Holder, type TabUse } from '../policy/tab-use.ts';
import type { Aftermath, Observed } from './aftermath.ts';
import type { Gates } from './gates.ts';
import { Lanes } from './lanes.ts';
import { frameOf, permitFor } from './permits.ts';
import { pageOf, review, type ReviewDeps } from './review.ts';
import type { Ticket } from './ticket.ts';
import type { Tickets } from './tickets.ts';

/** A page that changes under every attempt must not keep a command going round for ever. */
const MAX_ATTEMPTS = 20;

const OUTCOME_UNKNOWN = new Failure(
  'outcome_unknown',
  'The device was lost while it had this action, so it may or may not have run. Look at the page before you repeat it.',
);
const EXPIRED = new Failure(
  'expired',
  'It waited too long in the queue and never ran. Call it again if it is still wanted.',
);

interface Deps extends ReviewDeps {
  tickets: Tickets;
  gates: Gates;
  tabUse: TabUse;
  aftermath: Aftermath;
}

/** A hub command that has begun goes on after a restart, and its own steps expire. */
function hasExpired({ record }: Ticket): boolean {
  return !record.begun && record.expiresAt <= Date.now();
}

/** Moves tickets from `queued` to their end. It is the only code that sends a command to a device. */
export class Queue {
  /** Starts a command that the hub runs itself. */
  runOnHub: (ticket: Ticket, holder: Holder, place: Place) => void = () => undefined;
  readonly #deps: Deps;
  readonly #lanes = new Lanes();
  readonly #startedAt = Date.now();
  #toAdvance: Ticket[] = [];

  constructor(deps: Deps) {
    this.#deps = deps;
    deps.gates.onApproved = (ticket) => this.#advance(ticket);
    deps.tickets.on('ended', (ticket) => {
      this.#lanes.remove(ticket);
      this.#advance(ticket);
    });
  }

  /** Picks up the tickets that an earlier run of the hub left open. Hub commands start over, and skip finished steps. */
  restore(): void {
    const pending = this.#deps.tickets.pending();
    for (const ticket of pending) {
      if (ticket.record.state === 'running') ticket.record.state = 'queued';
      this.#lanes.add(ticket);
      this.#deps.gates.show(ticket, true);
    }
    this.sweep();
    for (const ticket of pending) this.#advance(ticket);
  }

  add(ticket: Ticket): void {
    this.#lanes.add(ticket);
    this.#advance(ticket);
  }

  /** A command that has left the hub is only asked to stop: its device says how it ended. */
  cancel(ticket: Ticket, why: Failure): void {
    const { tickets, devices } = this.#deps;
    const { record } = ticket;
    if (record.state !== 'sent') return tickets.fail(ticket, why);
    record.withdrawn = toFailureData(why);
    const device = devices.find(record.deviceId);
    if (!device || !isAction(commandNamed(record.name))) tickets.fail(ticket, device ? why : OUTCOME_UNKNOWN);
    else tickets.save(ticket).catch(() => undefined);
    device?.link?.send({ type: 'cancel', id: record.id });
  }

  /** Newest first, so that ending one never starts the next. */
  cancelWhere(matches: (ticket: Ticket) => boolean, why: Failure): void {
    for (const ticket of this.#deps.tickets.pending().filter(matches).reverse()) this.cancel(ticket, why);
  }

  deviceIsLive(device: Device): void {
    const own = this.#deps.tickets.pending().filter(({ record }) => record.deviceId === device.id);
    for (const ticket of own.filter(({ record }) => record.state === 'sent')) {
      device.link?.send({
        ...frameOf(ticket.record, this.#deps.agents.find(ticket.record.agentId), device),
        recall: true,
      });
      if (ticket.record.withdrawn) device.link?.send({ type: 'cancel', id: ticket.id });
    }
    for (const ticket of own) this.#advance(ticket);
  }

  receive(device: Device, id: string, attempt: number, result: DeviceResult): void {
    const { tickets } = this.#deps;
    const ticket = tickets.find(id);
    // The device forgets a result once it is acknowledged, so that waits until the hub can no longer lose it.
    const acknowledge = (): void => device.link?.send({ type: 'ack', id, attempt });
    if (ticket?.record.deviceId !== device.id) return acknowledge();
    if (ticket.endIsStored) {
      if (result.status === 'done') tickets.noteLateSuccess(ticket);
      return acknowledge();
    }
    if (ticket.record.state !== 'sent' || ticket.record.attempt !== attempt) return;
    try {
      if (result.status === 'done') return this.#finish(ticket, device, result, acknowledge);
      ticket.record.landed = result.status === 'failed' && result.landed;
      if (result.status === 'failed') throw new Failure(result.failure.code, result.failure.message);
      this.#decideAgain(ticket, device, result);
      tickets.save(ticket).then(acknowledge, (error: unknown) => this.cancel(ticket, error as Failure));
    } catch (error) {
      const { withdrawn } = ticket.record;
      const wasCancelled = withdrawn && toFailureData(error).code === 'cancelled';
      tickets.fail(ticket, wasCancelled ? new Failure(withdrawn.code, withdrawn.message) : error, acknowledge);
    }
  }

  sweep(): void {
    const { tickets, devices } = this.#deps;
    const now = Date.now();
    for (const ticket of tickets.pending().reverse()) {
      const { state, expiresAt, deviceId, name } = ticket.record;
      if (state === 'queued' && hasExpired(ticket)) tickets.fail(ticket, EXPIRED);
      // A device gets its chance to come back after the hub has started, with the result that it may hold.
      const isLost = Math.max(expiresAt, this.#startedAt) + TIMES.permit <= now && !devices.find(deviceId)?.isLive;
      if (state === 'sent' && isLost) tickets.fail(ticket, isAction(commandNamed(name)) ? OUTCOME_UNKNOWN : EXPIRED);
    }
  }

  /** Starts whatever may start in this ticket's lane. Ending one ticket comes back here, so it loops, not recurses. */
  #advance(inLane: Ticket): void {
    this.#toAdvance.push(inLane);
    if (this.#toAdvance.length > 1) return;
    try {
      for (const each of this.#toAdvance) while (this.#startNext(each));
    } finally {
      this.#toAdvance = [];
    }
  }

  #startNext(inLane: Ticket): boolean {
    const { tickets, devices, gates } = this.#deps;
    const ticket = this.#lanes.next(inLane);
    if (!ticket) return false;
    const { record } = ticket;
    const onDevice = commandNamed(record.name).runs === 'device';
    if (onDevice && devices.find(record.deviceId)?.isLive === false) return false;
    try {
      if (hasExpired(ticket)) throw EXPIRED;
      const { holder, place } = review(this.#deps, record);
      if (!gates.pass(ticket, holder.agent, place, gates.ofCommand(ticket, place))) return true;
      if (onDevice && place.device) this.#send(ticket, holder, place.device, place);
      else this.runOnHub(ticket, holder, place);
    } catch (error) {
      tickets.fail(ticket, error);
    }
    return true;
  }

  #send(ticket: Ticket, holder: Holder, device: Device, { tab }: Place): void {
    const { tickets, tabUse, carry } = this.#deps;
    const { record } = ticket;
    const command = commandNamed(record.name);
    const key = tab && tabKey(device.id, tab.number);
    if (++record.attempt > MAX_ATTEMPTS) {
      throw new Failure(
        'page_changed',
        'The page kept changing, so nothing was done. Wait for it to settle, then try again.',
      );
    }
    if (holder.agent !== PERSON) {
      if (key && isAction(command)) tabUse.take(key, holder);
      else if (key) tabUse.touch(key, holder);
      for (const url of command.visits?.(record.input) ?? []) carry.noteReached(url, Date.now());
    }
    if (isAction(command) && record.parent) tickets.noteActed(record.parent);
    record.state = 'sent';
    record.site ??= tab && hostOf(tab.state.url);
    if (isAction(command)) this.#deps.aftermath.expectEffects(ticket, holder, device);
    record.permit = permitFor(record, holder.agent, device, tab, key ? tabUse.flow(key) : []);
    const frame = frameOf(record, holder.agent, device);
    const { link } = device;
    tickets.save(ticket).then(
      () => {
        if (record.state !== 'sent') return;
        // Only on the connection that it was decided for: a newer one has been asked about this attempt already.
        link?.send({ ...frame, recall: record.withdrawn && true });
      },
      (error: unknown) => tickets.fail(ticket, error),
    );
  }

  #finish(
    ticket: Ticket,
    device: Device,
    result: Extract<DeviceResult, { status: 'done' }>,
    acknowledge: () => void,
  ): void {
    const { tickets, aftermath, agents } = this.#deps;
    const command = commandNamed(ticket.record.name);
    const parsed = command.output.safeParse(result.output);
    if (!parsed.success) {
      const code = isAction(command) ? 'outcome_unknown' : 'bad_result';
      throw new Failure(
        code,
        `${device.name} sent a malformed result. Look at the page, and ask the person to update its extension.`,
      );
    }
    const output = parsed.data as Observed;
    // What a removed agent did still goes on record, and takes no lease.
    const holder = { agent: agents.find(ticket.record.agentId) ?? PERSON, session: ticket.record.session };
    const event = aftermath.absorb(ticket, holder, device, output, result.acted);
    if (isAction(command) && output.url !== undefined) {
      // What is queued behind an action is meant for the page that the action leads to.
      for (const { record } of this.#lanes.beside(ticket)) record.meantFor &&= pageOf(output.url);
    }
    // The device keeps this result until it is on disk here, so the agent need not wait for that.
    ticket.settled = true;
    tickets.end(ticket, { output }, event, acknowledge);
    ticket.wake();
  }

  /** Nothing has happened on the device, so the ticket is queued again or waits for a person. */
  #decideAgain(ticket: Ticket, device: Device, result: Exclude<DeviceResult, { status: 'done' | 'failed' }>): void {
    const { gates, policy } = this.#deps;
    const { record } = ticket;
    // A journal can lose its last entries when the machine under it crashes.
    const browserRestarted = record.permit?.session !== device.record.profile.session;
    if (result.status === 'not_started' && browserRestarted && isAction(commandNamed(record.name)))
      throw OUTCOME_UNKNOWN;
    if (record.withdrawn) throw new Failure(record.withdrawn.code, record.withdrawn.message);
    record.state = 'queued';
    record.waited ||= result.status === 'not_started';
    if (result.status === 'undecided' && result.questions.length > 0) {
      const { holder, place } = review(this.#deps, record);
      for (const { url, facts } of result.questions) {
        if (facts && facts.gesture !== 'close') policy.checkUrl(holder.agent, url, 'change');
      }
      gates.pass(ticket, holder.agent, place, gates.ofDevice(ticket, result.questions), result.picture);
    }
    this.#advance(ticket);
  }
}
