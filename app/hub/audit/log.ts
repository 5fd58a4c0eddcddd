import { setImmediate } from 'node:timers/promises';
import type { AuditEvent } from '../../../shared/console/audit.ts';
import { redactText } from '../../../shared/privacy/text.ts';
import type { Changes } from '../changes.ts';
import type { Store } from '../store/store.ts';
import { anchorOf, hashOf, lastIdEver, type Link } from './chain.ts';
import { indexRows, ROWS_PER_BATCH } from './indexing.ts';

const MAX_TEXT = 500;
const PRUNED_PER_TURN = 500;

function scrubbed(event: AuditEvent): string {
  return JSON.stringify(event, (_key, value: unknown) =>
    // Redaction comes first: a cut could leave half a token that no longer looks like one.
    typeof value === 'string' && value.length > 12
      ? redactText(value.slice(0, 8 * MAX_TEXT)).slice(0, MAX_TEXT)
      : value,
  );
}

/** Writes the hash-chained log. */
export class AuditLog {
  readonly #store: Store;
  readonly #changes: Changes;

  constructor(store: Store, changes: Changes) {
    this.#store = store;
    this.#changes = changes;
  }

  /** Call it inside a commit, together with the change that it records. */
  append(event: AuditEvent): void {
    const store = this.#store;
    const last = store.get<Link>('SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1') ?? anchorOf(store);
    // Going on from the highest id ever used keeps a gap where rows were cut from the end.
    const previous = { id: Math.max(last.id, lastIdEver(store)), hash: last.hash };
    const id = previous.id + 1;
    const at = Date.now();
    const json = scrubbed(event);
    store.run('INSERT INTO audit VALUES (?, ?, ?, ?)', id, at, json, hashOf(previous, at, json));
    if (id % ROWS_PER_BATCH === 0) indexRows(store);
    this.#changes.announce('audit');
  }

  /** Records something that has already happened. */
  record(event: AuditEvent): void {
    void this.#store.commitEventually(() => this.append(event));
  }

  /** Makes a change and records it, both or neither. */
  recordChange(event: Omit<AuditEvent, 'kind'> & Partial<AuditEvent>, change: () => void): void {
    this.#store.commitNow(() => {
      change();
      this.append({ kind: 'settings', ...event });
    });
  }

  /** Removes rows from the old end only, and moves the anchor, so that the rest still verifies. */
  async prune(olderThan: number): Promise<void> {
    const store = this.#store;
    let removed = 0;
    while (store.db.open) {
      const oldest = store.all<Link & { at: number }>(
        'SELECT id, at, hash FROM audit ORDER BY id LIMIT ?',
        PRUNED_PER_TURN,
      );
      const firstKept = oldest.findIndex((row) => row.at >= olderThan);
      const doomed = firstKept < 0 ? oldest : oldest.slice(0, firstKept);
      const last = doomed.at(-1);
      if (!last) break;
      store.commitNow(() => {
        indexRows(store);
        store.run('UPDATE audit_anchor SET id = ?, hash = ?', last.id, last.hash);
        store.run('DELETE FROM audit WHERE id <= ?', last.id);
        for (const { id } of doomed) store.run('DELETE FROM audit_search WHERE rowid = ?', id);
      });
      removed += doomed.length;
      await setImmediate();
    }
    if (removed > 0) this.record({ kind: 'settings', summary: `Retention removed the ${removed} oldest rows` });
  }
}
