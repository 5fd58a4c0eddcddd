import { parseArguments } from '../../../shared/commands/arguments.ts';
import { commandNamed, isCommandName, type CommandName } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { Outcome } from '../../../shared/commands/outcome.ts';
import { completeUrl } from '../../../shared/consent/address.ts';
import { siteOf } from '../../../shared/consent/registrable.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { MINUTE } from '../../../shared/duration.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import { LIMITS, TIMES } from '../../../shared/limits.ts';
import { PERSON, type Agent } from '../agents.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Files } from '../files/files.ts';
import { describeUpload } from '../files/uploads.ts';
import { newId } from '../ids.ts';
import type { Carried, CarryWatch } from '../policy/carry.ts';
import { SiteRefusal, type Place, type Policy } from '../policy/policy.ts';
import { Rate } from '../rate.ts';
import type { HubSettings } from '../settings.ts';
import type { Sealer } from '../store/secrets.ts';
import type { Store } from '../store/store.ts';
import type { Answers } from './answers.ts';
import type { Caller, Patience } from './caller.ts';
import type { Queue } from './queue.ts';
import { loggedParameters } from './records.ts';
import { pageOf } from './review.ts';
import { Ticket, type TicketRecord } from './ticket.ts';
import { stepKey, type Tickets } from './tickets.ts';

const HISTORY_WAIT_MS = 3000;
const REPEATED =
  'This answers an identical earlier call, whose answer you never got. It ran once. Call again to repeat it.';
const BATCH_WAITS = 'Nothing ran again: the identical batch has stopped at this step, which still waits.';

interface Deps {
  home: string;
  tickets: Tickets;
  queue: Queue;
  answers: Answers;
  policy: Policy;
  carry: CarryWatch;
  files: Files;
  audit: AuditLog;
  settings: HubSettings;
  sealer: Sealer;
  store: Store;
}

/** For commands that the hub dispatches itself, on an agent's behalf or the person's. */
export interface Nested extends Partial<Patience> {
  parent?: string;
  /** Names a step of `parent`. A step that ran before a restart is answered from its stored result. */
  step?: string;
  /** It expires by then at the latest. */
  notAfter?: number;
  /** The tool that the agent called, whose group must stay in its scope. */
  tool?: CommandName;
}

type Input = Record<string, unknown>;

