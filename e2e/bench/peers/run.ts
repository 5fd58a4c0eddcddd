// `npm run bench [-- --only REGEX] [--solo] [--chart FILE]`: Pillion and its peers, side by side in one run.
import { encode } from 'gpt-tokenizer';
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startBrowser } from '../../harness/browser.ts';
import { startDisplay } from '../../harness/display.ts';
import { startSite } from '../../harness/site.ts';
import { scratchFolder } from '../../harness/util.ts';
import { median, round } from '../measure.ts';
import { drawChart } from './chart.ts';
import type { Contender } from './contender.ts';
import { operationsOn, type Operation } from './operations.ts';
import { servePages } from './pages.ts';
import { pillion } from './pillion.ts';
import { agentBrowser, devTools, installPeers, playwright } from './rivals.ts';
import { runTask, sumOf, tasksOn, tokensOf, type Cost } from './tasks.ts';

const WARM_UPS = 5;
/** Lets one contender's trailing work end before the next is timed. */
const REST_MS = 60;

const { values: options } = parseArgs({
  options: { only: { type: 'string', default: '' }, solo: { type: 'boolean' }, chart: { type: 'string' } },
});
const isWanted = (name: string) => new RegExp(options.only, 'i').test(name);

const site = await startSite();
const pages = servePages(site);
const folders: string[] = [];
const newFolder = () => folders[folders.push(scratchFolder('bench')) - 1]!;
// A screen each, so that no window covers another and gets it throttled.
const onOwnScreen = async () => ({ display: (await startDisplay()).name });

const contenders: Contender[] = [await pillion('stdio', newFolder(), pages.form, await onOwnScreen())];
if (!options.solo) {
  installPeers();
  contenders.push(await pillion('HTTP', newFolder(), pages.form, await onOwnScreen()));
  for (const start of [playwright, devTools, agentBrowser]) {
    contenders.push(await start(await startBrowser({ url: pages.form, ...(await onOwnScreen()) }), newFolder()));
  }
}

async function measure({ prepare, samples = 15 }: Operation) {
  const runs = [];
  for (const contender of contenders)
    runs.push({ contender, trial: await prepare(contender), times: [] as number[], tokens: 0 });
  const warmUps = samples < 15 ? 2 : WARM_UPS;
  for (let sample = 0; sample < warmUps + samples; sample++) {
    for (const turn of runs.keys()) {
      const run = runs[(turn + sample) % runs.length]!;
      await sleep(REST_MS);
      run.contender.calls.length = 0;
      const startedAt = performance.now();
      const reply = await run.trial.run(sample);
      if (sample >= warmUps) run.times.push(performance.now() - startedAt);
      await run.trial.check(reply, sample);
      if (sample === warmUps) run.tokens = tokensOf(run.contender.calls);
    }
  }
  for (const { trial } of runs) await trial.finish?.();
  return runs.map(({ times, tokens }) => ({ ms: median(times), tokens }));
}

/** Pillion over stdio, as the peers run, against the best of them. */
const bestPeer = (values: number[]) => Math.min(...values.slice(2));
const share = (values: number[]) => `${Math.round((values[0]! / bestPeer(values)) * 100)}%`;
const printRow = (...cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);
function printHead(first: string, ...last: string[]) {
  const names = [first, ...contenders.map(({ name }) => name), ...last];
  console.log();
  printRow(...names);
  printRow(...names.map(() => '---'));
}

try {
  const timed = [];
  printHead('ms / tokens', 'Speed', 'Tokens');
  for (const operation of operationsOn(pages).filter(({ name }) => isWanted(name))) {
    const results = await measure(operation);
    const times = results.map(({ ms }) => ms);
    timed.push({ ...operation, ours: times[0]!, theirs: bestPeer(times) });
    printRow(
      operation.name,
      ...results.map(({ ms, tokens }) => `${round(ms)} / ${tokens}`),
      `${(bestPeer(times) / times[0]!).toFixed(1)}x`,
      share(results.map(({ tokens }) => tokens)),
    );
  }
  const headline = timed.filter((each) => each.headline);
  const mean = Math.exp(headline.reduce((sum, { ours, theirs }) => sum + Math.log(theirs / ours), 0) / headline.length);
  console.log(`\nGeometric mean of the first ${headline.length} rows: ${mean.toFixed(2)}x the best peer on each.`);
  if (options.chart) writeFileSync(options.chart, drawChart(timed));

  const played: [string, Record<keyof Cost, Cost>[]][] = [];
  for (const [name, turns] of Object.entries(tasksOn(pages)).filter(([each]) => isWanted(`task ${each}`))) {
    const costs = [];
    for (const contender of contenders) costs.push(await runTask(contender, turns));
    played.push([name, costs]);
  }
  const printCosts = (name: string, costs: Cost[]) =>
    printRow(
      name,
      ...costs.map(({ calls, tokens }) => `${calls} / ${tokens}`),
      share(costs.map(({ calls }) => calls)),
      share(costs.map(({ tokens }) => tokens)),
    );
  if (played.length > 0) {
    printHead('calls / tokens', 'Calls', 'Tokens');
    for (const [name, costs] of played)
      printCosts(
        name,
        costs.map(({ tokens }) => tokens),
      );
    for (const spared of ['tokens', 'calls'] as const) {
      const totals = contenders.map((_, index) => sumOf(played.map(([, costs]) => costs[index]![spared])));
      printCosts(`All, sparing ${spared}`, totals);
    }
  }

  const lists = await Promise.all(contenders.map(async ({ agent }) => (await agent.client.listTools()).tools));
  printHead('tools / tokens');
  printRow('Tool list', ...lists.map((tools) => `${tools.length} / ${encode(JSON.stringify(tools)).length}`));
} finally {
  for (const contender of contenders) await contender.close().finally(() => contender.browser.close());
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
}
process.exit();
