import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairingUrl } from '../protocol/handshake.ts';
import { filterOutput } from './output.ts';

const visible = (url) => !url.includes('bank.test');
const filter = (output, unmasked = false) => filterOutput(output, { visible, unmasked });
const buried = (leaf) =>
  fc
    .array(fc.constantFrom('list', 'object'), { minLength: 1, maxLength: 5 })
    .map((levels) => levels.reduce((inner, level) => (level === 'list' ? [1, inner] : { kept: null, inner }), leaf));

test('drops what is not visible and redacts the rest', () => {
  const items = [
    { url: 'https://a.test/?token=x', referrer: '', text: 'go to /r?token=x', size: 3 },
    { url: 'https://bank.test/' },
    { url: 'https://cdn.test/statement.pdf', referrer: 'https://bank.test/' },
  ];
  expect(filter({ items })).toEqual({
    items: [{ url: 'https://a.test/?token=REDACTED', referrer: '', text: 'go to /r?token=REDACTED', size: 3 }],
  });
});

test('withholds a result that is about a hidden page, or was redirected to one', () => {
  expect(filter({ url: 'https://bank.test/', text: 'Balance' })).toBeUndefined();
  expect(filter({ url: 'https://a.test/', finalUrl: 'https://bank.test/' }, true)).toBeUndefined();
});

test('unmasked text stays as it is', () => {
  expect(filter({ url: '/a?token=x', text: '/b?token=x' }, true)).toEqual({
    url: '/a?token=REDACTED',
    text: '/b?token=x',
  });
});

test('a hidden item leaves no trace at any depth', async () => {
  await fc.assert(
    fc.property(buried({ url: 'https://bank.test/', title: 'Balance' }), (output) => {
      expect(JSON.stringify(filter(output))).not.toMatch(/bank|Balance/);
    }),
    { seed: 1 },
  );
});

test('a pairing code never survives', async () => {
  const link = pairingUrl({ address: '127.0.0.1:4700', code: 'Open-Sesame', fingerprint: 'a'.repeat(32) });
  const spellings = [link, encodeURIComponent(link), link.slice(7, -10), JSON.stringify({ link })];
  const leaves = spellings.flatMap((text) => [text, { url: text }, { data: text }, { [text]: 1 }]);
  await fc.assert(
    fc.property(fc.constantFrom(...leaves).chain(buried), fc.boolean(), (output, unmasked) => {
      expect(JSON.stringify(filter(output, unmasked))).not.toContain('Sesame');
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('other data passes unchanged', async () => {
  const plain = fc.jsonValue().filter((value) => !/[?#@]/.test(JSON.stringify(value)));
  await fc.assert(
    fc.property(plain, (value) => JSON.stringify(filter(value)) === JSON.stringify(value)),
    { seed: 1 },
  );
});
