import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startPillion } from '../../app/start.ts';
import { TIMES } from '../../shared/limits.ts';
import { connectAgent } from '../harness/agent.ts';
import { startBrowser } from '../harness/browser.ts';
import { ROOT } from '../harness/util.ts';
import { folderForThisTest } from './person.ts';

const CLI = join(ROOT, 'out/cli/pillion.js');

function doctor(home: string, port = 0) {
  const env = { ...process.env, PILLION_HOME: home, PILLION_PORT: String(port) };
  return new Promise<string>((resolve) =>
    execFile(process.execPath, [CLI, 'doctor'], { env }, (error, stdout) =>
      resolve(`${stdout}exit ${error?.code ?? 0}`),
    ),
  );
}

test('with no hub, the doctor says so, and names a port that is taken', async () => {
  const home = folderForThisTest('home');
  expect(await doctor(home)).toMatch(/ok +Data folder.*BROKEN +Hub.*Fix this first: Hub\..*"pillion hub".*exit 1/s);

  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => void other.close());
  const { port } = other.address() as AddressInfo;
  expect(await doctor(home, port)).toContain(`another program has its port, ${port}`);
});

test('the doctor leads from a fresh hub to a working one, through "pillion pair" on a terminal', async () => {
  const home = folderForThisTest('home');
  const pillion = await startPillion({ home, port: 0, packageRoot: ROOT, attendant: 'none' });
  onTestFinished(() => pillion.close());
  const { call, hub } = pillion;
  expect(await doctor(home)).toMatch(/Fix this first: Devices\..*"pillion pair".*exit 1/s);

  const env = { ...process.env, PILLION_HOME: home, NODE: process.execPath, CLI };
  const terminal = spawn('script', ['-qec', '"$NODE" "$CLI" pair', '/dev/null'], { env });
  onTestFinished(() => void terminal.kill());
  let screen = '';
  terminal.stdout.on('data', (data) => (screen += data));
  await expect.poll(() => screen).toMatch(/for another \d\d:\d\d/);
  vi.setSystemTime(Date.now() + TIMES.pairingCode);
  await expect
    .poll(() => screen)
    .toContain('Press Enter to renew')
    .finally(() => vi.useRealTimers());
  terminal.stdin.write('\n');
  await expect
    .poll(() => call('audit_query', {}))
    .toContainEqual(expect.objectContaining({ summary: 'Renewed a pairing link' }));

  const browser = await startBrowser({ url: /http:\S+/.exec(screen)![0], extensionDirs: [hub.extension.folder] });
  onTestFinished(() => browser.close());
  await expect.poll(() => screen).toContain('Paired as chromium.');
  await expect.poll(() => terminal.exitCode).toBe(0);
  await expect.poll(() => doctor(home)).toContain('Fix this first: Agents.');

  const agent = await connectAgent(await call('agent_add', { name: 'tester' }));
  await agent.ok('browser_devices').finally(() => agent.close());
  expect(await doctor(home)).toMatch(/Nothing is broken\.\nexit 0$/);
});
