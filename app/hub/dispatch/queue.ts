import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { DeviceResult } from '../../../shared/protocol/frames.ts';
import { PERSON, type Agents } from '../agents.ts';
import type { Device } from '../devices/device.ts';
import type { Devices } from '../devices/registry.ts';
import type { CarryWatch } from '../policy/carry.ts';
import type { Place, Policy } from '../policy/policy.ts';
import { tabKey, type Holder, type TabUse } from '../policy/tab-use.ts';
import type { Aftermath, Observed } from './aftermath.ts';
import type { Gates } from './gates.ts';
import { Lanes } from './lanes.ts';
import { frameOf, permitFor } from './permits.ts';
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

interface Deps {
  tickets: Tickets;
  agents: Agents;
  devices: Devices;
  policy: Policy;
  gates: Gates;
  tabUse: TabUse;
  carry: CarryWatch;
  aftermath: Aftermath;
}

export function pageOf(url: string): string {
  return url.split(/[?#]/, 1)[0] ?? url;
}

/** Moves tickets from `queued` to their end. It is the only code that sends a command to a device. */
export class Queue {
  /** Starts a command that the hub runs itself. */
  runOnHub: (ticket: Ticket, holder: Holder, place: Place) => void = () => undefined;
  readonly #deps: Deps;
  readonly #lanes = new Lanes();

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
    if (ticket?.record.deviceId !== device.id || (ticket.record.state === 'ended' && ticket.settled))
      return acknowledge();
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
    for (const ticket of tickets.pending().reverse()) {
      const { state, expiresAt, deviceId, name } = ticket.record;
      if (state === 'queued' && expiresAt <= Date.now()) tickets.fail(ticket, EXPIRED);
      if (state === 'sent' && expiresAt + TIMES.permit <= Date.now() && !devices.find(deviceId)?.isLive) {
        tickets.fail(ticket, isAction(commandNamed(name)) ? OUTCOME_UNKNOWN : EXPIRED);
      }
    }
  }

  /** Starts whatever may start in this ticket's lane. */
  #advance(inLane: Ticket): void {
    const { tickets, devices, gates } = this.#deps;
    for (let ticket = this.#lanes.next(inLane); ticket; ticket = this.#lanes.next(inLane)) {
      const { record } = ticket;
      const onDevice = commandNamed(record.name).runs === 'device';
      if (onDevice && devices.find(record.deviceId)?.isLive === false) return;
      try {
        if (record.expiresAt <= Date.now()) throw EXPIRED;
        const { holder, place } = this.#decide(ticket);
        if (!gates.pass(ticket, holder.agent, place, gates.ofCommand(ticket, place))) continue;
        if (onDevice && place.device) this.#send(ticket, holder, place.device, place);
        else this.runOnHub(ticket, holder, place);
      } catch (error) {
        // Ending it advances the lane.
        return tickets.fail(ticket, error);
      }
    }
  }

  #holderOf({ record }: Ticket): Holder {
    const agent = this.#deps.agents.find(record.agentId);
    if (!agent) throw new Failure('cancelled', 'The person removed this agent.');
    return { agent, session: record.session };
  }

  /** Policy runs again here, on the facts of this moment. */
  #decide(ticket: Ticket): { holder: Holder; place: Place } {
    const { devices, policy } = this.#deps;
    const { record } = ticket;
    const holder = this.#holderOf(ticket);
    const device = record.deviceId === undefined ? undefined : devices.require(record.deviceId);
    const place =
      device && record.tabNumber !== undefined
        ? policy.findTab(holder.agent, device.handleOf(record.tabNumber))
        : { device };
    policy.check(holder, record.name, record.input, place);
    const { tab }: Place = place;
    if (tab && record.meantFor !== undefined && record.meantFor !== pageOf(tab.state.url)) {
      throw new Failure(
        'page_changed',
        'The tab went to another page while this waited, so nothing was done. Take a snapshot.',
      );
    }
    return { holder, place };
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
    record.state = 'sent';
    record.site ??= tab && hostOf(tab.state.url);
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
    const { tickets, aftermath } = this.#deps;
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
    const event = aftermath.absorb(ticket, this.#holderOf(ticket), device, output, result.acted);
    if (isAction(command) && output.url !== undefined) {
      // What is queued behind an action is meant for the page that the action leads to.
      for (const { record } of this.#lanes.beside(ticket)) record.meantFor &&= pageOf(output.url);
    }
    tickets.end(ticket, { output }, event, acknowledge);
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
    if (result.status === 'undecided' && result.questions.length > 0) {
      const { holder, place } = this.#decide(ticket);
      for (const { url, facts } of result.questions) {
        if (facts && facts.gesture !== 'close') policy.checkUrl(holder.agent, url, 'change');
      }
      gates.pass(ticket, holder.agent, place, gates.ofDevice(ticket, result.questions), result.picture);
    }
    this.#advance(ticket);
  }
}
