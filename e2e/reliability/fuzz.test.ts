import * as fc from 'fast-check';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { TOOL_NAMES } from '../../app/agents/tools.ts';
import { commandNamed } from '../../shared/commands/catalogue.ts';
import { DEVICE_REQUESTS } from '../../shared/protocol/requests.ts';
import { simulatedTab } from '../harness/simulated-device.ts';
import { startSimulatedRide, type SimulatedRide } from '../harness/simulated-ride.ts';

let ride: SimulatedRide;
beforeAll(async () => {
  ride = await startSimulatedRide();
});
afterAll(() => ride.close());

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(
    '',
    'phone/1',
    'phone',
    'https://site.test/',
    'http://[',
    '__proto__',
    'file:///',
    '\0',
    -1,
    1e308,
    true,
  ),
);

/** A valid message with one part replaced or removed, which gets far deeper into the code than noise does. */
function mutated(valid: unknown): fc.Arbitrary<unknown> {
  if (typeof valid !== 'object' || valid === null || Object.keys(valid).length === 0) return odd;
  return fc.constantFrom(...Object.keys(valid)).chain((key) => {
    const part = fc.oneof(
      { weight: 4, arbitrary: mutated((valid as any)[key]) },
      { weight: 1, arbitrary: fc.option(odd, { nil: undefined }) },
    );
    return part.map((value) => Object.assign(structuredClone(valid), { [key]: value }));
  });
}

async function expectHubToWork() {
  await ride.call('resume', {});
  await ride.goOffline();
  await ride.comeBack();
  ride.device.send({ type: 'paused', paused: false });
  await expect.poll(() => ride.agent.ok('browser_tabs')).toContain('https://site.test/1');
  expect(await ride.call('audit_verify', {})).toMatchObject({ intact: true });
}

test('any arguments to any tool get an answer with a stable code', async () => {
  const calls = fc.constantFrom(...TOOL_NAMES.filter((name) => name !== 'browser_narrow_scope')).chain((name) => {
    const keys = Object.keys(commandNamed(name).input.shape);
    const shape = Object.fromEntries(
      keys.map((key) => [key, key === 'tab' ? fc.oneof(fc.constant('phone/1'), odd) : fc.oneof(odd, fc.string())]),
    );
    return fc.tuple(fc.constant(name), fc.record(shape, { requiredKeys: keys.filter((key) => key === 'tab') }));
  });
  const property = fc.asyncProperty(calls, async ([name, input]) => {
    const { text, isError } = await ride.agent.call(name, input);
    expect(text).toMatch(isError ? /^(?!internal_error)[a-z_]+: \S/ : /\S/);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test('malformed MCP messages get a protocol error', async () => {
  const valid = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'browser_tabs', arguments: { query: 'a' }, _meta: { progressToken: 1 } },
  };
  const bodies = fc.oneof(
    mutated(valid).map((each) => JSON.stringify(each)),
    odd.map((each) => JSON.stringify(each)),
    fc.uint8Array(),
  );
  const headers = {
    authorization: `Bearer ${ride.access.token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const property = fc.asyncProperty(bodies, async (body) => {
    const response = await fetch(ride.access.url, { method: 'POST', headers, body });
    expect(await response.text()).not.toContain('internal_error');
    expect(response.status).toBeLessThan(500);
  });
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

test("a malformed message on the agents' socket is answered or closes it", async () => {
  const valid = { id: 1, request: { op: 'call', name: 'browser_tabs', input: { query: 'a' }, as: 'mcp' } };
  const messages = fc.oneof(
    mutated(valid).map((each) => JSON.stringify(each)),
    fc.uint8Array(),
  );
  const headers = { authorization: `Bearer ${ride.access.token}` };
  const property = fc.asyncProperty(messages, async (message) => {
    const socket = new WebSocket(new URL('/agent', ride.access.url), { headers });
    await once(socket, 'open');
    socket.send(message);
    socket.send(JSON.stringify(valid));
    const [reply] = await Promise.race([once(socket, 'message'), once(socket, 'close')]);
    expect(String(reply)).toMatch(/^(1008$|\d+ (result|failure)\n(?!.*internal_error))/);
    socket.terminate();
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test('a malformed result fails its command, and nothing else', async () => {
  const facts = { gesture: 'click', url: 'https://site.test/1', control: { role: 'button', name: 'Save' } };
  const effects = [{ kind: 'new_tab', url: 'https://site.test/2', tabId: 1 }];
  const valid = {
    status: 'done',
    output: { url: 'https://site.test/1', title: '', text: '', effects, notes: ['a'] },
    acted: [facts],
  };
  const property = fc.asyncProperty(mutated(valid.output), async (output) => {
    ride.device.onCommand = () => ({ ...valid, output }) as any;
    const { text, isError } = await ride.agent.call('browser_click', { tab: 'phone/1', target: 'e1' });
    expect(text).toMatch(isError ? /^(outcome_unknown|site_refused)/ : /^phone\/1/);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test('malformed frames from a device are named to it, and the hub goes on', async () => {
  const valid = [
    { type: 'tabs', complete: false, tabs: [simulatedTab(5)], removed: [5], replaced: [[5, 6]], focusedWindowId: 1 },
    { type: 'result', id: 't_1', attempt: 1, result: { status: 'undecided', questions: [{ digest: 'd', url: 'u' }] } },
    { type: 'effects', id: 't_1', effects: [{ kind: 'request', url: 'u' }] },
    { type: 'progress', id: 't_1', progress: { progress: 1 } },
    { type: 'paused', paused: false },
    ...Object.keys(DEVICE_REQUESTS).map((name) => ({
      type: 'request',
      id: '1',
      name,
      input: { command: 't_1', file: 'f' },
    })),
  ];
  const frames = fc.oneof(...valid.map(mutated), odd);
  for (const frame of await fc.sample(frames, { seed: 4, numRuns: 3000 })) ride.device.send(frame);
  for (const noise of await fc.sample(fc.uint8Array(), { seed: 5, numRuns: 100 })) ride.device.socket.send(noise);
  ride.device.socket.send('['.repeat(100_000));
  ride.device.send({ type: 'ping', sentAt: 77 });
  await expect.poll(() => ride.device.received.some(({ sentAt }) => sentAt === 77)).toBe(true);
  expect(ride.device.received.filter(({ type }) => type === 'bad_frame').length).toBeGreaterThan(1000);
  expect(ride.device.received.filter(({ failure }) => failure?.code === 'internal_error')).toEqual([]);
  await expectHubToWork();
});
