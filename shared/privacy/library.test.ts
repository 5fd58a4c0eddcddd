import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keptBackBy, parseExcludedSites } from './library-exclusion.ts';
import { aliasesFor, mapBack } from './library-mapping.ts';
import { redactAddress, redactWords } from './library-redaction.ts';
import { redactUrlsIn } from './text.ts';
import { urlKey } from '../library/tree.ts';

const keptBack = keptBackBy({
  excluded: ['pay.example'],
  keepPrivate: true,
  redact: true,
  skipped: ['https://a.example/skip', 'https://pay.example'],
});

test.each([
  ['https://pay.example', 'excluded'],
  ['https://my.PAY.example./x', 'excluded'],
  ['https://a.example/skip', 'skipped'],
  ...'localhost wiki 10.1.2.3 127.0.0.1 172.16.0.1 172.31.9.9 192.168.0.1 169.254.1.1 100.64.0.1 [::1] [fd12::1] [fe80::1] a.local a.internal a.lan a.home a.corp a.intranet box.tail1.ts.net'
    .split(' ')
    .map((host) => [`http://${host}:8080/`, 'private']),
  ...'repay.example fda.gov fe80.example 172.32.0.1 100.128.0.1'
    .split(' ')
    .map((host) => [`https://${host}/`, undefined]),
  ['file:///home/kim/tax.pdf', undefined],
])('%s is %s', (url, reason) => expect(keptBack(url!)).toBe(reason));

test('excluded sites are read as people type them, and "file" covers local files', () => {
  const excluded = parseExcludedSites(' HTTPS://www.Pay.example/login, b.example;c.example\r\nFILE\tftp://d.example');
  expect(excluded).toEqual(['file', 'pay.example', 'b.example', 'c.example', 'd.example']);
  expect(keptBackBy({ excluded, keepPrivate: false, redact: true })('file:///a')).toBe('excluded');
  expect(() => parseExcludedSites('Chase')).toThrow('"Chase" is not a site');
});

test.each([
  ['https://al:pw@a.example/x', 'https://a.example/x'],
  ['file:///home/kim/tax.pdf', 'file:///~/tax.pdf'],
  ['https://globex.zendesk.com/hc', 'https://~.zendesk.com/hc'],
  ['https://acme.my.salesforce.com/', 'https://~.salesforce.com'],
  ...[
    ['/find?q=tea#top', '/find'],
    ['/ad/483920-sofa', '/ad/~'],
    ['/ad/%34%38%33920', '/ad/~'],
    ['/u/7c9e6679-7425-40de-944b-e07fc1f90ae7', '/u/~'],
    ['/c/a1b2c3d4e5f6', '/c/~'],
    ['/k/9A1F-BB20', '/k/~'],
    ['/t/headerpart.payloadpart.signedpart', '/t/~'],
    ['/d/Zk3QwLm8RtYp2VxNs7HgJq4W', '/d/~'],
    ['/people/kim%40b.example/cv', '/people/~/cv'],
    ['/news/2025-03-09/482', '/news/2025-03-09/482'],
    ['/face-added/a-long-ordinary-slug-of-2-dozen-letters', '/face-added/a-long-ordinary-slug-of-2-dozen-letters'],
  ].map((paths) => paths.map((path) => `https://a.example${path}`)),
])('%s is sent as %s', (url, sent) => expect(redactAddress(url!, true)).toBe(sent));

test('with redaction off, only credentials go', () => {
  expect(redactAddress('https://al:pw@a.example/483920?q=tea&token=abc', false)).toBe(
    'https://a.example/483920?q=tea&token=REDACTED',
  );
});

test.each([
  ['Inbox kim@b.example', 'Inbox [email]'],
  ['Call 415-555-0134', 'Call [number]'],
  ['See https://al:pw@a.example/ad/483920?q=tea.', 'See https://a.example/ad/~.'],
  ['a.example/reset?code=1', 'a.example/reset'],
  ['my.pay.example - Search', '[kept back] - Search'],
  ['192.168.1.1/admin', '[kept back]'],
  ['globex.zendesk.com', '~.zendesk.com'],
  ['Node.js 24.1.0, in 2025-03-09: what is README.md?', 'Node.js 24.1.0, in 2025-03-09: what is README.md?'],
])('the title %j is sent as %j', (title, sent) => expect(redactWords(title, true, keptBack)).toBe(sent));

test('collisions are numbered in sorted order, and a slash may be lost or gained', () => {
  const aliases = aliasesFor(
    ['https://a.example/v?id=b', 'https://a.example/v?id=a', 'https://a.example/docs/', 'https://b.example'],
    true,
  );
  expect(aliases.get('https://a.example/v?id=b')).toBe('https://a.example/v#2');
  const back = mapBack([...aliases].map(([url, alias]) => [alias, url]));
  expect(
    ['https://a.example/v', 'https://a.example/docs', 'https://b.example/', 'https://a.example/v#3'].map(back),
  ).toEqual(['https://a.example/v?id=a', 'https://a.example/docs/', 'https://b.example', undefined]);
});

test('mapping back is exact, also after the filter on agents’ results', async () => {
  const colliding = fc
    .tuple(
      fc.constantFrom('https://a.example', 'https://x.slack.com', 'https://y.slack.com', 'file:///home'),
      fc.constantFrom('/', '/v', '/v/', '/123456', '/654321', '/~'),
      fc.constantFrom('', '?a', '?token=1', '?token=2'),
    )
    .map((parts) => parts.join(''));
  const urls = fc.array(fc.oneof(colliding, fc.webUrl({ withQueryParameters: true, withFragments: true })), {
    maxLength: 40,
    size: 'max',
  });
  await fc.assert(
    fc.property(urls, fc.boolean(), (given, redact) => {
      const keys = given.flatMap((url) => URL.parse(url)?.href ?? []).map(urlKey);
      const aliases = aliasesFor(keys, redact);
      const back = mapBack([...aliases].map(([url, alias]) => [alias, url]));
      for (const key of keys) expect(back(JSON.parse(redactUrlsIn(JSON.stringify(aliases.get(key)))))).toBe(key);
      expect(aliasesFor(keys.toReversed(), redact)).toEqual(aliases);
    }),
    { seed: 9, numRuns: 200 },
  );
});
