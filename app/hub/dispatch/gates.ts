import { commandNamed } from '../../../shared/commands/catalogue.ts';
import type { Decision } from '../../../shared/consent/approval.ts';
import { APPROVAL_VOID } from '../../../shared/consent/approval.ts';
import type { Gate } from '../../../shared/consent/categories.ts';
import { classify } from '../../../shared/consent/classifier/classify.ts';
import { digestOf, sha256Hex } from '../../../shared/consent/digest.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { MINUTE } from '../../../shared/duration.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Question } from '../../../shared/protocol/frames.ts';
import { PERSON, type Agent, type Agents } from '../agents.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Answer, Approvals } from '../policy/approvals.ts';
import type { Grants } from '../policy/grants.ts';
import type { Place } from '../policy/policy.ts';
import type { HubSettings } from '../settings.ts';
import { actionCard } from './cards.ts';
import type { Gated, Ticket } from './ticket.ts';
import type { Tickets } from './tickets.ts';

const UPLOAD: Gate = { category: 'upload', reason: 'Files from this computer would be sent to the site.' };

interface Deps {
  tickets: Tickets;
  approvals: Approvals;
  grants: Grants;
  agents: Agents;
  audit: AuditLog;
  settings: HubSettings;
  /** Whether anybody could answer a card now. */
  isAttended(): boolean;
}

function kindOf({ raisedBy, facts, gate }: Gated): string {
  return facts ? 'facts' : `${raisedBy}:${gate.category}`;
}

export function checkAttended(agent: Agent, gate: Gate, isAttended: boolean): void {
  if (isAttended || agent.scope.unattended !== 'refuse') return;
  throw new Failure(
    'nobody_to_approve',
    `This needs approval, and nobody is there to give it. ${gate.reason} Try again later.`,
  );
}

/** Throws unless the person approved. */
export function checkAnswer(answer: Answer): Decision {
  if (!answer)
    throw new Failure(
      'approval_expired',
      'The person did not answer in time, so nothing was done. Ask again when they are back.',
    );
  if (!answer.approve) {
    const words = answer.message ? ` They said: ${JSON.stringify(answer.message)}` : '';
    throw new Failure('denied', `The person denied this, so nothing was done. Do not try it another way.${words}`);
  }
  return answer;
}

/** How long an approval is remembered. Only an app tool's first use asks, so that approval lasts by itself. */
export function lasting({ category }: Gate, { remember }: Decision): Decision['remember'] {
  return remember ?? (category === 'app' ? 'always' : undefined);
}

/** Holds a risky command back until a grant or a person clears exactly what it would do. */
export class Gates {
  /** An approved ticket is queued again. */
  onApproved: (ticket: Ticket) => void = () => undefined;
  readonly #deps: Deps;

  constructor(deps: Deps) {
    this.#deps = deps;
    deps.tickets.on('ended', ({ id }) => deps.approvals.withdrawFor(id));
  }

  /** The gates that follow from the command itself. Each binds to its input and to the tab's address. */
  ofCommand({ record }: Ticket, { tab }: Place): Gated[] {
    const command = commandNamed(record.name);
    const url = command.visits?.(record.input)[0] ?? tab?.state.url ?? '';
    const gates = [
      { gate: command.gate?.(record.input), url },
      { gate: record.uploads.length > 0 ? UPLOAD : undefined, url },
      ...record.carried.map((each) => ({ gate: { category: 'carry' as const, reason: each.reason }, url: each.url })),
    ];
    return gates.flatMap(({ gate, url: site }) => {
      if (!gate) return [];
      const digest = sha256Hex(JSON.stringify([gate, site, tab?.state.url]));
      return [{ gate, url: site, digest, raisedBy: 'hub' as const }];
    });
  }

