/** What keeps a tab's refs unique. It outlives the worker. */
export interface TabNumbers {
  nextRef: number;
  nextFrame: number;
  /** Frame numbers by document id. A frame that navigates gets a new one. */
  frames: Record<string, number>;
}

const tabs = new Map<number, Promise<TabNumbers>>();
const keyOf = (tabId: number): string => `refs:${tabId}`;

export function numbersOf(tabId: number): Promise<TabNumbers> {
  let numbers = tabs.get(tabId);
  if (!numbers) {
    numbers = chrome.storage.session
      .get(keyOf(tabId))
      .then((stored) => (stored[keyOf(tabId)] as TabNumbers | undefined) ?? { nextRef: 1, nextFrame: 1, frames: {} });
    tabs.set(tabId, numbers);
  }
  return numbers;
}

export function saveNumbers(tabId: number, numbers: TabNumbers): void {
  void chrome.storage.session.set({ [keyOf(tabId)]: numbers });
}

function forget(tabId: number): void {
  tabs.delete(tabId);
  void chrome.storage.session.remove(keyOf(tabId));
}

chrome.tabs.onRemoved.addListener(forget);

// A discarded tab may come back under another id, with the same handle.
chrome.tabs.onReplaced.addListener((tabId, oldId) => {
  const numbers = numbersOf(oldId);
  tabs.set(tabId, numbers);
  void numbers.then((kept) => {
    saveNumbers(tabId, kept);
    forget(oldId);
  });
});
