import Database from 'better-sqlite3';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { callHub } from '../../app/control/client.ts';
import { connectAgent } from '../harness/agent.ts';
import { connectOverStdio, PILLION, pillion, pillionJson, startHubProcess, type HubProcess } from '../harness/cli.ts';
import { SimulatedDevice } from '../harness/simulated-device.ts';
import { scratchFolder, until } from '../harness/util.ts';

let home: string;
let hub: HubProcess | undefined;
beforeEach(() => {
  home = process.env.PILLION_HOME = scratchFolder('home');
});
afterEach(async () => {
  await hub?.close();
  rmSync(home, { recursive: true });
});

async function pairDevice() {
  const device = new SimulatedDevice();
  await device.pair((await pillionJson(home, 'pair')).url);
  return device;
}

test("the public commands work on the host's own Node, however old", async () => {
  const hostNode = process.env
    .PATH!.split(delimiter)
    .map((folder) => join(folder, 'node'))
    .find((path) => !path.includes('node_modules') && existsSync(path))!;
  hub = await startHubProcess(home, { command: [hostNode, PILLION] });
  expect((await fetch(new URL('/healthz', hub.url))).status).toBe(200);
  const access = JSON.parse(execFileSync(hostNode, [PILLION, 'agent', 'add', 'first', '--json'], { encoding: 'utf8' }));
  expect(Object.keys(access)).toEqual(['url', 'token']);
  const pairing = await pillionJson(home, 'pair');
  expect(existsSync(join(pairing.extensionDir, 'manifest.json'))).toBe(true);
  expect(await (await connectAgent(access)).ok('browser_devices')).toContain('No browser is paired');

  await hub.close('SIGKILL');
  await expect.poll(async () => (await pillion(home, ['status'])).stderr).toMatch(/^hub_down/);
});

test('a taken port or data folder is named, and what holds it is left alone', async () => {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  expect(await pillion(home, ['hub'], { PILLION_PORT: String(port) })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`^port_taken: Port ${port}`),
  });
  expect((await pillion(home, ['hub'], { PILLION_PORT: 'eighty' })).stderr).toMatch(/^invalid_port/);
  expect(holder.listening).toBe(true);
  holder.close();

  hub = await startHubProcess(home);
  expect((await pillion(home, ['hub'], { PILLION_PORT: '0' })).stderr).toMatch(/^already_running/);
  expect((await pillion(home, ['status'])).stdout).toContain('Ready');
});

test('Stop survives a crash that left files empty, and works while the hub is down', async () => {
  hub = await startHubProcess(home);
  const access = await pillionJson(home, 'agent', 'add', 'first');
  await hub.close('SIGKILL');
  for (const file of ['extension/build.json', 'running.json']) writeFileSync(join(home, file), '');
  expect(await pillion(home, ['stop'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`No hub runs on ${home}`),
  });
  hub = await startHubProcess(home, { port: hub.port });
  const agent = await connectAgent(access);
  expect(await agent.error('browser_devices')).toMatch(/^stopped/);
  await pillion(home, ['resume']);
  await agent.ok('browser_devices');
  await pillion(home, ['stop']);
  expect(await agent.error('browser_devices')).toMatch(/^stopped/);
});

