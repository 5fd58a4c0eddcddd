import Database from 'better-sqlite3';
import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../../../shared/failure.ts';

export function databasePath(home: string): string {
  return join(home, 'pillion.db');
}

/** Names the conditions that a person can do something about. */
export function storageFailure(error: unknown, path: string): Failure {
  if (error instanceof Failure) return error;
  const code = String((error as NodeJS.ErrnoException).code);
  if (/CORRUPT|NOTADB/.test(code)) {
    return new Failure(
      'database_corrupt',
      `${path} is damaged, and was left as it is. Restore it from a backup, or move it away to start afresh.`,
    );
  }
  if (/READONLY|CANTOPEN|EACCES|EPERM|EROFS/.test(code)) {
    return new Failure(
      'database_read_only',
      `${path} is read-only. Fix its permissions, or set PILLION_HOME elsewhere.`,
    );
  }
  if (/FULL|ENOSPC/.test(code)) {
    return new Failure(
      'disk_full',
      `The disk that holds ${path} is full, so nothing can be recorded. Free some space.`,
    );
  }
  return new Failure(
    'storage_failed',
    `${path} cannot be written: ${messageOf(error)}. Check the disk and the folder.`,
  );
}

function versionOf(db: Database.Database, migrations: string[]): number {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) {
    throw new Failure(
      'database_too_new',
      `${db.name} has format ${version}, and this release knows up to ${migrations.length}. Update Pillion.`,
    );
  }
  return version;
}

/** Opens or creates an owner-only database, and brings it to the last of `migrations`. */
export function openDatabase(path: string, migrations: string[]): Database.Database {
  let db: Database.Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!existsSync(path)) writeFileSync(path, '', { mode: 0o600 });
    // SQLite would open a read-only file quietly, and fail only at the first action.
    accessSync(path, constants.W_OK);
    const opened = (db = new Database(path));
    const version = versionOf(opened, migrations);
    opened.pragma('journal_mode = WAL');
    // WAL mode would otherwise let a power cut lose the record of an action that ran.
    opened.pragma('synchronous = FULL');
    // Small commits rewrite the same few pages, so a checkpoint costs about the same however rarely it comes.
    opened.pragma('wal_autocheckpoint = 8000');
    opened.pragma('secure_delete = FAST');
    opened.transaction(() => {
      for (const migration of migrations.slice(version)) opened.exec(migration);
      opened.pragma(`user_version = ${migrations.length}`);
    })();
    return opened;
  } catch (error) {
    db?.close();
    throw storageFailure(error, path);
  }
}

/** For the CLI, which reads the log whether or not a hub runs. */
export function readDatabase(path: string, migrations: string[]): Database.Database {
  if (!existsSync(path)) {
    throw new Failure('no_data', `There is no database at ${path}. Start the hub once, or check PILLION_HOME.`);
  }
  try {
    const db = new Database(path, { readonly: true });
    versionOf(db, migrations);
    return db;
  } catch (error) {
    throw storageFailure(error, path);
  }
}

/** One hub to a data folder. The system frees SQLite's file lock however the process ends. */
export function lockHome(home: string): () => void {
  const path = join(home, 'hub.lock');
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const lock = new Database(path, { timeout: 0 });
    lock.exec('BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'SQLITE_BUSY') throw storageFailure(error, home);
    throw new Failure('already_running', `A hub already uses ${home}. Quit it first, or set another PILLION_HOME.`);
  }
}
