// What a call to an app's tool costs, from an MCP client to the page and back. Build first.
import { loadavg } from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { appPage } from '../apps/pages.ts';
import { startDisplay } from '../harness/display.ts';
import { startRide } from '../harness/ride.ts';
import { median, quantile, round, timed } from './measure.ts';

const WARM_UP = 100;
const RUNS = 300;

const display = await startDisplay();
const ride = await startRide({ browser: { display: display.name, args: ['--enable-features=WebMCP'] } });
const tools = {
  'get.one': '() => 1',
  'export.huge': '() => ({ content: new Uint8Array(100 * 2 ** 20).fill(7), mimeType: "video/mp4" })',
};
const abp = await ride.open(appPage(ride.site, { tools }));
const webMcp = await ride.open(
  `<script>document.modelContext.registerTool({ name: 'get_one', description: 'Returns 1.', annotations: { readOnlyHint: true }, execute: () => 1 })</script>`,
  'localhost',
);

const connectMs = round(await timed(() => ride.agent.ok('app_tools', { tab: abp.tab })));
const calls: Record<string, [tool: string, input: object]> = {
  'hub only (browser_devices)': ['browser_devices', {}],
  'ABP call': ['app_call', { tab: abp.tab, name: 'get.one' }],
  'WebMCP call': ['app_call', { tab: webMcp.tab, name: 'get_one' }],
};
const rows: Record<string, object> = {};
for (const [label, [tool, input]] of Object.entries(calls)) {
  const samples = [];
  for (let run = 0; run < WARM_UP + RUNS; run++) samples.push(await timed(() => ride.agent.ok(tool, input)));
  const warm = samples.slice(WARM_UP);
  rows[label] = {
    'fastest ms': round(Math.min(...warm)),
    'median ms': round(median(warm)),
    'p95 ms': round(quantile(warm, 0.95)),
  };
}
console.table(rows);

const stalls = monitorEventLoopDelay();
stalls.enable();
const hugeMs = await timed(async () => {
  const reply = await ride.agent.ok('app_call', { tab: abp.tab, name: 'export.huge' });
  if (/running t_/.test(reply)) await ride.agent.settle(reply);
});
console.log({
  connectMs,
  hundredMbSeconds: round(hugeMs / 1000),
  longestHubStallMs: round(stalls.max / 1e6),
  load: round(loadavg()[0]!),
});

await ride.close();
display.close();