  /** Classifies a device's facts afresh, and clears those that are harmless. */
  ofDevice({ record }: Ticket, questions: Question[]): Gated[] {
    return questions.flatMap((question) => {
      const { facts } = question;
      const digest = facts ? digestOf(facts) : question.digest;
      const gate = facts ? classify(facts, record.permit?.flow ?? []).gate : question.gate;
      if (gate) return [{ ...question, digest, gate, raisedBy: 'device' as const }];
      record.cleared.push(digest);
      return [];
    });
  }

  /** True when the ticket may go on. Otherwise it now waits for a person, or this throws. */
  pass(ticket: Ticket, agent: Agent, place: Place, gated: Gated[], picture?: string): boolean {
    const { tickets, approvals, settings } = this.#deps;
    const { record } = ticket;
    const [first, ...rest] = gated.filter(
      (each) => !record.cleared.includes(each.digest) && !this.#granted(ticket, agent, each),
    );
    if (!first) return true;
    if ([first, ...rest].some((each) => record.approved.includes(kindOf(each)))) {
      throw APPROVAL_VOID;
    }
    const twin = tickets
      .pending()
      .find(({ record: other }) => other.asking && other.fingerprint === record.fingerprint);
    if (twin) {
      twin.record.issued = true;
      tickets.end(
        ticket,
        { sameAs: twin.id },
        { summary: `${record.action}: joined the identical request ${twin.id}` },
      );
      return false;
    }
    checkAttended(agent, first.gate, this.#deps.isAttended());
    approvals.checkRoomFor(agent.name);
    const lastsMs = settings.current.approvalMinutes * MINUTE;
    const card = actionCard(record, [first, ...rest], {
      ...place,
      agent: agent.name,
      picture,
      lastsMs,
      mayRemember: agent !== PERSON,
    });
    Object.assign(record, {
      state: 'needs_approval',
      asking: { card, gated: [first, ...rest] },
      expiresAt: card.expiresAt,
    });
    tickets.save(ticket).catch((error: unknown) => tickets.fail(ticket, error));
    this.show(ticket);
    ticket.wake();
    return false;
  }

  show(ticket: Ticket, restored = false): void {
    const { asking } = ticket.record;
    if (!asking) return;
    const { approvals, tickets } = this.#deps;
    const onAnswer = (answer: Answer): void => {
      try {
        this.#answer(ticket, asking.gated, answer);
      } catch (error) {
        tickets.fail(ticket, error);
      }
    };
    approvals.show({ card: asking.card, ticket: ticket.id, onAnswer }, restored);
  }

  #granted(ticket: Ticket, agent: Agent, { url, gate, digest }: Gated): boolean {
    const { grants, audit, tickets } = this.#deps;
    if (!grants.covers(agent, hostOf(url), gate)) return false;
    ticket.record.cleared.push(digest);
    audit.record({ kind: 'approval', outcome: 'granted', ...tickets.about(ticket), detail: gate });
    return true;
  }

  #answer(ticket: Ticket, gated: Gated[], answer: Answer): void {
    const { agents, grants, settings, tickets } = this.#deps;
    const { record } = ticket;
    if (record.state !== 'needs_approval') return;
    const decision = checkAnswer(answer);
    const agent = agents.find(record.agentId);
    for (const { url, gate } of gated) {
      const remember = lasting(gate, decision);
      if (remember && agent) grants.add(agent, hostOf(url), gate, remember);
    }
    record.cleared.push(...gated.map(({ digest }) => digest));
    record.approvedFacts = [
      ...(record.approvedFacts ?? []),
      ...gated.flatMap(({ facts, digest }) => (facts ? [digest] : [])),
    ];
    record.approved.push(...gated.map(kindOf));
    Object.assign(record, {
      state: 'queued',
      asking: undefined,
      expiresAt: Date.now() + settings.current.approvalMinutes * MINUTE,
    });
    tickets.save(ticket).catch((error: unknown) => tickets.fail(ticket, error));
    this.onApproved(ticket);
    ticket.wake();
  }
}
