import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { TabsFrame, TabState } from '../../../shared/protocol/frames.ts';
import type { Store } from '../store/store.ts';

/** Titles flicker. Only a new or closed tab needs a commit of its own. */
const LAZY_SAVE_MS = 2000;

export interface MirroredTab {
  /** The number in its handle. */
  number: number;
  state: TabState;
}

/** The hub's copy of one device's tabs. It outlives the connection and the hub, and numbers each tab for life. */
export class Mirror {
  focusedWindowId: number | undefined;
  readonly #store: Store;
  readonly #deviceId: string;
  readonly #byNumber = new Map<number, MirroredTab>();
  readonly #byBrowserId = new Map<number, MirroredTab>();
  readonly #unsaved = new Set<number>();
  #ordered: MirroredTab[] | undefined;
  #saveTimer: NodeJS.Timeout | undefined;
  #session = '';
  #lastNumber: number;

  constructor(store: Store, deviceId: string) {
    this.#store = store;
    this.#deviceId = deviceId;
    this.#lastNumber = lastTabNumber(store, deviceId);
    type Row = { number: number; session: string; state: string };
    for (const row of store.all<Row>('SELECT * FROM tabs WHERE device_id = ?', deviceId)) {
      this.#session = row.session;
      this.#add({ number: row.number, state: JSON.parse(row.state) as TabState });
    }
  }

  get lastNumber(): number {
    return this.#lastNumber;
  }

  /** In window and tab order. */
  list(): MirroredTab[] {
    return (this.#ordered ??= [...this.#byNumber.values()].sort(
      (a, b) => a.state.windowId - b.state.windowId || a.state.index - b.state.index,
    ));
  }

  numbered(number: number): MirroredTab | undefined {
    return this.#byNumber.get(number);
  }

  withBrowserId(id: number): MirroredTab | undefined {
    return this.#byBrowserId.get(id);
  }

  isViewing({ state }: MirroredTab): boolean {
    return state.active && state.windowId === this.focusedWindowId;
  }

  /** A restarted browser reuses its tab ids, so every old handle ends with the old session. */
  enterSession(session: string): void {
    if (session === this.#session) return;
    for (const tab of this.list()) this.#remove(tab);
    this.#session = session;
    this.save();
  }

  /** For a device that takes over a revoked one's name: agents may still hold that one's handles, up to `number`. */
  renumberAbove(number: number): void {
    this.#lastNumber = Math.max(this.#lastNumber, number);
    for (const tab of this.list().filter((each) => each.number <= number)) {
      this.#remove(tab);
      this.#update(tab.state);
    }
    this.save();
  }

  /** Returns the tabs that are new or on another address. */
  apply(frame: TabsFrame): MirroredTab[] {
    const before = { size: this.#byNumber.size, lastNumber: this.#lastNumber };
    this.focusedWindowId = frame.focusedWindowId ?? this.focusedWindowId;
    for (const [oldId, newId] of frame.replaced) this.#replace(oldId, newId);
    const present = new Set(frame.tabs.map(({ id }) => id));
    const gone = frame.complete ? [...this.#byBrowserId.keys()].filter((id) => !present.has(id)) : frame.removed;
    for (const id of gone) this.#remove(this.#byBrowserId.get(id));
    const moved = frame.tabs.flatMap((state) => this.#update(state) ?? []);

    const renumbered = before.size !== this.#byNumber.size || before.lastNumber !== this.#lastNumber;
    if (renumbered || frame.replaced.length > 0) this.save();
    else this.#saveTimer ??= setTimeout(() => this.save(), LAZY_SAVE_MS).unref();
    return moved;
  }

  save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    const numbers = [...this.#unsaved];
    this.#unsaved.clear();
    const store = this.#store;
    void store.commitEventually(() => {
      store.run('INSERT OR REPLACE INTO counters VALUES (?, ?)', this.#deviceId, this.#lastNumber);
      for (const number of numbers) {
        const tab = this.#byNumber.get(number);
        const key = [this.#deviceId, number];
        if (tab)
          store.run(
            'INSERT OR REPLACE INTO tabs VALUES (?, ?, ?, ?)',
            ...key,
            this.#session,
            JSON.stringify(tab.state),
          );
        else store.run('DELETE FROM tabs WHERE device_id = ? AND number = ?', ...key);
      }
    });
  }

  #update(state: TabState): MirroredTab | undefined {
    let tab = this.#byBrowserId.get(state.id);
    const moved = tab?.state.url !== state.url;
    if (tab) {
      if (tab.state.index !== state.index || tab.state.windowId !== state.windowId) this.#ordered = undefined;
      tab.state = state;
    } else {
      if (this.#byNumber.size >= LIMITS.tabsPerDevice) {
        throw new Failure('too_many_tabs', `A device may report ${LIMITS.tabsPerDevice} tabs. Close some.`);
      }
      this.#add((tab = { number: ++this.#lastNumber, state }));
    }
    this.#unsaved.add(tab.number);
    return moved ? tab : undefined;
  }

  #replace(oldId: number, newId: number): void {
    const tab = this.#byBrowserId.get(oldId);
    if (!tab) return;
    this.#remove(this.#byBrowserId.get(newId));
    this.#remove(tab);
    this.#add({ number: tab.number, state: { ...tab.state, id: newId } });
  }

  #add(tab: MirroredTab): void {
    this.#byNumber.set(tab.number, tab);
    this.#byBrowserId.set(tab.state.id, tab);
    this.#ordered = undefined;
  }

  #remove(tab: MirroredTab | undefined): void {
    if (!tab) return;
    this.#byNumber.delete(tab.number);
    this.#byBrowserId.delete(tab.state.id);
    this.#unsaved.add(tab.number);
    this.#ordered = undefined;
  }
}

function lastTabNumber(store: Store, deviceId: string): number {
  return store.get<{ value: number }>('SELECT value FROM counters WHERE name = ?', deviceId)?.value ?? 0;
}
