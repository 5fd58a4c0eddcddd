import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK } from './secrets.ts';
import { redactText, redactUrlsIn } from './text.ts';
import { redactUrl } from './urls.ts';

const RANDOM = 'aB3dE9fGh1JkL0mNpQ7rStU5vWxY2zA8bC4d';

test.each([
  ['https://kim:p@ss@a.test/x', 'https://a.test/x'],
  ['/reset?token=abc&lang=de', '/reset?token=REDACTED&lang=de'],
  ['https://a.test/#access_token=abc&token_type=bearer', 'https://a.test/#access_token=REDACTED&token_type=bearer'],
  ['https://a.test/#/in?apiKey=abc', 'https://a.test/#/in?apiKey=REDACTED'],
  ['/cb?code=4%2F0AbCdEf123456789xyz', '/cb?code=REDACTED'],
  ['/verify?code=482913', '/verify?code=REDACTED'],
  ['/f?X-Amz-Signature=ab12&user%5Bpassword%5D=x', '/f?X-Amz-Signature=REDACTED&user%5Bpassword%5D=REDACTED'],
  [`/f?t=${RANDOM}`, '/f?t=REDACTED'],
  [`/in?t=${'9f86d081'.repeat(8)}`, '/in?t=REDACTED'],
  [`/f#${RANDOM}`, '/f#REDACTED'],
  ['/in?next=%2Fr%3Ftoken%3Dabc', '/in?next=%2Fr%3Ftoken%3DREDACTED'],
  ['/in?next=/r?token=abc', '/in?next=/r?token=REDACTED'],
  ['/a;jsessionid=AB12', '/a;jsessionid=REDACTED'],
])('redacts %s', (url, redacted) => {
  expect(redactUrl(url)).toBe(redacted);
  expect(redactUrlsIn(`See [it](${url}), or ${url}.`)).toBe(`See [it](${redacted}), or ${redacted}.`);
});

test.each([
  'https://a.test/search?q=reset+password+token&page=2#results',
  'https://a.test/watch?v=dQw4w9WgXcQ&t=42s',
  `https://a.test/d/${RANDOM}/edit?id=${RANDOM}`,
  'https://a.test/?code=DE&key=price&state=open&author=kim&design=flat',
  'https://a.test/@kim?mail=kim@b.test',
  'https://a.test/c#diff-9f86d081884c7d659a2feaa0c55ad015a3bf4f1b',
  'https://a.test/tree?at=9f86d081884c7d659a2feaa0c55ad015a3bf4f1b',
  'https://a.test/docs#AbstractSingletonProxyFactoryBean2Example',
  '/x?bad=%E0%A4%A&q=100%25',
])('leaves %s alone', (url) => {
  expect(redactUrl(url)).toBe(url);
  expect(redactUrlsIn(url)).toBe(url);
});

test('a secret parameter never survives, wherever it stands', async () => {
  const name = fc.constantFrom('token', 'client_secret', 'sessionId', 'sig', 'PASSWORD');
  const wrap = fc.constantFrom(
    (url) => url,
    (url) => `https://b.test/?to=${encodeURIComponent(url)}`,
  );
  await fc.assert(
    fc.property(
      fc.webUrl(),
      fc.constantFrom('?', '#', '?a=(b)&', '?a=1&amp;'),
      name,
      wrap,
      fc.string(),
      (base, lead, key, nest, prose) => {
        const url = nest(`${base}${lead}${key}=hunter2`);
        expect(redactUrl(url)).not.toContain('hunter2');
        expect(redactUrlsIn(`${prose} ${url} ${prose}`)).not.toContain('hunter2');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('redacting twice changes nothing more, and base64 is never touched', async () => {
  await fc.assert(
    fc.property(
      fc.webUrl({ withQueryParameters: true, withFragments: true }),
      fc.base64String({ maxLength: 300 }),
      (url, data) => {
        expect(redactUrl(redactUrl(url))).toBe(redactUrl(url));
        expect(redactUrlsIn(data)).toBe(data);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('masks card numbers and tokens in text, and no other numbers', () => {
  expect(redactText('Card 4242 4242 4242 4242 12/29, or 3782-822463-10005.')).toBe(`Card ${MASK} 12/29, or ${MASK}.`);
  expect(redactText('qty 1 4111111111111111')).toBe(`qty 1 ${MASK}`);
  expect(redactText(`ghp_${RANDOM} Bearer ${RANDOM} sk-${RANDOM}`)).toBe(`${MASK} Bearer ${MASK} ${MASK}`);
  expect(redactText(`PILLION_TOKEN=pln_${RANDOM}`)).toBe(`PILLION_TOKEN=${MASK}`);
  expect(redactText('a -----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY----- b')).toBe(`a ${MASK} b`);
  const plain = 'Order 4242424242424241 at 1798905600000, call +49 30 1234567 about task-management-for-small-teams';
  expect(redactText(plain)).toBe(plain);
});
