import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readConfig, rewriteConfig } from './config-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'pillion-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fail(): void {
  throw new Error('disk full');
}

test('when the last step fails, a file is put back and a new one is removed', () => {
  const [old, fresh] = [join(folder, 'old.json'), join(folder, 'new.json')];
  writeFileSync(old, '\uFEFF{}\r\n', { mode: 0o700 });
  for (const path of [old, fresh]) expect(() => rewriteConfig(readConfig(path), 'changed', fail)).toThrow('disk full');
  expect(readFileSync(old, 'utf8')).toBe('\uFEFF{}\r\n');
  expect(statSync(old).mode & 0o777).toBe(0o700);
  expect(existsSync(fresh)).toBe(false);
});

test.each([
  ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le')],
  ['Latin-1', Buffer.from('{"é": 1}', 'latin1')],
])('%s is refused, as writing it back would damage it', (name, bytes) => {
  writeFileSync(join(folder, name), bytes);
  expect(() => readConfig(join(folder, name))).toThrow('not saved as UTF-8');
});
