import {
  commandNamed,
  type CommandName,
  type HubCommandName,
  type InputOf,
  type OutputOf,
} from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { Outcome } from '../../../shared/commands/outcome.ts';
import type { Approval } from '../../../shared/consent/approval.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Progress } from '../../../shared/protocol/frames.ts';
import type { Place } from '../policy/policy.ts';
import type { Holder } from '../policy/tab-use.ts';
import type { Caller } from './caller.ts';
import type { Dispatcher, Nested } from './dispatch.ts';
import type { Queue } from './queue.ts';
import type { Ticket } from './ticket.ts';
import type { Tickets } from './tickets.ts';

type StepOptions = Omit<Nested, 'parent'>;

/**
 * A command that the hub runs itself. One that is still open at a restart runs again from the top with the same
 * `ticket`, so it names its steps, or keeps its own place.
 */
export interface HubJob extends Holder, Place {
  ticket: string;
  /** When the ticket would have expired, had it not started. */
  expiresAt: number;
  /** Aborts on cancellation and Stop, which also cancel its open steps. */
  signal: AbortSignal;
  caller: Caller;
  progress(progress: Progress): void;
  /** Says that it now waits on this card, or no longer does, so that its caller gets a `needs_approval` ticket. */
  waitsForPerson(card: Approval | undefined): void;
  /** Waits through the device's absence, and by default returns a ticket for what a person does not approve soon. */
  dispatch(name: string, input: unknown, options?: StepOptions): Promise<Outcome>;
  /** Waits for the end, approval included, and throws a failure. */
  run<Name extends CommandName>(
    name: Name,
    input: Partial<InputOf<Name>>,
    options?: StepOptions,
  ): Promise<OutputOf<Name>>;
}

export type HubHandlers<Names extends PropertyKey = HubCommandName> = {
  [Name in Names & HubCommandName]: (input: InputOf<Name>, job: HubJob) => OutputOf<Name> | Promise<OutputOf<Name>>;
};

export function outputOf<Output>(outcome: Outcome): Output {
  if (outcome.status === 'done') return outcome.output as Output;
  if (outcome.status === 'failed') throw new Failure(outcome.code, outcome.message);
  const cause = outcome.offline ? `${outcome.offline.device} is offline` : 'It has not finished';
  throw new Failure(outcome.state, `${cause}. It stays in the queue as ${outcome.ticket}.`);
}

/** Runs hub commands, and gives them their way back into `dispatch`. */
export class HubJobs {
  readonly #deps: { tickets: Tickets; queue: Queue; dispatcher: Dispatcher; handlers: HubHandlers };
  readonly #running = new Map<Ticket, { abort: AbortController; hasSteps: boolean }>();

  constructor(deps: { tickets: Tickets; queue: Queue; dispatcher: Dispatcher; handlers: HubHandlers }) {
    this.#deps = deps;
    deps.queue.runOnHub = (ticket, holder, place) => void this.#run(ticket, holder, place);
    deps.tickets.on('ended', (ticket) => this.#ended(ticket));
  }

  /** At shutdown: the jobs stop, but their tickets stay open for the next start. */
  suspend(): void {
    const running = [...this.#running.values()];
    this.#running.clear();
    for (const { abort } of running) abort.abort(new Failure('hub_stopping', 'The hub is shutting down.'));
  }

  async #run(ticket: Ticket, holder: Holder, place: Place): Promise<void> {
    const { tickets, dispatcher, handlers } = this.#deps;
    const { record } = ticket;
    const { input } = record;
    const state = { abort: new AbortController(), hasSteps: false };
    const { signal } = state.abort;
    Object.assign(record, { state: 'running', begun: true });
    const tool = record.tool ?? (commandNamed(record.name).group === 'internal' ? undefined : record.name);
    this.#running.set(ticket, state);

    const dispatch: HubJob['dispatch'] = async (name, stepInput, options) => {
      signal.throwIfAborted();
      state.hasSteps = true;
      const nested = { parent: ticket.id, tool, until: Infinity, throughAbsence: true, ...options };
      const outcome = await dispatcher.dispatch({ ...holder, signal }, name, stepInput, nested);
      signal.throwIfAborted();
      return outcome;
    };
    const job: HubJob = {
      ...holder,
      ...place,
      ticket: ticket.id,
      expiresAt: record.expiresAt,
      signal,
      caller: dispatcher.callerOf(ticket) ?? holder,
      progress: (progress) => tickets.report(ticket, progress),
      waitsForPerson: (card) => {
        ticket.waitsOn = card;
        ticket.wake();
      },
      dispatch,
      run: async (name, stepInput, options) =>
        outputOf(await dispatch(name, stepInput, { throughApproval: true, ...options })),
    };
    try {
      if (isAction(commandNamed(record.name))) await tickets.save(ticket);
      signal.throwIfAborted();
      const handler = handlers[record.name as HubCommandName] as (input: unknown, job: HubJob) => unknown;
      const output = await handler(input, job);
      if (!signal.aborted) tickets.end(ticket, { output });
    } catch (error) {
      if (!signal.aborted) tickets.fail(ticket, error);
    }
  }

  #ended(ticket: Ticket): void {
    const { tickets, queue } = this.#deps;
    const state = this.#running.get(ticket);
    this.#running.delete(ticket);
    // One that began before a restart may end before it runs again.
    const hasSteps = state ? state.hasSteps : ticket.record.begun;
    if (hasSteps) tickets.forgetSteps(ticket);
    const { result } = ticket.record;
    // A job that ends well may have handed an open step to its agent as a ticket.
    if (!result || !('failure' in result)) return;
    const why = new Failure(result.failure.code, result.failure.message);
    state?.abort.abort(why);
    if (hasSteps) queue.cancelWhere(({ record }) => record.parent === ticket.id, why);
  }
}
