import type { FailureData } from '../failure.ts';
import type { Progress } from '../protocol/frames.ts';
import type { CommandName } from './catalogue.ts';
import type { Effect } from './results.ts';
import type { Tier } from './session.ts';

interface About {
  /** The handle of the tab that it concerns. */
  tab?: string;
  /** Sentences of ours, such as that this repeats an earlier answer. */
  notes?: string[];
}

export interface Done<Output = unknown> extends About {
  status: 'done';
  tool: CommandName;
  output: Output;
  /** Effects of earlier actions on this tab that came after their results. */
  late?: Effect[];
}

export interface Failed extends About, FailureData {
  status: 'failed';
}

export interface Pending extends About {
  status: 'pending';
  ticket: string;
  state: 'queued' | 'needs_approval' | 'running';
  /** Why it needs approval. */
  reason?: string;
  position?: number;
  progress?: Progress;
  /** Set while its device is not live. */
  offline?: { device: string; tier: Tier; lastSeenAt: number; backInMs?: number };
  expiresAt: number;
}

/** What one call comes to. */
export type Outcome<Output = unknown> = Done<Output> | Failed | Pending;

export interface BatchStep {
  /** Where the step ended, so that a later change of policy withholds it. */
  url?: string;
  outcome: Outcome;
}
