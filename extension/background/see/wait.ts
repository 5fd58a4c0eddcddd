import type { PageText } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { refIn } from '../../../shared/page/core.ts';
import { costOf } from '../../../shared/page/cost.ts';
import { BUDGETS, type Condition } from '../../../shared/page/see.ts';
import type { Job } from '../job.ts';
import { hasCode, type Caller } from '../pages/call.ts';
import { seenFrames, currentFrame, pageOf, type Frame } from '../pages/frames.ts';
import { callSee } from './call.ts';
import { firstView } from './view.ts';

/** Styles, field values and new frames change without a mutation that we hear. */
const POLL_MS = 250;
/** The page rests this many times as long as a check took. */
const REST = 2;
const PASSING = ['page_changed', 'blank_page'];

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function withSignal(job: Job, signal: AbortSignal): Caller {
  return { allows: (url) => job.allows(url), signal };
}

/** The lines that meet the condition, or undefined while it is unmet. */
async function evidence(job: Job, frames: Frame[], watch: string, condition: Condition): Promise<string[] | undefined> {
  const ref = condition.target === undefined ? undefined : refIn(condition.target);
  if (ref && !frames.some(({ number }) => number === ref.frame)) {
    throw new Failure('stale_ref', `Frame f${ref.frame} is no longer on this page. Take a new snapshot.`);
  }
  const found = await Promise.all(
    frames.map((frame) => {
      const target = ref && ref.frame !== frame.number ? undefined : condition.target;
      return callSee(job, frame, 'check', { ...condition, target, watch });
    }),
  );
  if (found.some(({ textGone }) => textGone !== undefined)) return undefined;
  const lines = (['text', 'target'] as const)
    .filter((part) => condition[part] !== undefined)
    .map((part) => found.find((inFrame) => inFrame[part] !== undefined)?.[part]);
  return lines.every((line) => line !== undefined) ? lines : undefined;
}

async function nextMutation(job: Job, frames: Frame[], watch: string): Promise<void> {
  const done = new AbortController();
  const caller = withSignal(job, AbortSignal.any([job.signal, done.signal]));
  const mutations = frames.map((frame) => callSee(caller, frame, 'nextMutation', { watch }).catch(() => {}));
  await Promise.race([...mutations, pause(POLL_MS)]);
  done.abort();
}

async function result(job: Job, frames: Frame[], watch: string, lines: string[]): Promise<PageText> {
  const reports = await Promise.all(frames.map((frame) => callSee(job, frame, 'endWatch', { watch, report: true })));
  const changes = reports
    .map(({ text }) => text)
    .filter(Boolean)
    .reduce((kept, next) => (!kept ? next : costOf(kept + next) > BUDGETS.changes ? kept : `${kept}\n${next}`), '');
  const unsaid = lines.filter((line) => !changes.includes(line.replace(/^[a-z]+ "" \w+(?::| \|) /, '')));
  const { url = '', title = '' } = reports[0] ?? {};
  const text = [...unsaid, changes].filter(Boolean).join('\n');
  return { url, title, text, notes: text ? [] : ['The text is not on the page.'] };
}

/** Waits with the worker's clock, since a hidden page's timers crawl and its frames never come. */
export async function waitFor(job: Job, condition: Condition, seconds: number): Promise<PageText> {
  const end = Date.now() + seconds * 1000;
  const watch = crypto.randomUUID();
  const { documentId } = await pageOf(job);
  let frames: Frame[] = [];
  try {
    for (;;) {
      const checkedAt = Date.now();
      try {
        const top = await currentFrame(job.tab.id);
        if (!job.allows(top.url)) return await firstView(job, job.tab.id);
        frames = await seenFrames(job, top);
        const lines = await evidence(job, frames, watch, condition);
        if (lines && top.documentId === documentId) return await result(job, frames, watch, lines);
        if (lines) {
          const view = await firstView(job, job.tab.id);
          return { ...view, notes: ['The tab went to a new page meanwhile.', ...(view.notes ?? [])] };
        }
      } catch (error) {
        if (!hasCode(error, ...PASSING)) throw error;
      }
      if (Date.now() >= end) {
        throw new Failure(
          'timeout',
          `It did not happen within ${seconds} s. Take a snapshot to see the page, or wait again.`,
        );
      }
      await Promise.all([pause(Math.min(REST * (Date.now() - checkedAt), 1000)), nextMutation(job, frames, watch)]);
      job.signal.throwIfAborted();
    }
  } finally {
    const caller = withSignal(job, AbortSignal.timeout(1000));
    for (const frame of frames) callSee(caller, frame, 'endWatch', { watch, report: false }).catch(() => {});
  }
}
