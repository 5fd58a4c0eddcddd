import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Tailnet } from '../../app/tailnet/tailnet.ts';
import { filesMatching, ROOT } from '../../build/paths.ts';
import { dialFrom, requestFrom, setDeviceAddress, startTestnet } from './testnet.ts';

const PORT = 7455;

async function testnet(...flags: string[]) {
  const net = await startTestnet(...flags);
  onTestFinished(() => net.close());
  return net;
}

function newHome() {
  const home = mkdtempSync(join(tmpdir(), 'pillion-node-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

/** The supervisor, in front of a server that tells each caller who they are and how much they sent. */
function supervise(home = newHome()) {
  const peers = new WeakMap();
  const server = createServer((request, response) => {
    void text(request).then(({ length }) =>
      response.end(JSON.stringify({ ...peers.get(request.socket), received: length })),
    );
  });
  const states: string[] = [];
  const announced: string[][] = [];
  const tailnet: Tailnet = new Tailnet({
    packageRoot: ROOT,
    home,
    port: PORT,
    adopt(socket, peer) {
      peers.set(socket, peer);
      server.emit('connection', socket);
    },
    recordChange: (_event, change) => change(),
    onHosts: (hosts) => announced.push(hosts),
    onChange: () => states.push(tailnet.status().state),
  });
  onTestFinished(() => tailnet.close());
  const reaches = (expected: object) => expect.poll(() => tailnet.status()).toMatchObject(expected);
  async function signIn() {
    await reaches({ signInUrl: expect.stringContaining('/auth/') });
    expect((await fetch(tailnet.status().signInUrl!)).status).toBe(200);
  }
  return { tailnet, ...tailnet.operations, home, states, announced, reaches, signIn };
}

function sidecarPids() {
  const children = execFileSync('ps', ['-o', 'pid=,comm=', '--ppid', String(process.pid)], { encoding: 'utf8' });
  return [...children.matchAll(/(\d+) pillion-tailnet/g)].map(([, pid]) => Number(pid));
}

async function whoCalls(proxy: string, ip: string, body?: string) {
  return JSON.parse((await requestFrom(proxy, `http://${ip}:${PORT}/`, { method: 'POST' }, body)).body);
}

test('starts nothing until it is turned on, then signs in by link and names each caller', async () => {
  const net = await testnet();
  const hub = supervise();
  expect(hub.tailnet.status()).toMatchObject({ state: 'off', hosts: [], installed: false });
  expect([sidecarPids(), readdirSync(hub.home)]).toEqual([[], []]);

  await hub.tailnet_on({ mode: 'embedded', controlUrl: net.url, hostname: 'Work Station' });
  await hub.reaches({ state: 'needs_sign_in' });
  await hub.signIn();
  await hub.reaches({ state: 'running', self: { nodeName: 'work-station', user: expect.stringContaining('@') } });
  expect(hub.announced).toEqual([['100.64.0.1', expect.stringMatching(/^fd7a:/), 'work-station.tail-test.ts.net']]);

  const [phone, laptop] = [await net.addNode('phone'), await net.addNode('laptop')];
  const caller = await whoCalls(phone, '100.64.0.1', 'x'.repeat(3_000_000));
  expect(caller).toMatchObject({ nodeName: 'phone', user: expect.stringContaining('@'), received: 3_000_000 });
  expect((await whoCalls(laptop, '100.64.0.1')).nodeId).not.toBe(caller.nodeId);
  // The control server listens on loopback at this port.
  await expect(dialFrom(phone, new URL(`http://100.64.0.1:${new URL(net.url).port}`))).rejects.toThrow('Nothing');
});

test('comes back by itself after a crash and after a restart, and forgets its keys on sign-out', async () => {
  const net = await testnet();
  const first = supervise();
  await first.tailnet_on({ mode: 'embedded', controlUrl: net.url });
  await first.signIn();
  await first.reaches({ state: 'running' });

  process.kill(sidecarPids()[0]!, 'SIGKILL');
  await expect.poll(() => first.states).toContain('crashed');
  await first.reaches({ state: 'running' });
  expect(first.announced.map(([ip]) => ip)).toEqual(['100.64.0.1', undefined, '100.64.0.1']);

  await first.tailnet.close();
  expect(sidecarPids()).toEqual([]);
  const second = supervise(first.home);
  await second.reaches({ state: 'running', hosts: expect.arrayContaining(['100.64.0.1']) });

  await second.tailnet_sign_out({});
  expect(second.tailnet.status()).toMatchObject({ state: 'off', hosts: [], controlUrl: net.url });
  expect([sidecarPids(), readdirSync(join(first.home, 'tailnet'))]).toEqual([[], ['settings.json']]);
  await second.tailnet_on({ mode: 'embedded' });
  await second.reaches({ state: 'needs_sign_in', signInUrl: expect.stringContaining(net.url) });
});

test('offers a new link when its key expires, and to renew it early', async () => {
  const net = await testnet();
  const hub = supervise();
  await hub.tailnet_on({ mode: 'embedded', controlUrl: net.url });
  await hub.signIn();
  await hub.reaches({ state: 'running' });
  await net.order('extend', { name: 'pillion' });
  await hub.reaches({ keyExpiresAt: expect.any(Number) });

  await hub.tailnet_renew_key({});
  await hub.signIn();
  await hub.reaches({ state: 'running', signInUrl: undefined });

  await net.order('expire', { name: 'pillion' });
  await hub.reaches({ state: 'expired', hosts: [], signInUrl: expect.any(String) });
  await net.order('extend', { name: 'pillion' });
  await hub.signIn();
  await hub.reaches({ state: 'running', hosts: expect.arrayContaining(['100.64.0.1']) });
});

test('names a wrong auth key, takes the right one without storing it, and waits for an administrator', async () => {
  const net = await testnet('-auth-key', 'tskey-auth-right', '-machine-auth');
  vi.stubEnv('TS_AUTHKEY', 'tskey-auth-right');
  onTestFinished(() => void vi.unstubAllEnvs());
  const hub = supervise();
  for (const authKey of ['', 'tskey-auth-wrong']) {
    await hub.tailnet_on({ mode: 'embedded', controlUrl: net.url, authKey });
    await hub.reaches({ state: 'failed', summary: expect.stringContaining('invalid authkey') });
  }
  await hub.tailnet_on({ mode: 'embedded', authKey: ' tskey-auth-right\n' });
  await hub.reaches({ state: 'needs_admin', hosts: [] });
  await net.order('approve', { name: 'pillion' });
  await hub.reaches({ state: 'running' });
  await expect(hub.tailnet_on({ mode: 'embedded', authKey: 'tskey-auth-other' })).rejects.toThrow('Sign out first');

  const stored = filesMatching(`${hub.home}/**`).map((file) => readFileSync(file, 'utf8'));
  expect(stored.join()).toContain('_machinekey');
  expect(stored.join()).not.toContain('tskey-auth');
});

test('says so when the control server does not answer', async () => {
  const net = await startTestnet();
  await net.close();
  const hub = supervise();
  await hub.tailnet_on({ mode: 'embedded', controlUrl: net.url });
  await hub.reaches({ state: 'failed', summary: expect.stringContaining('connection refused') });
});

test('binds only the address of an installed Tailscale, and follows it', async () => {
  const net = await testnet();
  const { socket, ip } = await net.order('installed', { name: 'desk' });
  vi.stubEnv('PILLION_TAILSCALE_SOCKET', socket);
  onTestFinished(() => void vi.unstubAllEnvs());
  setDeviceAddress(ip);
  const phone = await net.addNode('phone');
  const bound = () => execFileSync('ss', ['-Hltn', `sport = :${PORT}`], { encoding: 'utf8' }).match(/\S+:7455/g);

  const hub = supervise();
  expect(hub.tailnet.status().installed).toBe(true);
  await hub.tailnet_on({ mode: 'installed' });
  await hub.reaches({ state: 'running', hosts: [ip, 'desk.tail-test.ts.net'] });
  expect(bound()).toEqual([`${ip}:${PORT}`]);
  expect(await whoCalls(phone, ip)).toMatchObject({ nodeName: 'phone' });

  await net.order('move', { name: 'desk', ip: '100.64.9.9' });
  await hub.reaches({ state: 'failed', summary: expect.stringContaining('cannot listen') });
  setDeviceAddress('100.64.9.9');
  await hub.reaches({ state: 'running', hosts: ['100.64.9.9', 'desk.tail-test.ts.net'] });
  expect(bound()).toEqual([`100.64.9.9:${PORT}`]);
  expect(await whoCalls(phone, '100.64.9.9')).toMatchObject({ nodeName: 'phone' });

  await hub.tailnet_off({});
  expect(bound()).toBeNull();
});
