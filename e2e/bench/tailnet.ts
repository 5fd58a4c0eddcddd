// `node e2e/bench/tailnet.ts`: the same calls to a browser on loopback and to one on another node of the test tailnet.
import { startDisplay } from '../harness/display.ts';
import { handleIn, startRide, until } from '../harness/ride.ts';
import { isIsolated, runIsolated } from '../tailnet/isolation.ts';
import { signIn, startRemoteBrowser } from '../tailnet/remote.ts';
import { startTestnet } from '../tailnet/testnet.ts';

const WARM_UP = 30;
const ROUNDS = 300;
const PAGE = '<h1>Counter</h1><button onclick="this.nextSibling.textContent++">Add</button><output>0</output>';
const CALLS = { browser_snapshot: {}, browser_click: { target: 'button' } };

function summary(times: number[]) {
  const sorted = times.slice(WARM_UP).toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(sorted.length * share)]!.toFixed(1);
  return `${at(0.5)} ms (p95 ${at(0.95)})`;
}

async function measure() {
  const display = await startDisplay();
  process.env.DISPLAY = display.name;
  const [net, ride] = await Promise.all([startTestnet(), startRide()]);
  await signIn(ride.call, net);
  const { url, extensionDir } = await ride.call('pairing_start', {});
  const remote = await startRemoteBrowser(await net.addNode('remote'), { url, extensionDirs: [extensionDir] });
  await until('the remote browser', async () => (await ride.call('status', {})).devices.live === 2);

  const tabs: string[] = [];
  for (const device of ['laptop', 'remote']) {
    tabs.push(handleIn(await ride.agent.ok('browser_tab_open', { url: ride.site.page(PAGE), device })));
  }
  const table: Record<string, object> = {};
  for (const [tool, input] of Object.entries(CALLS)) {
    const times = tabs.map((): number[] => []);
    // In turns, so that both meet the same load.
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const [index, tab] of tabs.entries()) {
        const startedAt = performance.now();
        await ride.agent.ok(tool, { tab, ...input });
        times[index]!.push(performance.now() - startedAt);
      }
    }
    table[tool] = { loopback: summary(times[0]!), tailnet: summary(times[1]!) };
  }
  console.table(table);
  await remote.close();
  await ride.close();
  await net.close();
  display.close();
}

if (isIsolated()) await measure();
else runIsolated([import.meta.filename]);
