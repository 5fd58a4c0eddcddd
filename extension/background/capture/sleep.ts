import { Failure } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';
import { isAsleep } from '../mirror.ts';
import { TAB_ASLEEP, wake } from '../wake.ts';

const LOAD_MS = 25_000;

async function rouse(job: Job): Promise<void> {
  job.extend(LOAD_MS);
  await wake(job.tab, AbortSignal.any([job.signal, AbortSignal.timeout(LOAD_MS)])).catch(() => {
    job.signal.throwIfAborted();
    throw new Failure('timeout', `The tab did not finish loading within ${LOAD_MS / 1000} s of waking.`);
  });
}

/** The browser calls both a crashed tab and a restored one unloaded, but only the first has ever loaded. */
const everLoaded = new Set<number | undefined>();
void chrome.tabs.query({ status: 'complete' }).then((tabs) => tabs.forEach(({ id }) => everLoaded.add(id)));
chrome.tabs.onUpdated.addListener((id, { status }) => status === 'complete' && everLoaded.add(id));
chrome.tabs.onRemoved.addListener((id) => everLoaded.delete(id));

function hasCrashed({ id, status, discarded }: Job['tab']): boolean {
  return status === 'unloaded' && !discarded && everLoaded.has(id);
}

/** Unloads a tab, unless the person is looking at it. */
export async function putToSleep(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (tab && !tab.active) await chrome.tabs.discard(tabId).catch(() => undefined);
}

/** Does `work` with the job's tab awake, and leaves the tab as it was. */
export async function whileAwake<Result>(job: Job, mayWake: boolean, work: () => Promise<Result>): Promise<Result> {
  const { tab } = job;
  if (!isAsleep(tab)) return work();
  if (hasCrashed(tab)) throw new Failure('tab_crashed', 'The tab has crashed, and its page is lost.');
  if (!mayWake) throw TAB_ASLEEP;
  try {
    await rouse(job);
    return await work();
  } finally {
    // A frozen tab still holds its page, and whatever was typed there. The browser will freeze it again.
    if (!tab.frozen) await putToSleep(tab.id);
  }
}
