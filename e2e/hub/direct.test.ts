import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { PillionClient } from '../../app/agents/client.ts';
import type { CommandFrame } from '../../shared/protocol/frames.ts';
import { connectOverStdio } from '../harness/cli.ts';
import { startSimulatedRide, type SimulatedRide } from '../harness/simulated-ride.ts';
import { until } from '../harness/util.ts';

let ride: SimulatedRide;
beforeAll(async () => {
  ride = await startSimulatedRide();
});
afterAll(() => ride.close());

const overStdio = () =>
  connectOverStdio(ride.hub.home, { PILLION_URL: ride.access.url, PILLION_TOKEN: ride.access.token });
const showing = (words: string) => ({
  status: 'done' as const,
  output: { url: 'https://site.test/1', title: '', text: words },
  acted: [],
});

test("the agents' socket refuses a bad token, Host or Origin", async () => {
  async function refusal(headers: Record<string, string>) {
    const socket = new WebSocket(new URL('/agent', ride.access.url), {
      headers: { authorization: `Bearer ${ride.access.token}`, ...headers },
    });
    const [, response] = await once(socket, 'unexpected-response');
    return `${response.statusCode} ${await text(response)}`;
  }
  expect(await refusal({ authorization: 'Bearer wrong' })).toMatch(/^401.*pillion agent add/);
  expect(await refusal({ authorization: '' })).toMatch(/^401/);
  expect(await refusal({ host: `rebound.test:${ride.hub.addresses.port}` })).toMatch(/^403.*bad_host/);
  for (const origin of ['http://site.test', 'null']) expect(await refusal({ origin })).toMatch(/^403.*bad_origin/);
});

test('a renewed token ends an open connection at its next call', async () => {
  const { token, agent } = ride.hub.agents.add('renewed');
  const client = new PillionClient({ url: ride.access.url, token });
  await client.run('browser_devices', {});
  ride.hub.agents.renewToken(agent.id);
  await expect(client.run('browser_devices', {})).rejects.toMatchObject({ code: 'bad_token' });
});

test('a request that is too large is refused alone, and many calls share one connection', async () => {
  const client = new PillionClient({ ...ride.access, session: 'many' });
  const calls = Array.from({ length: 30 }, () => client.run('browser_devices', {}));
  await expect(client.run('browser_tabs', { query: 'a'.repeat(5e6) })).rejects.toMatchObject({ code: 'too_large' });
  for (const { devices } of await Promise.all(calls)) expect(devices).toHaveLength(1);
});

test('a call to a hub that has gone silent ends', async () => {
  const silent = new WebSocketServer({ host: '127.0.0.1', port: 0, autoPong: false });
  await once(silent, 'listening');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const { port } = silent.address() as AddressInfo;
  const call = new PillionClient({ url: `http://127.0.0.1:${port}/mcp`, token: 'any' }).call('browser_devices', {});
  const [socket] = await once(silent, 'connection');
  await once(socket, 'message');
  vi.advanceTimersByTime(30_000);
  vi.useRealTimers();
  await expect(call).rejects.toMatchObject({ code: 'hub_lost' });
  silent.close();
});

test('any text crosses the stdio bridge whole', async () => {
  const words = `one\u2028two\u2029three\r\n"😀"${'\\'.repeat(300_000)}`;
  ride.device.onCommand = () => showing(words);
  const agent = await overStdio();
  expect(await agent.ok('browser_read', { tab: 'phone/1' })).toContain(words);
  await expect(agent.client.callTool({ name: 5 as any })).rejects.toMatchObject({ code: -32_602 });
  await agent.close();
});

test('an action that a stdio client gives up on is not run again by its retry', async () => {
  const sent: CommandFrame[] = [];
  ride.device.onCommand = (frame) => void sent.push(frame);
  const agent = await overStdio();
  const call = { name: 'browser_click', arguments: { tab: 'phone/1', target: 'e9' } };
  const impatience = new AbortController();
  const first = agent.client.callTool(call, undefined, { signal: impatience.signal });
  await until('the click to start', () => sent.length === 1);
  impatience.abort();
  await expect(first).rejects.toThrow('abort');
  await until('the hub to hear', () => ride.hub.tickets.pending().every(({ waiters }) => waiters.size === 0));
  ride.device.send({ type: 'result', id: sent[0]!.id, attempt: 1, result: showing('Clicked') });
  expect(await agent.ok(call.name, call.arguments)).toMatch(/identical earlier call.*Clicked/s);
  expect(sent).toHaveLength(1);
  await agent.close();
});
