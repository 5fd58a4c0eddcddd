import { AGENT_GROUP } from '../../../shared/library/tabs.ts';

const FIRST_PAGE_MS = 3000;

/** By window: the tab in front now, and the one before it. */
const fronts = new Map<number, { now: number; before?: number }>();
let focus: { now?: number; before?: number } = {};
let grouping: Promise<unknown> = Promise.resolve();

void chrome.tabs.query({ active: true }).then((tabs) => {
  for (const { id, windowId } of tabs) if (id !== undefined && !fronts.has(windowId)) fronts.set(windowId, { now: id });
});
void chrome.windows?.getLastFocused().then(
  ({ id }) => (focus.now ??= id),
  () => {},
);

chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
  fronts.set(windowId, { now: tabId, before: fronts.get(windowId)?.now });
});
chrome.windows?.onRemoved.addListener((windowId) => fronts.delete(windowId));
chrome.windows?.onFocusChanged.addListener((windowId) => {
  if (windowId !== chrome.windows.WINDOW_ID_NONE && windowId !== focus.now)
    focus = { now: windowId, before: focus.now };
});

/** The browser brings a popup to the front by itself. This gives the person back what they were looking at. */
export async function switchBackFrom(tabId: number): Promise<void> {
  const { active, windowId } = await chrome.tabs.get(tabId);
  if (!active) return;
  const front = fronts.get(windowId);
  const before = front?.now === tabId ? front.before : front?.now;
  const windowBefore = focus.now === windowId ? focus.before : focus.now;
  if (before !== undefined) await chrome.tabs.update(before, { active: true });
  else if (windowBefore !== undefined) await chrome.windows.update(windowBefore, { focused: true });
}

/** Waits a little for its first page, so that it can be used at once and is judged by where it really went. */
export async function addressOfNewTab(tabId: number, asked: string): Promise<string> {
  for (const giveUpAt = Date.now() + FIRST_PAGE_MS; Date.now() < giveUpAt;) {
    const { url, pendingUrl } = await chrome.tabs.get(tabId);
    if (url && !pendingUrl && (url !== 'about:blank' || url === asked)) return url;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return asked;
}

async function group(tabId: number, title: string): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const existing = (await chrome.tabGroups.query({ windowId })).find((one) => one.title === title);
  if (existing) await chrome.tabs.group({ tabIds: tabId, groupId: existing.id });
  else {
    const groupId = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
    await chrome.tabGroups.update(groupId, { title, color: 'purple' });
  }
}

/** Shows the person which tabs an agent opened. Their own tabs stay where they put them. */
export async function joinAgentGroup(tabId: number, agent: string): Promise<void> {
  if (!agent || !chrome.tabGroups) return;
  // One at a time, or two new tabs would each make a group. A popup window has none, and a tab may have closed.
  grouping = grouping.then(() => group(tabId, AGENT_GROUP + agent)).catch(() => {});
  await grouping;
}
