import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { lockHome, openDatabase } from './database.ts';

const FIRST = 'CREATE TABLE notes (text TEXT)';
let folder: string;
let path: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'pillion-db-'));
  path = join(folder, 'test.db');
});
afterEach(() => rmSync(folder, { recursive: true }));

const failure = (code: string) => expect.objectContaining({ code, message: expect.stringContaining(folder) });

test('migrations run once, in order, and keep the data', () => {
  openDatabase(path, [FIRST]).exec("INSERT INTO notes VALUES ('tea')").close();
  const db = openDatabase(path, [FIRST, 'ALTER TABLE notes ADD pinned INTEGER DEFAULT 0']);
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'tea', pinned: 0 }]);
  expect(db.pragma('synchronous', { simple: true })).toBe(2);
  expect(statSync(path).mode & 0o077).toBe(0);
  db.close();
});

test('a migration that fails changes nothing', () => {
  openDatabase(path, [FIRST]).close();
  expect(() => openDatabase(path, [FIRST, 'DROP TABLE notes; nonsense'])).toThrow('nonsense');
  expect(openDatabase(path, [FIRST]).prepare('SELECT * FROM notes').all()).toEqual([]);
});

test('a newer or damaged database is named, and left as it is', () => {
  openDatabase(path, [FIRST, 'SELECT 1']).close();
  const newer = readFileSync(path);
  expect(() => openDatabase(path, [FIRST])).toThrow(failure('database_too_new'));
  expect(readFileSync(path)).toEqual(newer);

  const damaged = 'not a database '.repeat(100);
  writeFileSync(path, damaged);
  expect(() => openDatabase(path, [FIRST])).toThrow(failure('database_corrupt'));
  expect(readFileSync(path, 'utf8')).toBe(damaged);
});

test('a read-only database is named', () => {
  openDatabase(path, [FIRST]).close();
  // File modes do not bind root. A write version above 2, in the header, makes SQLite treat the file as read-only.
  writeFileSync(path, readFileSync(path).fill(3, 18, 19));
  expect(() => openDatabase(path, [FIRST])).toThrow(failure('database_read_only'));
});

test('one hub at a time holds a data folder', () => {
  const unlock = lockHome(folder);
  expect(() => lockHome(folder)).toThrow(failure('already_running'));
  unlock();
  lockHome(folder)();
});