/** The one way to a browser: validate, decide, record, queue, send, filter, record. */
export class Dispatcher {
  readonly #deps: Deps;
  readonly #rates = new WeakMap<Agent, Rate>();
  readonly #callers = new WeakMap<Ticket, Caller>();

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  /** Never rejects. Only a `nested` call can reach internal commands. */
  async dispatch(caller: Caller, tool: string, given: unknown, nested?: Nested): Promise<Outcome> {
    const { tickets, answers, policy, audit } = this.#deps;
    const patience = { until: Date.now() + TIMES.call, ...nested };
    let place: Place = {};
    try {
      if (!nested) this.#checkRate(caller.agent);
      if (!isCommandName(tool) || (commandNamed(tool).group === 'internal' && !nested)) {
        throw new Failure(
          'unknown_tool',
          `There is no tool named ${JSON.stringify(tool.slice(0, 100))}. List the tools again.`,
        );
      }
      const { idempotencyKey, ...input } = completed(tool, parseArguments(tool, given));
      const name = (commandNamed(tool).variant?.(input) ?? tool) as CommandName;
      if (name !== tool) policy.checkOffered(caller.agent, tool);
      const key =
        nested?.parent && nested.step
          ? stepKey(nested.parent, nested.step)
          : (idempotencyKey as string | undefined)?.replace(/^/, 'call:');
      const fingerprint = this.#deps.sealer.fingerprint([caller.agent.id, name, input]);
      const findEarlier = (): Ticket | undefined => {
        if (key) return tickets.withKey(caller.agent.id, key, fingerprint);
        return isAction(commandNamed(name)) && !nested ? tickets.unanswered(fingerprint) : undefined;
      };
      if (name !== 'browser_poll') {
        policy.checkStop(caller.agent);
        this.#deps.store.checkWritable();
      }

      let earlier = findEarlier();
      const waitingStep =
        earlier || key || name !== 'browser_batch' ? undefined : tickets.stepAwaitingApproval(fingerprint);
      if (waitingStep) return { ...(await answers.answer(waitingStep, caller, { until: 0 })), notes: [BATCH_WAITS] };
      let carried: Carried[] = [];
      if (!earlier) {
        place = policy.locate(caller.agent, commandNamed(name), input);
        policy.check(caller, name, input, place);
        carried =
          caller.agent === PERSON
            ? []
            : this.#deps.carry.suspicions(caller.agent, commandNamed(name), input, place.tab?.state.url);
      }
      if (carried.length > 0) {
        carried = await this.#toUnfamiliarSites(caller, place, carried);
        earlier = findEarlier();
      }
      if (earlier) {
        const outcome = await answers.answer(earlier, caller, patience);
        return key || outcome.status !== 'done' ? outcome : { ...outcome, notes: [REPEATED, ...(outcome.notes ?? [])] };
      }
      const ticket = this.#open(
        caller,
        name,
        input,
        place,
        {
          fingerprint,
          idempotencyKey: key,
          parent: nested?.parent,
          parentFingerprint: nested?.parent && tickets.find(nested.parent)?.record.fingerprint,
          carried,
          tool: nested?.tool ?? (name === tool ? undefined : tool),
        },
        nested?.notAfter,
      );
      return await answers.answer(ticket, caller, patience);
    } catch (error) {
      const failure = toFailureData(error);
      const { device, tab } = place;
      // Refusals must not become a flood of writes, least of all on a full disk.
      if (failure.code !== 'rate_limited' && !this.#deps.store.isBehind) {
        audit.record({
          kind: 'request',
          outcome: failure.code,
          summary: `Refused ${isCommandName(tool) ? tool : 'an unknown tool'}`,
          agent: caller.agent.name,
          device: device?.name,
          tab: tab && device?.handleOf(tab.number),
          site: error instanceof SiteRefusal ? error.site : tab && hostOf(tab.state.url),
          tool: tool.slice(0, 100),
        });
      }
      return { status: 'failed', ...failure };
    }
  }

  /** The call that made a ticket, unless the hub has restarted since. */
  callerOf(ticket: Ticket): Caller | undefined {
    return this.#callers.get(ticket);
  }

  #open(
    caller: Caller,
    name: CommandName,
    input: Input,
    { device, tab }: Place,
    known: Pick<TicketRecord, 'fingerprint' | 'idempotencyKey' | 'parent' | 'parentFingerprint' | 'carried' | 'tool'>,
    notAfter = Infinity,
  ): Ticket {
    const { tickets, queue, settings } = this.#deps;
    const { agent, session } = caller;
    const command = commandNamed(name);
    const waiting = tickets
      .pending()
      .filter(({ record }) => record.agentId === agent.id && record.deviceId === device?.id);
    if (waiting.length >= LIMITS.queuedPerAgentAndDevice) {
      throw new Failure(
        'queue_full',
        `${waiting.length} of your commands already wait there. Wait for them, or cancel some.`,
      );
    }
    const { queuedActionMinutes, queuedReadMinutes } = settings.current;
    const url = command.visits?.(input)[0] ?? tab?.state.url;
    const ticket = new Ticket({
      ...known,
      id: newId('t'),
      agentId: agent.id,
      session,
      name,
      input,
      action: command.say(input),
      deviceId: device?.id,
      tabNumber: tab?.number,
      site: url && hostOf(url),
      meantFor: tab && command.runs === 'device' && isAction(command) ? pageOf(tab.state.url) : undefined,
      waited: device && !device.isLive && isAction(command),
      judgedOn: command.types && agent !== PERSON ? tab?.state.url : undefined,
      uploads: (command.uploads?.(input) ?? []).map((path) => describeUpload(this.#deps, agent, path)),
      state: 'queued',
      attempt: 0,
      cleared: [],
      approved: [],
      createdAt: Date.now(),
      expiresAt: Math.min(
        notAfter,
        Date.now() + (isAction(command) ? queuedActionMinutes : queuedReadMinutes) * MINUTE,
      ),
      issued: false,
      delivered: false,
    });
    this.#callers.set(ticket, caller);
    tickets.add(ticket);
    // The queue's own save joins this commit, and nothing is sent before it is on disk.
    tickets
      .save(ticket, {
        kind: 'request',
        outcome: 'allowed',
        detail: { ...loggedParameters(input), parent: known.parent },
      })
      .catch((error: unknown) => tickets.fail(ticket, error));
    queue.add(ticket);
    return ticket;
  }

  /** When the browser's history cannot be had, a site counts as new. */
  async #toUnfamiliarSites({ agent, session }: Caller, { device }: Place, carried: Carried[]): Promise<Carried[]> {
    if (!device?.isLive) return carried;
    const checks = carried.map(async (each) => {
      const input = { device: device.name, site: siteOf(each.url) };
      const visits = await this.dispatch({ agent, session }, 'site_visits', input, {
        until: Date.now() + HISTORY_WAIT_MS,
      });
      const { firstVisitAt } = visits.status === 'done' ? (visits.output as { firstVisitAt?: number }) : {};
      return this.#deps.carry.isFamiliar(each.url, firstVisitAt) ? [] : [each];
    });
    return (await Promise.all(checks)).flat();
  }

  #checkRate(agent: Agent): void {
    let rate = this.#rates.get(agent);
    if (!rate) this.#rates.set(agent, (rate = new Rate(LIMITS.callsPerSecond, 1000)));
    if (!rate.take())
      throw new Failure('rate_limited', `An agent may make ${LIMITS.callsPerSecond} calls a second. Slow down.`);
  }
}

/** Agents write addresses as people do. Policy and the device both see the completed form. */
function completed(name: CommandName, input: Input): Input {
  const { url } = input;
  return typeof url === 'string' && commandNamed(name).visits?.(input).includes(url)
    ? { ...input, url: completeUrl(url) }
    : input;
}
