import { toastError } from '../../renderer/ui/index.ts';

/** Android has no windows to focus. */
export function showTab(tabId: number): void {
  chrome.tabs
    .update(tabId, { active: true })
    .then((tab) => tab && chrome.windows?.update(tab.windowId, { focused: true }))
    .catch(toastError);
}
