// Archives loaded pages of the Python manual while another agent keeps calling: node e2e/bench/archive.ts [TABS] [DEPTH...]
import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { loadavg } from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { finished, tabsInBrowser } from '../archive/fixtures.ts';
import { startDisplay } from '../harness/display.ts';
import { startRide, until } from '../harness/ride.ts';
import { PYTHON_MANUAL } from '../harness/site.ts';
import { cpuMs, median, quantile, residentMb, round, timed } from './measure.ts';

const [tabCount = 100, ...depths] = process.argv.slice(2).map(Number);
process.env.DISPLAY = (await startDisplay()).name;
const ride = await startRide();

/** Processor time says more than the clock does on a busy machine. */
function cpuSeconds() {
  const browser = execFileSync('pgrep', ['-g', String(ride.browser.pid)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return [cpuMs(process.pid), browser.reduce((sum, pid) => sum + cpuMs(Number(pid)), 0)].map((ms) => ms / 1000);
}

try {
  const manual = globSync('library/*.html', { cwd: PYTHON_MANUAL }).sort();
  const tabs = [];
  // Spread evenly over the library reference, so that its longest pages take their share.
  for (let index = 0; index < tabCount; index++) {
    const page = manual[Math.floor((index * manual.length) / tabCount)];
    tabs.push(await ride.openAsPerson(ride.site.url(`/python/${page}`, `docs${index % 10}.test`), true));
  }
  const other = await ride.addAgent('other');
  const tab = await ride.openAsPerson(ride.site.page('<p>Another agent works here</p>'));
  await until('every tab to load', async () =>
    (await tabsInBrowser(ride)).every(({ status }) => status === 'complete'),
  );
  await other.ok('browser_read', { tab });

  for (const depth of depths.length > 0 ? depths : [1, 4]) {
    const stalls = monitorEventLoopDelay({ resolution: 1 });
    const calls: number[] = [];
    const memory: number[] = [];
    let summary = '';
    const calling = async () => {
      for (; !summary; await sleep(100)) {
        calls.push(await timed(() => other.ok('browser_read', { tab })));
        memory.push(residentMb(process.pid));
      }
    };
    const cpuBefore = cpuSeconds();
    stalls.enable();
    const [took] = await Promise.all([
      timed(async () => (summary = await finished(ride.agent, 'archive_create', { depth, tabs }))),
      calling(),
    ]);
    stalls.disable();
    console.log(summary);
    console.log({
      depth,
      seconds: round(took / 1000),
      cpuSecondsOfHubAndBrowser: cpuSeconds().map((seconds, index) => round(seconds - cpuBefore[index]!)),
      longestStallMs: round(stalls.max / 1e6),
      otherAgentMs: { median: round(median(calls)), p95: round(quantile(calls, 0.95)) },
      // The hub shares this process with the test server and the agents.
      residentMbByQuarter: [0.25, 0.5, 0.75, 0.99].map((part) => memory[Math.floor(part * memory.length)]),
      load: round(loadavg()[0]!),
    });
  }
} finally {
  await ride.close();
}
process.exit();
