import type { SeeOps } from '../../../shared/page/see.ts';
import { pageCaller } from '../pages/call.ts';

export const callSee = pageCaller<SeeOps>();
