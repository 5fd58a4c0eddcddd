import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { openDialog } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import type { Caller } from '../pages/call.ts';
import { allFrames, topFrame } from '../pages/frames.ts';
import { personHasEdited, yieldToPerson } from './person.ts';
import { callAct } from './scripts.ts';

/** Closing or reloading is the way out of a page that hangs, so it is not waited on for long. */
const ANSWER_MS = 1500;

export function impatient(job: Job): Caller {
  return { allows: (url) => job.allows(url), signal: AbortSignal.any([job.signal, AbortSignal.timeout(ANSWER_MS)]) };
}

async function askPage(job: Job, edited: boolean): Promise<{ unsaved: boolean; mayAsk: boolean }> {
  const { id, discarded, frozen } = job.tab;
  if (discarded || frozen || (await openDialog(id))) return { unsaved: edited && !discarded, mayAsk: false };
  try {
    const caller = impatient(job);
    const top = await topFrame(caller, id);
    const frames = edited ? await allFrames(caller, top) : [top];
    const answers = await Promise.all(frames.map((frame) => callAct(caller, frame, 'beforeLeaving', {})));
    return { unsaved: answers.some(({ unsaved }) => unsaved), mayAsk: answers.some(({ mayAsk }) => mayAsk) };
  } catch {
    job.signal.throwIfAborted();
    // The page cannot say, so whatever the person typed there counts.
    return { unsaved: edited, mayAsk: false };
  }
}

/**
 * Before a tab is closed or sent elsewhere: waits for the person, and asks if that would lose what they typed.
 * `mayAsk` says that the page could object with a dialog, which only the debugger can hold.
 */
export async function prepareToLeave(job: Job): Promise<{ facts: ActionFacts[]; mayAsk: boolean }> {
  await yieldToPerson(job);
  const { id, url = '', title = '' } = job.tab;
  const { unsaved, mayAsk } = await askPage(job, await personHasEdited(id));
  const control = { role: 'tab', name: title.slice(0, 300) };
  const facts: ActionFacts[] = unsaved ? [{ gesture: 'close', url: url.slice(0, 4000), control, unsaved }] : [];
  await job.clear(facts);
  return { facts, mayAsk };
}
