import type { Disclosure } from '../privacy/library-state.ts';
import type { Snapshot } from './backup.ts';
import type { LongEdit } from './edits.ts';
import type { Turn } from './outgoing.ts';
import type { Applied, Plan, Review, Verdict } from './review.ts';
import { DEFAULT_SETTINGS, type LibrarySettings } from './settings.ts';
import type { Library, Page } from './tree.ts';
import type { Change } from './undo.ts';

export interface Conversation {
  turns: Turn[];
  /** URL keys. */
  skipped: string[];
  /** The fingerprint that the person last let through. */
  approved?: string;
  sharesLibrary: boolean;
}
export const NEW_CONVERSATION: Conversation = { turns: [], skipped: [], sharesLibrary: false };

export interface SnapshotEntry {
  at: number;
  reason: string;
  bookmarks: number;
}

export interface JustClosed extends Page {
  folder: string;
  at: number;
}

/** An edit that has begun. `reviewId` names the proposal that it applies, undoes or redoes. */
export interface Journal {
  edit: LongEdit;
  before: Library;
  reviewId?: string;
}

/** In `chrome.storage.local`. */
export interface Lasting {
  /** A browser may renumber bookmarks, so the date guards against the id having become another folder's. */
  root: { id: string; dateAdded?: number };
  /** The records, with the tree as it last was. The panel shows this: asking the browser takes several times longer. */
  contents: Library;
  settings: LibrarySettings;
  journal: Journal;
  snapshots: SnapshotEntry[];
  verdicts: [ticket: string, verdict: Verdict][];
  [snapshot: `snapshot.${number}`]: Snapshot;
  /** What an agent was last shown, so that its proposal maps back exactly whatever the tabs have done since. */
  [shown: `shown.${string}`]: Disclosure & { id: string };
}

/** In `chrome.storage.session`, which lasts until the browser exits. */
export interface Passing {
  conversation: Conversation;
  /** What the model has yet to hear. */
  news: string[];
  review: Review;
  applied: Applied;
  reversal: { plan: Plan; change: Change };
  justClosed: JustClosed[];
  tabAddresses: [id: number, url: string][];
}

interface StorageArea {
  get(keys: string[]): Promise<Record<string, unknown>>;
  set(items: Record<string, unknown>): Promise<void>;
  remove(keys: string[]): Promise<void>;
}

export const STORED_PREFIX = 'library.';

/** Values are stored as JSON text, which crosses to the browser's process several times faster than objects do. */
export class Stored<Values> {
  readonly #area: StorageArea;

  constructor(area: StorageArea) {
    this.#area = area;
  }

  async read<Name extends keyof Values & string>(name: Name): Promise<Values[Name] | undefined> {
    const text = (await this.#area.get([STORED_PREFIX + name]))[STORED_PREFIX + name];
    return typeof text === 'string' ? (JSON.parse(text) as Values[Name]) : undefined;
  }

  write<Name extends keyof Values & string>(name: Name, value: Values[Name]): Promise<void> {
    return this.#area.set({ [STORED_PREFIX + name]: JSON.stringify(value) });
  }

  remove(...names: (keyof Values & string)[]): Promise<void> {
    return this.#area.remove(names.map((name) => STORED_PREFIX + name));
  }
}

export async function settingsIn(lasting: Stored<Lasting>): Promise<LibrarySettings> {
  return { ...DEFAULT_SETTINGS, ...(await lasting.read('settings')) };
}
