import { Failure } from '../../../shared/failure.ts';
import type { CoreOps, InputOfOp, OutputOfOp } from '../../../shared/page/core.ts';
import type { Job } from '../job.ts';
import { request, type Frame } from './link.ts';

/** All that a call needs of a job. */
export type Caller = Pick<Job, 'allows' | 'signal'>;

type PageCall<Ops> = <Name extends keyof Ops & string>(
  job: Caller,
  frame: Frame,
  name: Name,
  input: InputOfOp<Ops[Name]>,
) => Promise<OutputOfOp<Ops[Name]>>;

export function notAllowed(): Failure {
  return new Failure('not_allowed', 'This page is closed to agents. Use another tab, or ask the person.');
}

/** A typed way to call one table of the page script's operations. A frame that policy refuses gets no script. */
export function pageCaller<Ops>(): PageCall<Ops> {
  return async (job, frame, name, input) => {
    if (!job.allows(frame.url)) throw notAllowed();
    return (await request(frame, name, input, job.signal)) as never;
  };
}

export const callCore = pageCaller<CoreOps>();

export { hasCode } from '../../../shared/failure.ts';
