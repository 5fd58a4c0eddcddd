import { Failure } from '../../shared/failure.ts';
import type { Job } from './job.ts';
import { isAsleep } from './mirror.ts';

export const TAB_ASLEEP = new Failure('tab_asleep', 'The tab is asleep. Repeat the call with wake: true to wake it.');

function becomes(tabId: number, signal: AbortSignal, isReady: (tab: chrome.tabs.Tab) => boolean): Promise<void> {
  return new Promise((resolve, reject) => {
    const check = (id: number, _change: unknown, tab: chrome.tabs.Tab): void => {
      if (id !== tabId || !isReady(tab)) return;
      chrome.tabs.onUpdated.removeListener(check);
      resolve();
    };
    chrome.tabs.onUpdated.addListener(check);
    signal.addEventListener('abort', () => {
      chrome.tabs.onUpdated.removeListener(check);
      reject(signal.reason as Error);
    });
  });
}

let turn: Promise<unknown> = Promise.resolve();

/** One tab at a time, or a second would take the first for the tab that the person had in front. */
function showForAMoment({ id, windowId }: Job['tab']): Promise<unknown> {
  turn = Promise.allSettled([turn]).then(async () => {
    const [inFront] = await chrome.tabs.query({ windowId, active: true });
    await chrome.tabs.update(id, { active: true });
    if (inFront?.id !== undefined) await chrome.tabs.update(inFront.id, { active: true });
  });
  return turn;
}

/** Only being shown thaws a frozen tab. A discarded one that is merely reloaded gets a viewport of no size. */
export async function wake(tab: Job['tab'], signal: AbortSignal): Promise<Job['tab']> {
  // Reloading it would lose whatever the person had typed there.
  if (tab.frozen && tab.active)
    throw new Failure('tab_asleep', 'The tab is frozen in a hidden window. Show it with browser_tab_activate.');
  const awake = becomes(tab.id, signal, (each) => !isAsleep(each) && each.status === 'complete');
  await Promise.all([awake, tab.active ? chrome.tabs.reload(tab.id) : showForAMoment(tab)]);
  return { ...(await chrome.tabs.get(tab.id)), id: tab.id };
}
