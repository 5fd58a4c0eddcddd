// Asking the browser for a tab costs as much as a trip to its page. Whatever changes a loaded tab raises one of these
// events, so the last answer holds until then.
const tabs = new Map<number, chrome.tabs.Tab>();
let changes = 0;

export async function getTab(id: number): Promise<chrome.tabs.Tab> {
  const known = tabs.get(id);
  if (known) return known;
  const before = changes;
  const tab = await chrome.tabs.get(id);
  if (changes === before && tab.status === 'complete') tabs.set(id, tab);
  return tab;
}

function forget(id?: number): void {
  changes += 1;
  if (id === undefined) tabs.clear();
  else tabs.delete(id);
}

const { onUpdated, onCreated, onActivated, onMoved, onAttached, onDetached, onRemoved, onReplaced } = chrome.tabs;
onUpdated.addListener((id) => forget(id));
chrome.webNavigation.onBeforeNavigate.addListener(({ tabId }) => forget(tabId));
for (const event of [onCreated, onActivated, onMoved, onAttached, onDetached, onRemoved, onReplaced])
  event?.addListener(() => forget());
