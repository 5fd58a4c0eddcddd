import { EventEmitter } from 'node:events';
import { commandNamed } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { AuditEvent } from '../../../shared/console/audit.ts';
import { HOUR } from '../../../shared/duration.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import type { Progress } from '../../../shared/protocol/frames.ts';
import type { Agents } from '../agents.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Devices } from '../devices/registry.ts';
import { SiteRefusal } from '../policy/policy.ts';
import type { Sealer } from '../store/secrets.ts';
import type { Store } from '../store/store.ts';
import { Ticket, type TicketRecord, type TicketResult } from './ticket.ts';

const KEEP_DELIVERED_MS = 24 * HOUR;
const KEEP_UNDELIVERED_MS = 7 * 24 * HOUR;
/** For this long, an identical call is taken for a retry of one whose answer was lost. */
const RETRY_WINDOW_MS = 10 * 60_000;
/** After any other failure nothing has happened, so a retry may simply run. */
const WORTH_REPEATING = new Set(['outcome_unknown', 'denied']);

interface Deps {
  store: Store;
  sealer: Sealer;
  audit: AuditLog;
  changes: Changes;
  agents: Agents;
  devices: Devices;
}

export function stepKey(parent: string, step: string): string {
  return `step:${parent}:${step}`;
}

/** Every ticket. Open ones live in memory and are mirrored to SQLite; ended ones live there alone. */
export class Tickets extends EventEmitter<{ ended: [Ticket] }> {
  readonly #open = new Map<string, Ticket>();
  readonly #deps: Deps;

  constructor(deps: Deps) {
    super();
    this.#deps = deps;
    for (const ticket of this.#select('ended_at IS NULL ORDER BY rowid')) this.#open.set(ticket.id, ticket);
  }

  /** Oldest first. */
  pending(): Ticket[] {
    return [...this.#open.values()].filter(({ record }) => record.state !== 'ended');
  }

  find(id: string): Ticket | undefined {
    return this.#open.get(id) ?? this.#select('id = ?', id)[0];
  }

  withKey(agentId: string, key: string, fingerprint: string): Ticket | undefined {
    const ticket =
      this.#open.values().find(({ record }) => record.agentId === agentId && record.idempotencyKey === key) ??
      this.#select('agent_id = ? AND idempotency_key = ?', agentId, key)[0];
    if (!ticket || ticket.record.fingerprint === fingerprint) return ticket;
    throw new Failure('key_reused', 'That idempotencyKey was used for a different call. Give each action its own key.');
  }

  /** The earlier, identical action whose answer never reached the agent. */
  unanswered(fingerprint: string): Ticket | undefined {
    const isAbandoned = ({ record, waiters }: Ticket): boolean => {
      if (record.fingerprint !== fingerprint || record.delivered || record.idempotencyKey) return false;
      if (record.state === 'needs_approval') return true;
      return waiters.size === 0 && !(record.toldQueued && record.state === 'queued' && record.approved.length === 0);
    };
    const stored = (): Ticket | undefined =>
      this.#select('fingerprint = ? AND NOT delivered AND ended_at > ?', fingerprint, Date.now() - RETRY_WINDOW_MS)
        .filter(({ id }) => !this.#open.has(id))
        .find((ticket) => isAbandoned(ticket) && isWorthRepeating(ticket));
    return this.#open.values().find((ticket) => isAbandoned(ticket) && isWorthRepeating(ticket)) ?? stored();
  }

  /** A batch ends at a step that waits for approval. The same batch again would repeat the steps before it. */
  stepAwaitingApproval(fingerprint: string): Ticket | undefined {
    return this.#open.values().find(({ record }) => record.parentFingerprint === fingerprint && record.asking);
  }

  add(ticket: Ticket): void {
    this.#open.set(ticket.id, ticket);
    this.#deps.changes.announce('queue');
  }

  /** Resolves once the ticket's present state, and `event` with it, is on disk. */
  save(ticket: Ticket, event?: Partial<AuditEvent>): Promise<void> {
    this.#deps.changes.announce('queue');
    return this.#deps.store.commit(this.#writer(ticket, event));
  }

  /** A ticket that is `settled` already has nobody waiting for its commit. */
  end(ticket: Ticket, result: TicketResult, event: Partial<AuditEvent> = {}, onStored?: () => void): void {
    const { record } = ticket;
    if (record.state === 'ended') return;
    const erased = { input: {}, carried: [], cleared: [], uploads: [], asking: undefined, permit: undefined };
    Object.assign(record, erased, { state: 'ended', result });
    const failure = 'failure' in result ? result.failure : undefined;
    const write = this.#writer(ticket, {
      kind: 'result',
      outcome: failure?.code ?? 'ok',
      durationMs: Date.now() - record.createdAt,
      ...event,
    });
    const committed = (): void => {
      ticket.endIsStored = true;
      // It stays in memory until its waiters have had it, or a retry could miss it between the two.
      setImmediate(() => ticket.awaitsWrite || this.#open.delete(ticket.id));
      onStored?.();
    };
    void this.#deps.store.commitEventually(write, committed, ticket.settled).then(() => {
      ticket.settled = true;
      ticket.wake();
    });
    this.#deps.changes.announce('queue');
    this.emit('ended', ticket);
  }

