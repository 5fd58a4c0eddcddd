import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_DENYLIST } from './denylist.ts';
import { isPrivateHost, isSurelyPrivate } from './private-host.ts';
import { siteOf } from './registrable.ts';
import { hostOf, parseSiteList, SiteSet } from './sites.ts';

const domain = fc.domain().filter((name) => !name.startsWith('www.') && !name.includes('--'));

test.each([
  'a.test, b.test',
  'A.TEST;B.test;',
  '\ufeffhttps://www.a.test/login?next=/x#top\r\nhttp://user:pw@b.test:8443\r\n',
  '- a.test\n* *.b.test',
  '```text\na.test\nb.test\n```',
  '1. a.test.\n2) .b.test',
  '•a.test\n• “b.test”',
  '["a.test", "b.test"]',
  "['a.test','b.test']",
  '# banks\na.test # mine\n\nb.test\ta.test',
  '[Bank](https://a.test/x) <https://b.test>',
  'https://a.test/maps/@52.5,13.4,15z,b.test',
  'ａ.test、b。test',
  'a.te\u200bst\u00a0*://*.b.test/*',
])('reads %j', (text) => expect(parseSiteList(text)).toEqual(['a.test', 'b.test']));

test('reads international names, addresses and intranet hosts, and its own output', () => {
  const sites = parseSiteList('BÜCHER.example 10.0.0.1:80 [::1]:3000 localhost http://wiki/ *.gov www.com');
  expect(sites).toEqual(['xn--bcher-kva.example', '10.0.0.1', '[::1]', 'localhost', 'wiki.', 'gov.', 'www.com']);
  expect(parseSiteList(sites.join('\n'))).toEqual(sites);
  expect(new SiteSet(sites).match('wiki')).toBe('wiki');
});

test.each(['Chase', 'me@bank.test', 'a..test', 'bank.*', '42', 'file:///etc', 'a.test:99999'])(
  'names the bad entry %s',
  (entry) => {
    expect(() => parseSiteList(`ok.test\n${entry}`)).toThrow(`"${entry}" is not a site`);
  },
);

test('a site covers its subdomains in any spelling, and no look-alike', async () => {
  await fc.assert(
    fc.property(
      domain,
      fc.constantFrom('', 'www.', 'a.b.'),
      fc.constantFrom('', '.', ':81', '.:81'),
      (site, before, after) => {
        const sites = new SiteSet(parseSiteList(`https://www.${site}/x`));
        expect(sites.match(hostOf(`https://x@${before}${site.toUpperCase()}${after}/`))).toBe(site);
        expect(sites.match(hostOf(`https://not${site}/`))).toBeUndefined();
        expect(sites.match(hostOf(`https://${site}@other.invalid/${site}`))).toBeUndefined();
      },
    ),
    { seed: 1 },
  );
});

test('any text is read for good or refused by name', async () => {
  const piece = fc.oneof(domain, fc.string({ maxLength: 3 }), fc.constantFrom('www.', '*.', 'http://', ',', '\n', '/'));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      let sites;
      try {
        sites = parseSiteList(pieces.join(''));
      } catch (error) {
        expect(error.code).toBe('invalid_site');
        return;
      }
      expect(parseSiteList(sites.join('\n'))).toEqual(sites);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('hosts and sites', () => {
  expect(['blob:https://A.test/1', 'http://[::ffff:10.0.0.1]/', 'chrome://settings', 'nonsense'].map(hostOf)).toEqual([
    'a.test',
    '10.0.0.1',
    '',
    '',
  ]);
  expect(['https://a.b.co.uk', 'https://x.me.github.io', 'http://10.0.0.1:8', 'http://wiki'].map(siteOf)).toEqual([
    'b.co.uk',
    'me.github.io',
    '10.0.0.1',
    'wiki',
  ]);
  const inside = ['localhost', 'nas.local', 'wiki', '192.168.1.1', '100.64.0.1', '[fd00::1]', 'a.tail1.ts.net'];
  expect([...inside, 'example.com', '8.8.8.8'].filter(isPrivateHost)).toEqual(inside);
});

test('public names that lead inward count as private, but are not trusted with plain http', () => {
  const inward = ['192.168.1.1.nip.io', 'app-7f000001.sslip.io', 'api.localtest.me', 'fritz.box'];
  expect([...inward, 'snip.io', 'www.asus.com'].filter(isPrivateHost)).toEqual(inward);
  expect(inward.filter(isSurelyPrivate)).toEqual([]);
});

test('the default denylist is in normal form and leaves everyday sites alone', () => {
  const categories = Object.values(DEFAULT_DENYLIST);
  for (const { sites } of categories) expect(parseSiteList(sites.join('\n'))).toEqual(sites);
  const denied = new SiteSet(categories.flatMap(({ enabled, sites }) => (enabled ? sites : [])));
  const hosts = ['client.schwab.com', 'accounts.google.com', 'www.google.com', 'mail.google.com', 'github.com'];
  expect(hosts.filter((host) => denied.match(host))).toEqual(hosts.slice(0, 2));
});
