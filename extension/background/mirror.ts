import { parsePairingUrl } from '../../shared/protocol/handshake.ts';
import type { TabsFrame, TabState } from '../../shared/protocol/frames.ts';
import { ownTitle } from '../../shared/privacy/titles.ts';
import { send } from './link/channel.ts';

/** Closing or moving one tab shifts many, and a burst of such events needs only one look. */
const RESYNC_MS = 50;

/** What the hub has been told, so that only differences travel. */
const told = new Map<number, string>();
/** By a tab's id, those that it has had. The hub may have been away when they changed. */
const formerIds = new Map<number, number[]>();
let groupTitles = new Map<number, string>();
let focusedWindowId: number | undefined;
let resyncTimer: number | undefined;

export function addressOf(tab: chrome.tabs.Tab): string {
  return tab.url || tab.pendingUrl || 'about:blank';
}

export function isAsleep(tab: chrome.tabs.Tab): boolean {
  return tab.discarded || tab.frozen || tab.status === 'unloaded';
}

function stateOf(tab: chrome.tabs.Tab, id: number): TabState {
  const url = addressOf(tab);
  const isPairing = parsePairingUrl(url) !== undefined;
  return {
    id,
    windowId: tab.windowId,
    index: tab.index,
    url: (isPairing ? url.replace(/#.*/, '') : url).slice(0, 4000),
    title: isPairing ? 'Pair with Pillion' : ownTitle(tab.title ?? '', url).slice(0, 1000),
    active: tab.active,
    pinned: tab.pinned,
    asleep: isAsleep(tab),
    group: groupTitles.get(tab.groupId)?.slice(0, 300),
    openerId: tab.openerTabId,
    lastAccessedAt: tab.lastAccessed === undefined ? undefined : Math.round(tab.lastAccessed),
  };
}

export function hubKnows(tabId: number, url: string): boolean {
  return (JSON.parse(told.get(tabId) ?? '{}') as Partial<TabState>).url === url;
}

/** Private windows stay private, even where the person lets the extension run in them. */
export function tell(tabs: chrome.tabs.Tab[], rest: Partial<TabsFrame> = {}): void {
  const changed = tabs.flatMap((tab) => {
    if (tab.id === undefined || tab.incognito) return [];
    const state = stateOf(tab, tab.id);
    const text = JSON.stringify(state);
    if (told.get(tab.id) === text) return [];
    told.set(tab.id, text);
    return [state];
  });
  for (const id of rest.removed ?? []) told.delete(id);
  if (changed.length === 0 && Object.keys(rest).length === 0) return;
  send({ type: 'tabs', complete: false, tabs: changed, removed: [], replaced: [], focusedWindowId, ...rest });
}

/** `complete` tells the hub everything afresh, as a new connection needs. */
export async function syncTabs(complete = false): Promise<void> {
  const [groups, window] = await Promise.all([
    Promise.try(() => chrome.tabGroups.query({})).catch(() => []),
    Promise.try(() => chrome.windows.getLastFocused()).catch(() => undefined),
  ]);
  // Asked last and told at once, so that no event can come between the two.
  const tabs = await chrome.tabs.query({});
  groupTitles = new Map(groups.map(({ id, title }) => [id, title ?? '']));
  focusedWindowId = window?.id ?? tabs.find(({ active }) => active)?.windowId;
  if (complete) told.clear();
  const present = new Set(tabs.map(({ id }) => id));
  const replaced = complete
    ? [...formerIds].flatMap(([id, olds]) => olds.map((old): [number, number] => [old, id]))
    : [];
  tell(tabs, { complete, replaced, removed: [...told.keys()].filter((id) => !present.has(id)) });
}

function resyncSoon(): void {
  resyncTimer ??= setTimeout(() => {
    resyncTimer = undefined;
    void syncTabs();
  }, RESYNC_MS);
}

export function mirrorTabs(): void {
  chrome.tabs.onCreated.addListener((tab) => {
    tell([tab]);
    resyncSoon();
  });
  chrome.tabs.onUpdated.addListener((_id, _change, tab) => tell([tab]));
  chrome.tabs.onRemoved.addListener((id) => {
    formerIds.delete(id);
    tell([], { removed: [id] });
    resyncSoon();
  });
  chrome.tabs.onReplaced.addListener((newId, oldId) => {
    told.delete(oldId);
    told.delete(newId);
    formerIds.set(newId, [...(formerIds.get(oldId) ?? []), oldId].slice(-3));
    formerIds.delete(oldId);
    tell([], { replaced: [[oldId, newId]] });
    resyncSoon();
  });
  const { onActivated, onMoved, onAttached } = chrome.tabs;
  // Android has neither groups nor, in some versions, windows.
  for (const event of [onActivated, onMoved, onAttached, chrome.windows?.onFocusChanged, chrome.tabGroups?.onUpdated])
    event?.addListener(resyncSoon);
}
