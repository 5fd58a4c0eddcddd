import type { CaptureOps } from '../../../shared/page/capture.ts';
import { pageCaller, type Caller } from '../pages/call.ts';

export const callCapture = pageCaller<CaptureOps>();

/** Stands in for a job in a call that puts things back, which must go out after a cancellation too. */
export const TIDYING: Caller = { allows: () => true, signal: new AbortController().signal };