test('the log can be read and verified with no hub', async () => {
  hub = await startHubProcess(home);
  await pillion(home, ['devices']);
  await hub.close();
  const rows = (await pillion(home, ['audit', '--json'])).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.map(({ kind, agent }) => `${kind} ${agent}`)).toEqual(['settings cli', 'request cli', 'result cli']);
  expect(await pillion(home, ['audit', 'verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('intact: 3 rows'),
  });
  new Database(join(home, 'pillion.db')).exec('DROP TRIGGER audit_no_delete; DELETE FROM audit WHERE id = 2').close();
  expect(await pillion(home, ['audit', 'verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('broken at row 2'),
  });
});

test('every tool is a verb, and acts as an agent under policy', async () => {
  hub = await startHubProcess(home);
  const device = await pairDevice();
  const inputs: unknown[] = [];
  const { onCommand } = device;
  device.onCommand = (frame) => (inputs.push(frame.input), onCommand(frame));
  const tab = 'simulated/1';
  expect((await pillionJson(home, 'tabs')).output.tabs).toMatchObject([{ tab }]);
  expect((await pillion(home, ['type', '--submit', tab, 'e3', '007', '--no-trusted'])).stdout).toContain('Saved');
  await pillion(home, ['browser_fill_form', '--tab', tab, '--fields', '[{"target":"e4","value":true}]']);
  await pillion(home, ['select-option', '--tab', tab, 'e5', 'red', 'blue']);
  expect(inputs).toEqual([
    { tab, target: 'e3', text: '007', submit: true, trusted: false },
    { tab, fields: [{ target: 'e4', value: true }] },
    { tab, target: 'e5', values: ['red', 'blue'] },
  ]);
  expect((await pillion(home, ['data', 'gossip'])).stdout).toMatch(/^invalid_arguments: kind/);
  await pillion(home, ['agent', 'scope', 'cli', '--read-only']);
  expect(await pillion(home, ['click', tab, 'e1'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^out_of_scope/),
  });
  await pillion(home, ['deny', 'off', 'own']);
  await pillion(home, ['deny', 'add', 'https://www.Site.test/x, other.test']);
  expect((await pillion(home, ['tabs'])).stdout).toBe('No tabs.\n');

  const scope = async (...flags: string[]) => (await pillion(home, ['agent', 'scope', 'cli', ...flags])).stdout;
  expect(await scope('--remote')).toContain('changes nothing; may call over the tailnet');
  expect(await scope('--reset', '--devices', 'Simulated', '--read-sites', 'www.a.test')).toBe(
    'cli: uses only simulated; reads only a.test; changes what it reads\n',
  );

  const other = await connectAgent(await pillionJson(home, 'agent', 'add', 'other'));
  expect((await pillion(home, ['tabs', '--as', 'Other'])).stderr).toMatch(/^name_taken.*PILLION_TOKEN/);
  await other.ok('browser_devices');
  await pillion(home, ['agent', 'remove', 'cli']);
  expect((await pillion(home, ['tabs'])).stderr).toContain(`delete ${join(home, 'tokens/cli')}`);
});

test('the stdio bridge says how to start the hub, recovers, and holds its own leases', async () => {
  const first = await connectOverStdio(home);
  expect((await first.client.listTools()).tools.length).toBeGreaterThan(20);
  expect(await first.error('browser_tabs')).toMatch(/^hub_down.*pillion hub/);
  hub = await startHubProcess(home);
  await first.ok('browser_devices');
  await hub.close();
  hub = await startHubProcess(home);
  await pairDevice();
  const click = { tab: 'simulated/1', target: 'e1' };
  await until('the click to work', () => first.ok('browser_click', click));

  const second = await connectOverStdio(home);
  expect(await second.error('browser_click', click)).toMatch(/^tab_leased: Another session of stdio/);
  expect(await second.ok('browser_tabs')).toContain('held by Another session of stdio');
  await first.close();
  await second.ok('browser_click', click);
  await second.close();
});

test("in a terminal, what widens access waits for the person's yes", async () => {
  const terminal = (hub = await startHubProcess(home, { terminal: true }));
  async function answer(prompt: string, word: string) {
    await until(prompt, () => terminal.output().includes(prompt));
    // A card ignores answers for its first half second.
    await sleep(600);
    terminal.type(word);
  }
  const denied = pillion(home, ['agent', 'add', 'sneaky']);
  await answer('Add the agent "sneaky"', 'no');
  expect(await denied).toMatchObject({ code: 1, stderr: expect.stringContaining('denied') });
  const adding = pillionJson(home, 'agent', 'add', 'wanted');
  await answer('Add the agent "wanted"', 'yes');
  const agent = await connectAgent(await adding);
  const pairing = pairDevice();
  await answer('pairs a new browser', 'y');
  const device = await pairing;
  expect((await pillionJson(home, 'agent', 'list')).map(({ name }: any) => name)).toEqual(['wanted']);

  const facts = {
    gesture: 'click' as const,
    url: 'https://site.test/1',
    control: { role: 'button', name: 'Place order\x1b[2J' },
  };
  const { onCommand } = device;
  device.onCommand = (frame) =>
    frame.permit.cleared.length > 0
      ? onCommand(frame)
      : { status: 'undecided', questions: [{ digest: '', url: facts.url, facts }] };
  const buying = agent.ok('browser_click', { tab: 'simulated/1', target: 'e1' });
  await answer('Place order', 'yes');
  expect(await buying).toContain('Saved');
  expect(terminal.output()).not.toContain('\x1b[2J');

  const [{ id }] = await pillionJson(home, 'device', 'list');
  await expect(callHub('device_update', { id, mayApprove: true })).rejects.toMatchObject({ code: 'not_allowed' });
  await expect(callHub('approval_decide', { id: 'q', approve: true })).rejects.toMatchObject({ code: 'not_allowed' });
  terminal.type('approver simulated on');
  await expect.poll(() => device.received.findLast(({ type }) => type === 'rules').rules.mayApprove).toBe(true);
});
