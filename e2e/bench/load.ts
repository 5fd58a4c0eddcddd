// 50 simulated devices with 1,000 tabs each, and 20 agents that make 1,000 MCP calls a second between them.
// `node e2e/bench/load.ts [SECONDS [CALLS_PER_SECOND]] [--console]`
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { callHub } from '../../app/control/client.ts';
import { startHubProcess } from '../harness/cli.ts';
import { startDesktop } from '../harness/desktop.ts';
import { startDisplay } from '../harness/display.ts';
import { SimulatedDevice, simulatedTab } from '../harness/simulated-device.ts';
import { scratchFolder, until } from '../harness/util.ts';
import { cpuMs, quantile, residentMb, round, timed } from './measure.ts';

// This process's own pauses count in every call that is under way, so they are kept short.
setFlagsFromString('--minor-gc-task-trigger=10');

const [DEVICES, TABS, AGENTS, WINDOW_S] = [50, 1000, 20, 10];
const { values: options, positionals } = parseArgs({
  options: { console: { type: 'boolean' } },
  allowPositionals: true,
});
const [seconds = 60, perSecond = 1000] = positionals.map(Number);

async function headless() {
  const home = (process.env.PILLION_HOME = scratchFolder('load'));
  const started = await startHubProcess(home);
  return {
    ...started,
    call: callHub,
    useConsole: undefined,
    close: () => started.close().then(() => rmSync(home, { recursive: true })),
  };
}

async function withConsole() {
  process.env.DISPLAY = (await startDisplay()).name;
  const desktop = await startDesktop();
  await desktop.call('settings_update', { setupDone: true });
  async function useConsole() {
    const times = [];
    for (const screen of ['Audit log', 'Queue', 'Overview'])
      times.push(await sleep(2000).then(() => timed(() => desktop.goTo(screen))));
    return Math.round(Math.max(...times));
  }
  const { mcpUrl: url } = await desktop.call('status', {});
  return { url, pid: desktop.app.process().pid!, call: desktop.call, useConsole, close: () => desktop.close() };
}

const hub = await (options.console ? withConsole() : headless());
for (let index = 0; index < DEVICES; index++) {
  const device = new SimulatedDevice();
  device.tabs = Array.from({ length: TABS }, (_, id) =>
    simulatedTab(id, `https://site-${id % 97}.test/articles/${index}/${id}`),
  );
  await device.pair((await hub.call('pairing_start', {})).url);
  device.tabs = [];
  setInterval(() => device.send({ type: 'ping', sentAt: 0 }), 15_000);
}
await until('all devices', async () => (await hub.call('status', {})).devices.live === DEVICES);
const names = (await hub.call('devices_list', {})).map(({ name }) => name);
const tokens: string[] = [];
for (let index = 0; index < AGENTS; index++)
  tokens.push((await hub.call('agent_add', { name: `agent ${index}` })).token);

// Bare HTTP, so that the two cores go to the hub and not to 20 copies of the SDK's client.
const pool = new Agent({ keepAlive: true, maxSockets: 200 });
async function call(count: number): Promise<boolean> {
  const agent = count % AGENTS;
  const device = names[Math.floor(count / AGENTS) % DEVICES]!;
  const tab = `${device}/${1 + agent * 50 + (Math.floor(count / 1000) % 50)}`;
  const mix = Math.floor(count / 7) % 20;
  const params =
    mix === 0
      ? { name: 'browser_tabs', arguments: { device, query: `site-${count % 97}.` } }
      : mix < 10
        ? { name: 'browser_snapshot', arguments: { tab } }
        : { name: 'browser_click', arguments: { tab, target: `e${count}` } };
  const headers = {
    authorization: `Bearer ${tokens[agent]}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const outgoing = request(hub.url, { method: 'POST', agent: pool, headers });
  const [response] = await once(
    outgoing.end(JSON.stringify({ jsonrpc: '2.0', id: count, method: 'tools/call', params })),
    'response',
  );
  const body = await text(response);
  return body.includes(`${device}/`) && !body.includes('isError');
}

// Calls start on schedule whether or not earlier ones have finished. A simulated device answers at once, so the whole
// time of a call is an upper bound on the hub's share.
const rows = [];
const measured: number[][] = [];
let count = 0;
for (let window = 0; window <= seconds / WINDOW_S; window++) {
  const rate = window === 0 ? perSecond / 2 : perSecond;
  const [startedAt, cpuBefore] = [performance.now(), cpuMs(hub.pid)];
  const calls: Promise<number>[] = [];
  const slowestScreen = hub.useConsole?.();
  while (calls.length < rate * WINDOW_S) {
    while (calls.length < Math.min(rate * WINDOW_S, ((performance.now() - startedAt) * rate) / 1000)) {
      const sentAt = performance.now();
      calls.push(call(count++).then((worked) => (worked ? performance.now() - sentAt : Number.NaN)));
    }
    await sleep(1);
  }
  const times = await Promise.all(calls);
  const elapsed = performance.now() - startedAt;
  if (window > 0) measured.push(times);
  rows.push({
    window: window === 0 ? 'warm-up' : window,
    'calls/s': Math.round((times.length / elapsed) * 1000),
    failed: times.filter(Number.isNaN).length,
    'p50 ms': round(quantile(times, 0.5)),
    'p99 ms': round(quantile(times, 0.99)),
    'hub CPU %': Math.round(((cpuMs(hub.pid) - cpuBefore) / elapsed) * 100),
    'hub MB': residentMb(hub.pid),
    ...(slowestScreen && { 'slowest screen ms': await slowestScreen }),
  });
}
console.table(rows);
console.log(`p99 of all calls after the warm-up: ${round(quantile(measured.flat(), 0.99))} ms`);
await hub.close();
process.exit();