  fail(ticket: Ticket, error: unknown, onStored?: () => void): void {
    const site = error instanceof SiteRefusal ? { site: error.site } : {};
    const failure = toFailureData(error);
    const { record, progress } = ticket;
    if (record.begun && record.landed && failure.code !== 'outcome_unknown') {
      const howFar = progress?.total
        ? `${progress.progress} of ${progress.total} steps, and perhaps the next,`
        : 'Part of it';
      failure.message += ` ${howFar} had run by then. Look before you repeat anything.`;
    }
    this.end(ticket, { failure }, site, onStored);
  }

  /** One of a hub command's steps is about to act. */
  noteActed(parentId: string): void {
    const parent = this.#open.get(parentId);
    if (!parent || parent.record.landed) return;
    parent.record.landed = true;
    this.save(parent).catch(() => undefined);
  }

  /** The agent has been told that nobody knows. The log can still say. */
  noteLateSuccess(ticket: Ticket): void {
    const { result } = ticket.record;
    if (!result || !('failure' in result) || result.failure.code !== 'outcome_unknown') return;
    this.#deps.audit.record({
      ...this.about(ticket),
      kind: 'effect',
      summary: `${ticket.record.action}: the device came back, and it had run`,
    });
  }

  /** The ticket that does the work: a request may have joined an identical one. */
  leaderOf(ticket: Ticket): Ticket {
    const { result } = ticket.record;
    return (result && 'sameAs' in result && this.find(result.sameAs)) || ticket;
  }

  report(ticket: Ticket, progress: Progress): void {
    ticket.progress = progress;
    ticket.wake();
    this.#deps.changes.announce('queue');
  }

  markDelivered(ticket: Ticket): void {
    if (ticket.record.delivered) return;
    ticket.record.delivered = true;
    if (!ticket.stored) return;
    // Until that write lands, memory must answer for it, or a deliberate repeat would look like a retry.
    this.#open.set(ticket.id, ticket);
    ticket.awaitsWrite = true;
    void this.#deps.store.commitEventually(this.#writer(ticket), () => this.#open.delete(ticket.id), true);
  }

  forgetSteps({ record }: Ticket): void {
    const { store } = this.#deps;
    const prefix = stepKey(record.id, '');
    const sql = 'DELETE FROM tickets WHERE agent_id = ? AND idempotency_key >= ? AND idempotency_key < ? AND delivered';
    void store.commitEventually(() => store.run(sql, record.agentId, prefix, `${prefix}\uffff`));
  }

  forgetOld(): void {
    const { store } = this.#deps;
    const sql = 'DELETE FROM tickets WHERE ended_at < ? AND (delivered OR ended_at < ?)';
    void store.commitEventually(() => store.run(sql, Date.now() - KEEP_DELIVERED_MS, Date.now() - KEEP_UNDELIVERED_MS));
  }

  /** The audit fields that name a ticket. */
  about({ record }: Ticket): Omit<AuditEvent, 'kind'> {
    const device = this.#deps.devices.find(record.deviceId);
    return {
      summary: record.action,
      ticket: record.id,
      agent: this.#deps.agents.find(record.agentId)?.name,
      device: device?.name,
      tab: record.tabNumber === undefined ? undefined : device?.handleOf(record.tabNumber),
      site: record.site,
      tool: record.name,
    };
  }

  #writer(ticket: Ticket, event?: Partial<AuditEvent>): () => void {
    const row = event && { kind: 'request' as const, ...this.about(ticket), ...event };
    const turn = ++ticket.saves;
    return () => {
      // A later save in the same commit writes the same state.
      if (turn === ticket.saves || ticket.record.state === 'ended') this.#write(ticket);
      if (row) this.#deps.audit.append(row);
    };
  }

  #write(ticket: Ticket): void {
    const { store, sealer } = this.#deps;
    const { record } = ticket;
    const ended = record.state === 'ended';
    if (!mustKeep(record)) {
      if (ticket.stored) store.run('DELETE FROM tickets WHERE id = ?', record.id);
      return;
    }
    ticket.stored = true;
    store.run(
      `INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET ended_at = coalesce(ended_at, excluded.ended_at), delivered = excluded.delivered, sealed = excluded.sealed`,
      record.id,
      record.agentId,
      record.fingerprint,
      record.idempotencyKey ?? null,
      record.createdAt,
      ended ? Date.now() : null,
      Number(record.delivered),
      sealer.seal(record),
    );
  }

  #select(where: string, ...values: unknown[]): Ticket[] {
    const { store, sealer } = this.#deps;
    return store
      .all<{ sealed: Buffer }>(`SELECT sealed FROM tickets WHERE ${where}`, ...values)
      .flatMap(({ sealed }) => {
        const record = sealer.open<TicketRecord>(sealed);
        return record ? [Object.assign(new Ticket(record), { stored: true })] : [];
      });
  }
}

/** A read that was answered on the spot leaves only its audit rows, so page text does not pile up on disk. */
function mustKeep(record: TicketRecord): boolean {
  if (record.issued || record.idempotencyKey) return true;
  const command = commandNamed(record.name);
  if (isAction(command)) return !record.delivered;
  return record.state !== 'ended' && command.runs === 'device';
}

function isWorthRepeating({ record: { result, landed } }: Ticket): boolean {
  return (
    !result ||
    landed === true ||
    'output' in result ||
    ('failure' in result && WORTH_REPEATING.has(result.failure.code))
  );
}
