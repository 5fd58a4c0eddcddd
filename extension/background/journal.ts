import type { CommandFrame, DeviceFrame, DeviceResult } from '../../shared/protocol/frames.ts';

const PREFIX = 'journal:';
/** An entry outlives its permit by this much, so that no step of the clock can let a copy of the command run. */
const KEEP_PAST_PERMIT_MS = 5 * 60_000;

const WORKER_LOST: DeviceResult = {
  status: 'failed',
  failure: {
    code: 'outcome_unknown',
    message:
      'The browser or its extension restarted during this action, so it may or may not have run. Look at the page before you repeat it.',
  },
};

interface Entry {
  id: string;
  attempt: number;
  keepUntil: number;
  /** Absent while it runs, and again once the hub has it. */
  result?: DeviceResult;
  acknowledged?: true;
  cancelled?: true;
}

/** The part of `chrome.storage.local` that the journal needs. */
export interface JournalStorage {
  getKeys(): Promise<string[]>;
  get(keys: string[]): Promise<Record<string, unknown>>;
  set(items: Record<string, unknown>): Promise<void>;
  remove(keys: string[]): Promise<void>;
}

export interface JournalDeps {
  storage: JournalStorage;
  send(frame: DeviceFrame): void;
  /** Never rejects. */
  run(frame: CommandFrame): Promise<DeviceResult>;
  /** Only actions are stored. A read that is lost may simply run again. */
  isAction(frame: CommandFrame): boolean;
  toLocalTime(hubTime: number): number;
  soon(work: () => void): void;
}

/** Runs each attempt of a command at most once, and keeps its result until the hub has acknowledged it. */
export class Journal {
  readonly #deps: JournalDeps;
  readonly #entries = new Map<string, Entry>();
  readonly #stored = new Set<string>();
  readonly #outdated = new Set<string>();
  readonly #loaded: Promise<void>;

  constructor(deps: JournalDeps) {
    this.#deps = deps;
    this.#loaded = this.#load();
  }

  async receive(frame: CommandFrame): Promise<void> {
    await this.#loaded;
    const { id, attempt, recall, permit } = frame;
    const key = keyOf(id, attempt);
    const known = this.#entries.get(key);
    if (known) return this.#report(known);

    const expiresAt = this.#deps.toLocalTime(permit.expiresAt);
    const entry: Entry = { id, attempt, keepUntil: Math.max(expiresAt, Date.now()) + KEEP_PAST_PERMIT_MS };
    this.#entries.set(key, entry);
    const mayStart = !recall && Date.now() < expiresAt;
    try {
      // The hub acts on `not_started` too, so that answer must last as well: a delayed copy may still be on its way.
      if (this.#deps.isAction(frame))
        await this.#store(key, mayStart ? entry : { ...entry, result: { status: 'not_started' } });
    } catch {
      const message =
        "The browser's storage is full, so the action could not be recorded and did not run. Free some disk space there.";
      entry.result = { status: 'failed', failure: { code: 'disk_full', message } };
    }
    entry.result ??= mayStart && !entry.cancelled ? await this.#deps.run(frame) : { status: 'not_started' };
    this.#report(entry);
    this.#update(key);
  }

  async acknowledge(id: string, attempt: number): Promise<void> {
    await this.#loaded;
    const key = keyOf(id, attempt);
    if (!this.#entries.get(key)?.result) return;
    const entry: Entry = { id, attempt, keepUntil: this.#entries.get(key)?.keepUntil ?? 0, acknowledged: true };
    this.#entries.set(key, entry);
    this.#update(key);
  }

  /** For a command that is still being stored, which its runner does not know yet. */
  async cancel(id: string): Promise<void> {
    await this.#loaded;
    for (const entry of this.#entries.values()) if (entry.id === id) entry.cancelled = true;
  }

  /** Sends again what the hub has not acknowledged, and forgets what can no longer matter. */
  async resend(): Promise<void> {
    await this.#loaded;
    const spent = [...this.#entries]
      .filter(([, { acknowledged, keepUntil }]) => acknowledged && keepUntil < Date.now())
      .map(([key]) => key);
    for (const key of spent) this.#entries.delete(key);
    for (const entry of this.#entries.values()) this.#report(entry);
    const stored = spent.filter((key) => this.#stored.delete(key));
    if (stored.length > 0) await this.#deps.storage.remove(stored);
  }

  #report({ id, attempt, result }: Entry): void {
    if (result) this.#deps.send({ type: 'result', id, attempt, result });
  }

  async #store(key: string, entry: Entry): Promise<void> {
    await this.#deps.storage.set({ [key]: entry });
    this.#stored.add(key);
  }

  /**
   * Written a moment later, out of the result's way and mostly once. If the write is lost, the entry still says that
   * the action started, which is the safe thing to believe.
   */
  #update(key: string): void {
    if (!this.#stored.has(key) || this.#outdated.has(key)) return;
    this.#outdated.add(key);
    this.#deps.soon(() => {
      this.#outdated.delete(key);
      const entry = this.#entries.get(key);
      if (entry) this.#store(key, entry).catch(() => undefined);
    });
  }

  async #load(): Promise<void> {
    const { storage } = this.#deps;
    const keys = (await storage.getKeys()).filter((key) => key.startsWith(PREFIX));
    for (const [key, entry] of Object.entries(await storage.get(keys)) as [string, Entry][]) {
      this.#entries.set(key, entry.acknowledged ? entry : { ...entry, result: entry.result ?? WORKER_LOST });
      this.#stored.add(key);
    }
  }
}

function keyOf(id: string, attempt: number): string {
  return `${PREFIX}${id}:${attempt}`;
}
