import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { keepSqlitePrebuilt } from './lockfile.ts';
import { inRoot } from './paths.ts';

test('a lock file that npm has rewritten is put back as it is committed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'pillion-lock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const committed = readFileSync(inRoot('package-lock.json'), 'utf8');
  const rewritten = committed.replace(/,\s*"gypfile": false/, '');
  expect(rewritten.length).toBeLessThan(committed.length);
  const path = join(folder, 'package-lock.json');
  writeFileSync(path, rewritten);
  keepSqlitePrebuilt(path);
  expect(readFileSync(path, 'utf8') === committed).toBe(true);
});
