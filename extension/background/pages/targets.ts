import { Failure } from '../../../shared/failure.ts';
import { refIn } from '../../../shared/page/core.ts';
import type { Job } from '../job.ts';
import { callCore, hasCode } from './call.ts';
import { seenFrames, frameNumbered, pageOf, type Frame } from './frames.ts';

async function onlyFrameWith(job: Job, top: Frame, target: string): Promise<Frame | undefined> {
  const inner = (await seenFrames(job, top)).slice(1);
  const results = await Promise.allSettled(inner.map((frame) => callCore(job, frame, 'checkTarget', { target })));
  for (const result of results) {
    if (result.status === 'rejected' && hasCode(result.reason, 'ambiguous_target')) throw result.reason;
  }
  const found = results.flatMap((result, index) =>
    result.status === 'fulfilled' ? [{ frame: inner[index], line: result.value }] : [],
  );
  if (found.length <= 1) return found[0]?.frame;
  const lines = found.slice(0, 8).map(({ line }) => `\n${line}`);
  throw new Failure('ambiguous_target', `The target matches in ${found.length} frames. Use one ref:${lines.join('')}`);
}

/**
 * Runs `run` in the frame that holds a target. A ref names its frame. Anything else is tried at the top, and looked
 * for in the other frames when `run` throws `target_not_found`.
 */
export async function onTarget<Result>(
  job: Job,
  target: string,
  run: (frame: Frame) => Promise<Result>,
): Promise<Result> {
  const top = await pageOf(job);
  const ref = refIn(target);
  if (ref) {
    const frame = await frameNumbered(job, top, ref.frame);
    if (!frame) throw new Failure('stale_ref', `Frame f${ref.frame} is no longer on this page. Take a new snapshot.`);
    return run(frame);
  }
  try {
    return await run(top);
  } catch (error) {
    const frame = hasCode(error, 'target_not_found') ? await onlyFrameWith(job, top, target) : undefined;
    if (!frame) throw error;
    return run(frame);
  }
}

export function frameOf(job: Job, target: string): Promise<Frame> {
  return onTarget(job, target, async (frame) => {
    if (!refIn(target)) await callCore(job, frame, 'checkTarget', { target });
    return frame;
  });
}
