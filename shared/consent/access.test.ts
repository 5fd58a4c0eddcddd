import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SiteAccess } from './access.ts';
import { addressProblem, completeUrl } from './address.ts';
import { narrowScope } from './narrow.ts';
import { scope } from './scope.ts';
import { SiteSet } from './sites.ts';

const hubAddresses = ['127.0.0.1:4700', 'hub.tail1.ts.net:80'];

test.each([
  [' example.com/a b ', 'https://example.com/a%20b'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['//example.com', 'https://example.com/'],
  ['localhost:3000/x', 'http://localhost:3000/x'],
  ['10.0.0.1', 'http://10.0.0.1/'],
  ['[::1]:80', 'http://[::1]/'],
  ['about:blank', 'about:blank'],
  ['JavaScript:alert(1)', 'javascript:alert(1)'],
])('completes %j', (typed, url) => expect(completeUrl(typed)).toBe(url));

test.each(['', 'two words', 'word', '/path', '../up', 'https://'])('refuses %j', (typed) => {
  expect(() => completeUrl(typed)).toThrow(expect.objectContaining({ code: 'invalid_url' }));
});

test.each([
  'file:///a',
  'java\nscript:1',
  'data:,x',
  'blob:https://a.test/1',
  'view-source:https://a.test',
  'edge://flags',
  'chrome-extension://a/b',
  'about:settings',
  'https://chromewebstore.google.com/',
  '',
])('%j is no web page', (url) => expect(addressProblem(url, hubAddresses)).toBe('scheme'));

test("every spelling of loopback is the hub on the hub's port, and only there", async () => {
  const named = fc.constantFrom(
    'LOCALHOST',
    'a.localhost.',
    '127.1',
    '0',
    '[::1]',
    '[::]',
    '[::ffff:127.0.0.1]',
    '①②⑦.0.0.1',
  );
  const numeric = fc
    .tuple(fc.integer({ min: 0x7f000000, max: 0x7fffffff }), fc.constantFrom(['', 10], ['0x', 16], ['0', 8]))
    .map(([address, [prefix, base]]) => prefix + address.toString(base));
  await fc.assert(
    fc.property(fc.oneof(named, numeric), (host) => {
      expect(addressProblem(`http://a@${host}:04700/pair`, hubAddresses)).toBe('hub');
      expect(addressProblem(`http://${host}:3000/`, hubAddresses)).toBeUndefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the hub's tailnet name is the hub, but not another host on its port", () => {
  const urls = ['http://HUB.tail1.ts.net./', 'http://hub/', 'http://a.test:4700/'];
  expect(urls.map((url) => addressProblem(url, hubAddresses))).toEqual(['hub', 'hub', undefined]);
});

test('the denylist comes before scope, and changing needs reading', () => {
  const denied = new SiteSet(['bank.test']);
  const access = new SiteAccess({
    hubAddresses,
    denied,
    readSites: ['a.test', 'bank.test'],
    changeSites: ['x.a.test', 'b.test'],
  });
  const urls = ['https://bank.test', 'https://a.test', 'https://x.a.test', 'https://b.test', 'about:blank'];
  expect(urls.map((url) => access.refusal(url, 'read'))).toEqual(['denied', undefined, undefined, 'scope', undefined]);
  expect(urls.map((url) => access.refusal(url, 'change'))).toEqual(['denied', 'scope', undefined, 'scope', undefined]);
});

test('narrowing leaves exactly what both sides allow', async () => {
  const hosts = ['a.test', 'x.a.test', 'y.x.a.test', 'b.test', 'xa.test'];
  const some = (items) => fc.option(fc.subarray(items), { nil: undefined });
  const lists = { devices: some(['d1', 'd2']), readSites: some(hosts), changeSites: some(hosts) };
  const groups = ['scripts', 'files'];
  const current = fc.record({ ...lists, readOnly: fc.boolean(), groupsOff: fc.subarray(groups), remote: fc.boolean() });
  const request = fc.record({ ...lists, readOnly: fc.constantFrom(true, undefined), groups: some(groups) });
  const powers = (rules) => {
    const access = new SiteAccess({ ...rules, hubAddresses, denied: new SiteSet([]) });
    return [
      ...hosts.flatMap((host) => ['read', 'change'].map((use) => !access.refusal(`https://${host}`, use))),
      ...['d1', 'd2'].map((id) => rules.devices?.includes(id) ?? true),
      ...groups.map((group) => !rules.groupsOff?.includes(group) && (rules.groups?.includes(group) ?? true)),
      !rules.readOnly,
    ];
  };
  await fc.assert(
    fc.property(current, request, (before, asked) => {
      const after = scope.parse(narrowScope(scope.parse(before), asked));
      expect(powers(after)).toEqual(powers(before).map((had, index) => had && powers(asked)[index]));
      expect(after.remote).toBe(before.remote);
    }),
    { seed: 1, numRuns: 300 },
  );
});
