import type { Applied, Review } from '../../../shared/library/review.ts';
import type { LibrarySettings } from '../../../shared/library/settings.ts';
import * as Storage from '../../../shared/library/stored.ts';
import { openPages, type OpenPage } from '../../../shared/library/tabs.ts';
import { NO_LIBRARY, type Library } from '../../../shared/library/tree.ts';

export const lasting = new Storage.Stored<Storage.Lasting>(chrome.storage.local);
export const passing = new Storage.Stored<Storage.Passing>(chrome.storage.session);

/** All that the panel shows. It only reads, and leaves every change to the worker. */
export interface World {
  pages: OpenPage[];
  library: Library;
  settings: LibrarySettings;
  /** The hub's denylist, as last heard. */
  denied: string[];
  conversation: Storage.Conversation;
  review?: Review;
  applied?: Applied;
  justClosed: Storage.JustClosed[];
  snapshots: Storage.SnapshotEntry[];
}

/** A change is read once its events have gathered. A storm of them is read with a rest in between. */
const GATHER_MS = 15;
const REST_MS = 200;
export const FALLBACK_MS = 30_000;

const READERS = {
  async tabs() {
    const [{ allWindows, localFiles }, tabs, groups] = await Promise.all([
      Storage.settingsIn(lasting),
      chrome.tabs.query({}),
      chrome.tabGroups?.query({}),
    ]);
    const windowId = allWindows ? undefined : (await chrome.windows.getCurrent()).id;
    return { pages: openPages(tabs, groups ?? [], { localFiles, windowId }) };
  },
  library: async () => ({ library: (await lasting.read('contents')) ?? NO_LIBRARY }),
  async rules() {
    const [settings, { rules }] = await Promise.all([
      Storage.settingsIn(lasting),
      chrome.storage.local.get<{ rules?: { denied: string[] } }>('rules'),
    ]);
    return { settings, denied: rules?.denied ?? [] };
  },
  async session() {
    const [conversation = Storage.NEW_CONVERSATION, review, applied, justClosed = [], snapshots = []] =
      await Promise.all([
        passing.read('conversation'),
        passing.read('review'),
        passing.read('applied'),
        passing.read('justClosed'),
        lasting.read('snapshots'),
      ]);
    return { conversation, review, applied, justClosed, snapshots };
  },
} satisfies Record<string, () => Promise<Partial<World>>>;

type Part = keyof typeof READERS;
const PARTS = Object.keys(READERS) as Part[];
const AFFECTED: Record<string, Part[]> = {
  rules: ['rules'],
  'library.settings': ['rules', 'tabs'],
  'library.contents': ['library'],
  ...Object.fromEntries(
    ['conversation', 'review', 'applied', 'justClosed', 'snapshots'].map((name) => [
      Storage.STORED_PREFIX + name,
      ['session'],
    ]),
  ),
};

let world: World | undefined;
let shown: World | undefined;
let holds = 0;
let timer: number | undefined;
let reading: Promise<unknown> = Promise.resolve();
const stale = new Set<Part>();
const listeners = new Set<() => void>();

function publish(): void {
  if (holds > 0) return;
  shown = world;
  for (const listener of listeners) listener();
}

/** Reads one after another, so that an older answer never replaces a newer one. */
export function readWorld(parts = PARTS): Promise<World> {
  const read = reading.then(async () => {
    const pieces = await Promise.all(parts.map((part) => READERS[part]()));
    world = Object.assign({}, world, ...pieces) as World;
    publish();
    return world;
  });
  reading = read.catch(() => undefined);
  return read;
}

function markStale(parts: Part[], waitMs = GATHER_MS): void {
  for (const part of parts) stale.add(part);
  if (stale.size === 0 || timer !== undefined) return;
  timer = window.setTimeout(() => {
    const wanted = [...stale];
    stale.clear();
    void readWorld(wanted).finally(() => {
      timer = undefined;
      markStale([], REST_MS);
    });
  }, waitMs);
}

export function followBrowser(): void {
  const { tabs, tabGroups, storage } = chrome;
  for (const event of [
    tabs.onCreated,
    tabs.onRemoved,
    tabs.onReplaced,
    tabs.onAttached,
    tabs.onMoved,
    tabGroups?.onUpdated,
  ]) {
    event?.addListener(() => markStale(['tabs']));
  }
  tabs.onUpdated.addListener((_id, change) => {
    if (['url', 'title', 'pinned', 'groupId'].some((field) => field in change)) markStale(['tabs']);
  });
  storage.onChanged.addListener((changes) => markStale(Object.keys(changes).flatMap((key) => AFFECTED[key] ?? [])));
  setInterval(() => markStale(PARTS), FALLBACK_MS);
  void readWorld();
}

/** Keeps the lists still, as during a drag, until the function that it returns is called. */
export function holdStill(): () => void {
  holds++;
  return () => {
    holds--;
    publish();
  };
}

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function shownWorld(): World | undefined {
  return shown;
}
