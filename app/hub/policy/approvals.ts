import { EventEmitter } from 'node:events';
import type { Approval, Decision } from '../../../shared/consent/approval.ts';
import type { AuditEvent } from '../../../shared/console/audit.ts';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';

/** `undefined` when the card expired. */
export type Answer = Decision | undefined;

interface OpenCard {
  card: Approval;
  ticket?: string;
  onAnswer(answer: Answer): void;
}

/** The cards that wait for a person. `decide` is reachable from the console, the terminal and popups only. */
export class Approvals extends EventEmitter<{ change: [] }> {
  readonly #open = new Map<string, OpenCard>();
  readonly #deps: { audit: AuditLog; changes: Changes };

  constructor(deps: { audit: AuditLog; changes: Changes }) {
    super();
    this.#deps = deps;
  }

  /** Oldest first. */
  list(): Approval[] {
    return [...this.#open.values()].map(({ card }) => card);
  }

  checkRoomFor(agent: string): void {
    if (this.list().filter((card) => card.agent === agent).length < LIMITS.pendingApprovalsPerAgent) return;
    throw new Failure(
      'too_many_approvals',
      `${LIMITS.pendingApprovalsPerAgent} of your requests already wait for the person. Wait for them, or cancel some.`,
    );
  }

  /** `restored` is a card from before a restart, whose asking is on record already. */
  show(open: OpenCard, restored = false): void {
    this.#open.set(open.card.id, open);
    if (!restored) this.#deps.audit.record(eventOf(open, 'asked'));
    this.#changed();
  }

  /** Shows a card for as long as its caller waits. */
  async ask(card: Approval, signal: AbortSignal, ticket?: string): Promise<Answer> {
    signal.throwIfAborted();
    this.checkRoomFor(card.agent);
    return new Promise((resolve, reject) => {
      this.show({ card, ticket, onAnswer: resolve });
      signal.addEventListener('abort', () => {
        this.withdraw(card.id);
        reject(signal.reason as Error);
      });
    });
  }

  withdraw(id: string): void {
    if (this.#open.delete(id)) this.#changed();
  }

  withdrawFor(ticket: string): void {
    for (const open of this.#open.values()) if (open.ticket === ticket) this.withdraw(open.card.id);
  }

  decide(decision: Decision, from: string): void {
    this.sweep();
    const open = this.#open.get(decision.id);
    if (!open) throw new Failure('no_such_approval', 'That request has expired, or was already answered.');
    if (decision.remember && !open.card.remember.includes(decision.remember)) {
      throw new Failure(
        'cannot_remember',
        'This kind of action cannot be allowed for that long. Approve it once instead.',
      );
    }
    // An answer to a question may be a one-time code, so only a denial's message goes on record.
    const detail = { from, remember: decision.remember, message: decision.approve ? undefined : decision.message };
    this.#deps.audit.record(eventOf(open, decision.approve ? 'approved' : 'denied', detail));
    this.withdraw(decision.id);
    open.onAnswer(decision);
  }

  denyAll(from: string): void {
    this.sweep();
    for (const id of this.#open.keys()) this.decide({ id, approve: false }, from);
  }

  sweep(): void {
    for (const open of this.#open.values()) {
      if (open.card.expiresAt > Date.now()) continue;
      this.#deps.audit.record(eventOf(open, 'expired'));
      this.withdraw(open.card.id);
      open.onAnswer(undefined);
    }
  }

  #changed(): void {
    this.#deps.changes.announce('approvals');
    this.emit('change');
  }
}

function eventOf({ card, ticket }: OpenCard, outcome: string, detail?: object): AuditEvent {
  const { agent, device, tab, site, action, category, reason, files } = card;
  const target = card.pageWords?.target;
  const summary = target ? `${action}: "${target}"` : action;
  const about = { category, reason, files: files.length > 0 ? files : undefined, ...detail };
  return { kind: 'approval', outcome, summary, ticket, agent, device, tab, site, detail: about };
}
