import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkAgents, checkDevices, checkExtensions, checkTailnet } from './checks.ts';
import { checkFolder } from './folder.ts';

const laptop = { name: 'laptop', tier: 'live', platform: 'Linux', lastSeenAt: Date.now() };
const phone = { ...laptop, name: 'phone', platform: 'Android', peer: { nodeId: 'n1' } };
const off = { mode: 'off', state: 'off', summary: 'Off.', remedy: 'Turn it on.', warnings: [] };
const running = { ...off, mode: 'embedded', state: 'running' };
const status = { addresses: ['127.0.0.1:7455', '100.64.0.1:7455'], stopped: false };

test.each([
  [checkTailnet, { tailnet: off, devices: [laptop] }, 'note', 'Turn it on'],
  [checkTailnet, { tailnet: off, devices: [phone] }, 'broken', 'Turn it on'],
  [
    checkTailnet,
    { tailnet: { ...running, state: 'expired', signInUrl: 'https://a.test/x' }, devices: [] },
    'broken',
    'https://a.test/x',
  ],
  [checkTailnet, { tailnet: { ...running, keyExpiresAt: Date.now() + 86_400_000 } }, 'note', 'tailnet renew'],
  [checkDevices, { devices: [laptop, { ...phone, tier: 'dormant' }] }, 'note', 'battery'],
  [checkDevices, { devices: [{ ...laptop, paused: true }] }, 'broken', 'Unpause'],
  [
    checkExtensions,
    { status, devices: [laptop, { ...phone, outdated: true }] },
    'broken',
    'http://100.64.0.1:7455/update on phone',
  ],
  [checkAgents, { status: { stopped: true }, agents: [{ name: 'a' }] }, 'broken', 'pillion resume'],
  [checkAgents, { status, agents: [{ name: 'a' }] }, 'note', 'Restart the MCP client'],
])('case %#', (check, report, verdict, remedy) => {
  expect(check(report)).toMatchObject({ verdict, remedy: expect.stringContaining(remedy) });
});

test('the data folder must be a private folder', () => {
  const home = mkdtempSync(join(tmpdir(), 'pillion-doctor-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  expect(checkFolder(home).verdict).toBe('ok');
  writeFileSync(join(home, 'file'), '');
  expect(checkFolder(join(home, 'file'))).toMatchObject({
    verdict: 'broken',
    finding: expect.stringContaining('ENOTDIR'),
  });
  chmodSync(home, 0o755);
  expect(checkFolder(home)).toMatchObject({ verdict: 'broken', remedy: expect.stringContaining('chmod 700') });
});
