import { EventEmitter, on } from 'node:events';
import type { Indexed, LibraryStatus } from '../../../shared/library/requests.ts';
import type { Verdict } from '../../../shared/library/review.ts';
import { DEFAULT_SETTINGS, privacyRules } from '../../../shared/library/settings.ts';
import type { PrivacyRules } from '../../../shared/privacy/library-exclusion.ts';
import type { Changes } from '../changes.ts';
import type { Denylist } from '../policy/denylist.ts';
import type { Store } from '../store/store.ts';

interface Deps {
  store: Store;
  changes: Changes;
  denylist: Denylist;
}

export interface Filed {
  url: string;
  title: string;
  folder: string;
  /** All three in lower case. */
  words: string;
}

const indexKey = (deviceId: string): string => `library-index:${deviceId}`;
const privacyKey = (deviceId: string): string => `library-privacy:${deviceId}`;

/** The hub's copy of what each device's librarian has told it. The bookmarks themselves stay in the browser. */
export class Libraries {
  readonly #deps: Deps;
  readonly #statuses = new Map<string, LibraryStatus>();
  readonly #filed = new Map<string, Filed[]>();
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  statusOf(deviceId: string): LibraryStatus | undefined {
    return this.#statuses.get(deviceId);
  }

  /** What no model may see of a device: the denylist, and what the person has set in its panel. */
  rulesOf(deviceId: string): PrivacyRules {
    const { store, denylist } = this.#deps;
    return privacyRules(store.read<LibraryStatus['privacy']>(privacyKey(deviceId)) ?? DEFAULT_SETTINGS, denylist.sites);
  }

  filedOn(deviceId: string): Filed[] {
    let filed = this.#filed.get(deviceId);
    if (!filed) {
      filed = (this.#deps.store.read<Indexed[]>(indexKey(deviceId)) ?? []).map(([url, title, folder]) => {
        return { url, title, folder, words: `${title} ${url} ${folder}`.toLowerCase() };
      });
      this.#filed.set(deviceId, filed);
    }
    return filed;
  }

  setStatus(deviceId: string, status: LibraryStatus): void {
    this.#deps.store.write(privacyKey(deviceId), status.privacy);
    this.#statuses.set(deviceId, status);
    this.#events.emit(deviceId);
    this.#deps.changes.announce('library');
  }

  setIndex(deviceId: string, bookmarks: Indexed[]): void {
    this.#deps.store.write(indexKey(deviceId), bookmarks);
    this.#filed.delete(deviceId);
    this.#deps.changes.announce('library');
  }

  forget(deviceId: string): void {
    this.#deps.store.run('DELETE FROM settings WHERE key IN (?, ?)', indexKey(deviceId), privacyKey(deviceId));
    this.#statuses.delete(deviceId);
    this.#filed.delete(deviceId);
    this.#deps.changes.announce('library');
  }

  /** Waits until the device says how a ticket's proposal ended. */
  async verdictOn(deviceId: string, ticket: string, signal: AbortSignal): Promise<Verdict> {
    const updates = on(this.#events, deviceId, { signal });
    for (; ; await updates.next()) {
      const verdict = new Map(this.statusOf(deviceId)?.verdicts).get(ticket);
      if (!verdict || verdict.kind === 'open') continue;
      await updates.return?.();
      return verdict;
    }
  }
}
