import type Database from 'better-sqlite3';
import { storageFailure } from './database.ts';

const RETRY_MS = 1000;
/** How long a write that nobody waits for may wait for a commit to share. */
const UNHURRIED_MS = 5;

interface Batch {
  writes: (() => void)[];
  done: PromiseWithResolvers<void>;
  isDue: boolean;
  timer?: NodeJS.Timeout;
}

/** The hub's database, with cached statements and one durable commit for all writes of an event-loop turn. */
export class Store {
  readonly db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  readonly #runAll: (writes: (() => void)[]) => void;
  readonly #backlog: { write: () => void; onCommitted?: () => void }[] = [];
  #batch: Batch | undefined;

  constructor(db: Database.Database) {
    this.db = db;
    this.#runAll = db.transaction((writes: (() => void)[]) => {
      for (const write of writes) write();
    });
  }

  run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.#prepare(sql).run(...values);
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  read<Value>(key: string): Value | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key);
    return row && (JSON.parse(row.value) as Value);
  }

  write(key: string, value: unknown): void {
    this.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
  }

  /** Commits at once. Change memory only after it returns, so that a full disk leaves the two in step. */
  commitNow(write: () => void): void {
    this.flush();
    try {
      this.#runAll([write]);
    } catch (error) {
      throw storageFailure(error, this.db.name);
    }
  }

  /** Runs `write` at the end of this turn, or a moment later if `unhurried`, and resolves once it is on disk. */
  commit(write: () => void, unhurried = false): Promise<void> {
    const batch = (this.#batch ??= { writes: [], done: Promise.withResolvers(), isDue: false });
    batch.writes.push(write);
    if (unhurried) batch.timer ??= setTimeout(() => this.flush(), UNHURRIED_MS);
    else if (!batch.isDue) {
      batch.isDue = true;
      setImmediate(() => this.flush());
    }
    return batch.done.promise;
  }

  /** For records of what has already happened: tries until the disk takes them. Resolves after the first try. */
  async commitEventually(write: () => void, onCommitted?: () => void, unhurried = false): Promise<void> {
    try {
      await this.commit(write, unhurried);
    } catch {
      if (this.#backlog.push({ write, onCommitted }) === 1) this.#retryLater();
      return;
    }
    onCommitted?.();
  }

  get isBehind(): boolean {
    return this.#backlog.length > 0;
  }

  /** Catches up with records that the disk has refused, or throws. No new work starts until it has them. */
  checkWritable(): void {
    for (let owed = this.#backlog[0]; owed; owed = this.#backlog[0]) {
      try {
        this.#runAll([owed.write]);
      } catch (error) {
        // A write that is wrong in itself would otherwise block the hub for good.
        if (/^SQLITE_(FULL|IOERR|READONLY|BUSY|CORRUPT|CANTOPEN)/.test(String((error as NodeJS.ErrnoException).code))) {
          throw storageFailure(error, this.db.name);
        }
        console.error('A record could not be written:', error);
      }
      this.#backlog.shift();
      owed.onCommitted?.();
    }
  }

  /** Commits what is waiting. */
  flush(): void {
    const batch = this.#batch;
    if (!batch) return;
    this.#batch = undefined;
    clearTimeout(batch.timer);
    try {
      this.#runAll(batch.writes);
      batch.done.resolve();
    } catch (error) {
      batch.done.reject(storageFailure(error, this.db.name));
    }
  }

  close(): void {
    this.flush();
    this.db.close();
  }

  #retryLater(): void {
    const retry = (): void => {
      try {
        if (this.db.open) this.checkWritable();
      } catch {
        this.#retryLater();
      }
    };
    setTimeout(retry, RETRY_MS).unref();
  }

  #prepare(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.db.prepare(sql)));
    return statement;
  }
}
