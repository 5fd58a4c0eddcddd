import type { ClosedTab } from '../../../shared/library/panel.ts';
import { stillOffered } from '../../../shared/library/retention.ts';
import { bookmarksIn, isFileable, urlKey } from '../../../shared/library/tree.ts';
import { addressOf } from '../mirror.ts';
import { savedLibrary } from './root.ts';
import { inTurn, passing } from './storage.ts';

/** "Close other tabs" and the like close their tabs faster than any hand. */
const BURST_MS = 200;
const SAVE_MS = 1000;

/** A tab that has closed can no longer be asked for its address. */
const addresses = new Map<number, string>();
let burst: number[] = [];
let burstTimer: number | undefined;
let saveTimer: number | undefined;

export async function closeTabs(wanted: { id: number; key: string }[], isBulk: boolean): Promise<ClosedTab[]> {
  const keys = new Map(wanted.map(({ id, key }) => [id, key]));
  const all = await chrome.tabs.query({});
  const isClosing = (tab: chrome.tabs.Tab): boolean => keys.get(tab.id ?? -1) === urlKey(addressOf(tab));
  for (const [windowId, tabs] of Map.groupBy(all, (tab) => tab.windowId)) {
    if (tabs.every(isClosing)) await chrome.tabs.create({ windowId });
  }
  const closing = all.filter(isClosing);
  const ids = closing.flatMap(({ id }) => id ?? []);
  if (isBulk) for (const id of ids) addresses.delete(id);
  // Not awaited: it never settles for a page that asks "Leave site?" and is told to stay.
  if (ids.length > 0) chrome.tabs.remove(ids).catch(() => undefined);
  return closing.map((tab) => ({ url: addressOf(tab), windowId: tab.windowId, index: tab.index, pinned: tab.pinned }));
}

/** The browser blocks local files unless the person has allowed the extension to reach them. */
export async function openTabs(
  tabs: ClosedTab[],
  active = false,
): Promise<{ opened: { id: number; key: string }[]; blocked: number }> {
  const windows = new Set((await chrome.tabs.query({})).map(({ windowId }) => windowId));
  const opened = [];
  for (const { url, ...place } of tabs.filter((tab) => isFileable(tab.url))) {
    const where = windows.has(place.windowId ?? -1) ? place : {};
    const tab = await chrome.tabs.create({ ...where, url, active }).catch(() => undefined);
    if (tab?.id !== undefined) opened.push({ id: tab.id, key: urlKey(url) });
  }
  return { opened, blocked: tabs.length - opened.length };
}

export async function forgetClosed(url: string): Promise<void> {
  const closed = (await passing.read('justClosed')) ?? [];
  await passing.write(
    'justClosed',
    closed.filter((entry) => entry.url !== url),
  );
}

async function offerToRemove(key: string): Promise<void> {
  const bookmark = bookmarksIn((await savedLibrary()).tree).find(({ url }) => urlKey(url) === key);
  if (!bookmark) return;
  const entry = { url: key, title: bookmark.title, folder: bookmark.path.join('/'), at: Date.now() };
  const others = ((await passing.read('justClosed')) ?? []).filter(({ url }) => url !== key);
  await passing.write('justClosed', stillOffered([entry, ...others], entry.at));
}

function endBurst(): void {
  const keys = new Set(burst.flatMap((id) => addresses.get(id) ?? []));
  for (const id of burst) addresses.delete(id);
  burst = [];
  const [key] = keys;
  if (keys.size === 1 && key && !addresses.values().some((open) => open === key)) void inTurn(() => offerToRemove(key));
}

function remember(tab: chrome.tabs.Tab): void {
  const key = urlKey(addressOf(tab));
  if (tab.id === undefined || tab.incognito || addresses.get(tab.id) === key) return;
  addresses.set(tab.id, key);
  saveTimer ??= setTimeout(() => {
    saveTimer = undefined;
    void passing.write('tabAddresses', [...addresses]);
  }, SAVE_MS);
}

/** Notices the closing of a single sorted tab, also while the panel is shut. */
export function watchClosingTabs(): void {
  // The closing of a tab may be what woke this worker.
  const loaded = Promise.all([passing.read('tabAddresses'), chrome.tabs.query({})]).then(([saved = [], open]) => {
    const present = new Set([...open.map(({ id }) => id), ...burst]);
    for (const [id, key] of saved) if (present.has(id) && !addresses.has(id)) addresses.set(id, key);
    for (const tab of open) remember(tab);
  });
  chrome.tabs.onUpdated.addListener((_id, change, tab) => change.url !== undefined && remember(tab));
  chrome.tabs.onCreated.addListener(remember);
  chrome.tabs.onReplaced.addListener((newId, oldId) => {
    addresses.delete(oldId);
    chrome.tabs.get(newId).then(remember, () => undefined);
  });
  chrome.tabs.onRemoved.addListener((id, { isWindowClosing }) => {
    if (isWindowClosing) return void addresses.delete(id);
    burst.push(id);
    clearTimeout(burstTimer);
    burstTimer = setTimeout(() => void loaded.then(endBurst), BURST_MS);
  });
}
