import { Failure } from '../../../shared/failure.ts';
import { PERSON_ACTIVE, PERSON_EDITED } from '../../../shared/page/early.ts';
import type { Job } from '../job.ts';

/** A pause between two keys or clicks is shorter than this. */
const QUIET_MS = 1500;
const PATIENCE_MS = 6000;

const activeAt = new Map<number, number>();

function editedKey(tabId: number): string {
  return `edited:${tabId}`;
}

export function personActiveSince(tabId: number, time: number): boolean {
  return (activeAt.get(tabId) ?? 0) > time;
}

/** Whether the person has typed in this tab's page at all. Only the page knows if that is still unsaved. */
export async function personHasEdited(tabId: number): Promise<boolean> {
  return editedKey(tabId) in (await chrome.storage.session.get(editedKey(tabId)));
}

/** Holds an action back while the person types or clicks in its tab. */
export async function yieldToPerson(job: Job): Promise<void> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (;;) {
    const quietAt = (activeAt.get(job.tab.id) ?? 0) + QUIET_MS;
    if (quietAt <= Date.now()) return;
    if (Date.now() > giveUpAt) {
      throw new Failure(
        'user_active',
        'The person is using this tab, so nothing was done. Try later, or open your own.',
      );
    }
    await new Promise((resolve) => setTimeout(resolve, quietAt - Date.now()));
    job.signal.throwIfAborted();
  }
}

chrome.runtime.onMessage.addListener((message, { tab }) => {
  if (tab?.id === undefined) return;
  if (message === PERSON_ACTIVE) activeAt.set(tab.id, Date.now());
  if (message === PERSON_EDITED) void chrome.storage.session.set({ [editedKey(tab.id)]: true });
});

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, transitionQualifiers }) => {
  // Going back may restore a page with the person's input in it.
  if (frameId === 0 && !transitionQualifiers.includes('forward_back'))
    void chrome.storage.session.remove(editedKey(tabId));
});

chrome.tabs.onRemoved.addListener((tabId) => {
  activeAt.delete(tabId);
  void chrome.storage.session.remove(editedKey(tabId));
});
