import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { ArchiveIndex } from './index-db.ts';
import { search } from './search.ts';

const home = mkdtempSync(join(tmpdir(), 'pillion-search-'));
const index = new ArchiveIndex(home);
afterAll(() => {
  index.store.close();
  rmSync(home, { recursive: true });
});

const TEXTS = [
  'water water water, and shallow shallow thoughts',
  `A heron stands in shallow water. ${'Other words. '.repeat(50)}`,
  'Crème brûlée in 東京タワー, 서울에서. Ёлка. To be or not to be.',
  ...Array.from({ length: 12 }, (_, number) => `common ${number}`),
];
index.add(
  { id: 'a', ticket: 't', ownerId: 'me', deviceId: 'd' } as never,
  TEXTS.map((_, number) => ({ url: `https://s${number}.test/`, title: '', files: [] as string[] }) as never),
);
for (const [number, text] of TEXTS.entries()) index.updatePages([number + 1], {}, { text, origins: [] });

function find(query: string, viewer = {}, cursor?: string) {
  return search(index, { hubAddresses: [], denied: [], ...viewer }, { query, cursor, limit: 10 });
}
const ids = (query: string, viewer?: object) => find(query, viewer).hits.map(({ id }) => id);

test('a phrase ranks above its scattered words', () => expect(ids('shallow water')).toEqual([2, 1]));

test.each(['CREME brulee', '東京', 'タワー', '서울', 'ёлка', 'to be or not to be', 'what about the creme', 'brul'])(
  'finds %s',
  (query) => expect(ids(query)).toEqual([3]),
);

test('a copy with content is found before one that is only an address', () => {
  const page = { url: 'https://otters.test/', title: 'Otters', files: [] as string[] };
  index.add({ id: 'b', ticket: 'u' } as never, [page, page] as never);
  const full = TEXTS.length + 1;
  index.updatePages([full], { files: ['text.txt'] }, { text: 'They hold hands. '.repeat(50), origins: [] });
  expect(ids('otters')).toEqual([full]);
});

test('results come in pages', () => {
  const first = find('common');
  expect([first.hits.length, find('common', {}, first.cursor).hits.length]).toEqual([10, 2]);
});

test('a reader finds only what is theirs and within their policy', () => {
  expect(ids('heron', { agentId: 'me' })).toEqual([2]);
  for (const viewer of [{ agentId: 'other' }, { denied: ['s1.test'] }, { readSites: ['s0.test'] }, { devices: [] }])
    expect(ids('heron', viewer)).toEqual([]);
});

test('any text is a valid query', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('"', '*', ' NEAR(', ' AND ', 'title:', '\0', '^'),
  );
  const property = fc.property(fc.array(piece), (pieces) => Array.isArray(find(pieces.join('')).hits));
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
