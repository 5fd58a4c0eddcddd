import type { CommandName } from '../../../shared/commands/catalogue.ts';
import type { Approval } from '../../../shared/consent/approval.ts';
import type { Gate } from '../../../shared/consent/categories.ts';
import type { FailureData } from '../../../shared/failure.ts';
import type { Permit, Progress, Question } from '../../../shared/protocol/frames.ts';
import type { Upload } from '../files/uploads.ts';
import type { Carried } from '../policy/carry.ts';

/** A question that needs a person, or a grant. */
export interface Gated extends Question {
  gate: Gate;
  /** Whether the hub raised it from the command itself, or a device from what it found. */
  raisedBy: 'hub' | 'device';
}

export type TicketResult = { output: unknown } | { failure: FailureData } | { sameAs: string };

/** One command from its arrival until its result is no longer needed. All of it is stored, sealed. */
export interface TicketRecord {
  id: string;
  agentId: string;
  session: string;
  name: CommandName;
  /** Emptied when the ticket ends: it may hold a typed password. */
  input: Record<string, unknown>;
  action: string;
  fingerprint: string;
  idempotencyKey?: string;
  /** The hub command that dispatched it. */
  parent?: string;
  parentFingerprint?: string;
  deviceId?: string;
  tabNumber?: number;
  site?: string;
  /** The tool that the agent called, where this is an internal command that stands for it. */
  tool?: CommandName;
  /** The page that an action is meant for, and whether it has waited for an absent device. */
  meantFor?: string;
  waited?: boolean;
  /** The address against which typed text passed the carry-out gate. */
  judgedOn?: string;
  /** A hub command whose handler has started. */
  begun?: boolean;
  uploads: Upload[];
  carried: Carried[];
  /** `sent` is on a device, and `running` on the hub. */
  state: 'queued' | 'needs_approval' | 'sent' | 'running' | 'ended';
  attempt: number;
  /** Of the latest attempt. */
  permit?: Permit;
  cleared: string[];
  /** What a person has approved so far. A second question of the same kind means that the page changed. */
  approved: string[];
  approvedFacts?: string[];
  asking?: { card: Approval; gated: Gated[] };
  /** Why it must not start again. It was sent already, so only the device can say how it ended. */
  withdrawn?: FailureData;
  createdAt: number;
  expiresAt: number;
  /** An agent holds its id, so its result must keep. */
  issued: boolean;
  /** The agent has been told that it is queued. That was an answer, so the same call again is a second action. */
  toldQueued?: boolean;
  /** It has touched the page, itself or by one of its steps, whatever its end. */
  landed?: boolean;
  delivered: boolean;
  result?: TicketResult;
}

export class Ticket {
  readonly record: TicketRecord;
  /** Its result may be handed out. */
  settled: boolean;
  endIsStored: boolean;
  stored = false;
  /** The write that marks it delivered is what drops it from memory. */
  awaitsWrite = false;
  saves = 0;
  progress: Progress | undefined;
  /** A card that a running hub command has put up itself. */
  waitsOn: Approval | undefined;
  readonly waiters = new Set<() => void>();

  constructor(record: TicketRecord) {
    this.record = record;
    this.settled = this.endIsStored = record.state === 'ended';
  }

  get id(): string {
    return this.record.id;
  }

  get card(): Approval | undefined {
    return this.record.asking?.card ?? this.waitsOn;
  }

  wake(): void {
    for (const waiter of this.waiters) waiter();
  }
}
