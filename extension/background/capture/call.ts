import type { CaptureOps } from '../../../shared/page/capture.ts';
import { pageCaller } from '../pages/call.ts';

export const callCapture = pageCaller<CaptureOps>();
