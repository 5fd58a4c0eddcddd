import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeNode } from './describe.ts';
import { Tailnet } from './tailnet.ts';

// Nothing here starts Tailscale: e2e/tailnet does that, in a network namespace.
function withoutSidecar(settings) {
  const home = mkdtempSync(join(tmpdir(), 'pillion-tailnet-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, 'tailnet'));
  writeFileSync(join(home, 'tailnet/settings.json'), settings);
  return new Tailnet({ packageRoot: home, home, port: 1, adopt() {}, onHosts() {}, onChange() {}, recordChange() {} });
}

test('without the sidecar it says how to get it', async () => {
  const tailnet = withoutSidecar('{"mode":"embedded","hostname":"desk","controlUrl":""}');
  expect(tailnet.status()).toMatchObject({ state: 'unavailable', remedy: expect.stringContaining('go.dev') });
  await expect(tailnet.operations.tailnet_on({ mode: 'embedded' })).rejects.toMatchObject({
    code: 'tailnet_unavailable',
  });
});

test('damaged settings leave the tailnet off, and are named', () => {
  expect(withoutSidecar('{"mode":"embe').status()).toMatchObject({
    mode: 'off',
    state: 'failed',
    summary: expect.stringContaining('settings.json'),
  });
});

test.each(['file:///etc/passwd', 'javascript:alert(1)', 'https://a.example/\u001b[2J'])(
  'never offers the link %j',
  (authUrl) => {
    expect(describeNode('embedded', { state: 'NeedsLogin', authUrl }).signInUrl).toBeUndefined();
  },
);
