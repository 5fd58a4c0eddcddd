import { Failure } from '../../shared/failure.ts';
import type { Job } from './job.ts';
import { isAsleep } from './mirror.ts';

export const TAB_ASLEEP = new Failure('tab_asleep', 'The tab is asleep. Repeat the call with wake: true to wake it.');

function becomes(tabId: number, signal: AbortSignal, isReady: (tab: chrome.tabs.Tab) => boolean): Promise<Job['tab']> {
  return new Promise((resolve, reject) => {
    const check = (id: number, _change: unknown, tab: chrome.tabs.Tab): void => {
      if (id !== tabId || !isReady(tab)) return;
      chrome.tabs.onUpdated.removeListener(check);
      resolve({ ...tab, id });
    };
    chrome.tabs.onUpdated.addListener(check);
    signal.addEventListener('abort', () => {
      chrome.tabs.onUpdated.removeListener(check);
      reject(signal.reason as Error);
    });
  });
}

/** A discarded tab has lost its page and is loaded again. A frozen one keeps its page, and thaws only by being shown. */
export async function wake(tab: Job['tab'], signal: AbortSignal): Promise<Job['tab']> {
  const awake = becomes(tab.id, signal, (each) => !isAsleep(each) && each.status === 'complete');
  if (!tab.frozen) {
    await chrome.tabs.reload(tab.id);
    return awake;
  }
  const [shown] = await chrome.tabs.query({ windowId: tab.windowId, active: true });
  await chrome.tabs.update(tab.id, { active: true });
  try {
    return { ...(await awake), active: shown?.id === tab.id };
  } finally {
    if (shown?.id !== undefined) await chrome.tabs.update(shown.id, { active: true });
  }
}
