import type { Progress } from '../../../shared/protocol/frames.ts';
import type { Holder } from '../policy/tab-use.ts';

/** Whoever makes one call. */
export interface Caller extends Holder {
  /** Aborts when nobody listens for the answer any more. The command itself goes on. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Runs `mark` once the answer has really left. Without it, returning counts as delivery. */
  onDelivered?(mark: () => void): void;
}

export interface Patience {
  /** When to answer with a ticket at the latest. */
  until: number;
  /** Wait on while the device is away. */
  throughAbsence?: boolean;
  /** Wait on for as long as a person takes. */
  throughApproval?: boolean;
}

export function onceDelivered(caller: Caller, mark: () => void): void {
  if (caller.signal?.aborted) return;
  if (caller.onDelivered) caller.onDelivered(mark);
  else mark();
}
