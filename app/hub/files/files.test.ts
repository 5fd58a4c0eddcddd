import { existsSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../../../e2e/harness/util.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { Files } from './files.ts';

const home = scratchFolder('files');
afterAll(() => rmSync(home, { recursive: true }));

test('a burst of results makes room for itself, oldest first', async () => {
  const files = new Files(home);
  const { ref: old } = await files.create('agent', 'old.bin', '');
  truncateSync(old.path, LIMITS.filesQuotaBytes);
  utimesSync(old.path, new Date(), new Date(Date.now() - 60_000));
  const fresh = await files.create('agent', 'fresh.bin', '');
  await fresh.append(new Uint8Array(LIMITS.filesQuotaBytes / 32));
  await expect.poll(() => existsSync(old.path)).toBe(false);
  expect(existsSync(fresh.ref.path)).toBe(true);
});
