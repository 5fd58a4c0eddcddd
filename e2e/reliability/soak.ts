import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAgent, handleIn, ticketIn, type Agent, type Reply } from '../harness/agent.ts';
import { startBrowser, type Browser } from '../harness/browser.ts';
import { pillion, pillionJson, startHubProcess } from '../harness/cli.ts';
import { startSite } from '../harness/site.ts';
import { scratchFolder, until } from '../harness/util.ts';
import { startFlakyLink, type FlakyLink } from './flaky-link.ts';

const BROWSERS = 3;
const TABS_EACH = 2;

export interface SoakPlan {
  actions: number;
  /** One fault is started after each so many actions. */
  faultEvery: number;
  /** 1 gives absences their real length. */
  timeScale: number;
}

interface Rig {
  browser: Browser;
  link: FlakyLink;
  busy?: boolean;
}

function counterPage(ids: number[]) {
  const buttons = ids.map((id) => `<button id="b${id}">${id}</button>`).join(' ');
  return `<title>Counter</title><body onclick="event.target.id && fetch('/count?id=' + event.target.id.slice(1), { keepalive: true })">${buttons}`;
}

/** What a well-behaved agent does: repeat a call whose answer was lost, and poll a ticket. */
async function callToTheEnd(agent: Agent, input: object): Promise<Reply> {
  const answered = (name: string, given: object) => until('the hub to answer', () => agent.call(name, given));
  let reply = await answered('browser_click', input);
  while (/^.*(queued|running) t_/.test(reply.text))
    reply = await answered('browser_poll', { ticket: ticketIn(reply.text) });
  return reply;
}

/** Counts clicks at the page's own server while real processes are killed, frozen and cut off. */
export async function soak(
  { actions, faultEvery, timeScale }: SoakPlan,
  log: (line: string) => void = () => undefined,
) {
  const home = scratchFolder('soak');
  const site = await startSite();
  site.route('/count', () => 'counted');
  let hub = await startHubProcess(home);
  const access = await pillionJson(home, 'agent', 'add', 'soak');
  const rigs: Rig[] = [];
  const lanes: { agent: Agent; tab: string; ids: number[] }[] = [];
  const endings = new Map<number, string>();
  const faults: Record<string, number> = {};
  const underWay: Promise<unknown>[] = [];
  let restarting: Promise<unknown> | undefined;

  const FAULTS: Record<string, (rig: Rig, round: number) => unknown> = {
    hubKilled: () =>
      (restarting ??= (async () => {
        await hub.close('SIGKILL');
        hub = await startHubProcess(home, { port: hub.port });
        restarting = undefined;
      })()),
    async workerStopped({ browser }) {
      await browser.stopWorker();
      // Any tab event starts it again, which spares the run a wait for the 30 s alarm.
      await browser.cdp.send('Target.closeTarget', { targetId: await browser.open('about:blank', true) });
    },
    socketCut: ({ link }) => link.cut(),
    async halfOpen({ link }) {
      link.goHalfOpen();
      await sleep(70_000 * timeScale);
      link.cut();
    },
    async dozed({ browser, link }, round) {
      browser.signal('SIGSTOP');
      await sleep(8000 * timeScale);
      link.cut();
      await sleep((35_000 + ((round * 37_000) % 90_000)) * timeScale);
      browser.signal('SIGCONT');
    },
  };
  // The long absences come once in each twelve faults, or the run would mostly be waiting.
  const ROTATION =
    'hubKilled workerStopped socketCut halfOpen dozed hubKilled socketCut workerStopped hubKilled socketCut workerStopped'.split(
      ' ',
    );

  function startFault(round: number) {
    const name = ROTATION[round % ROTATION.length]!;
    const rig = [...rigs.slice(round % BROWSERS), ...rigs].find(({ busy }) => !busy);
    if (!rig) return;
    faults[name] = (faults[name] ?? 0) + 1;
    rig.busy = true;
    // A few milliseconds on, so that it falls at a different step of some command each time.
    underWay.push(
      sleep((round * 7) % 23)
        .then(() => FAULTS[name]!(rig, round))
        .finally(() => (rig.busy = false)),
    );
  }

  try {
    for (let index = 0; index < BROWSERS; index++) {
      const link = await startFlakyLink(hub.port);
      const { url, extensionDir } = await pillionJson(home, 'pair');
      rigs.push({
        link,
        browser: await startBrowser({ url, extensionDirs: [extensionDir], args: [link.browserFlag] }),
      });
      const device = await until(
        'pairing',
        async () => (await pillionJson(home, 'device', 'list')).filter(({ tier }: any) => tier === 'live')[index]?.name,
      );
      for (let count = 0; count < TABS_EACH; count++) {
        const ids = Array.from({ length: actions }, (_, id) => id).filter(
          (id) => id % (BROWSERS * TABS_EACH) === lanes.length,
        );
        const agent = await connectAgent(access);
        lanes.push({
          agent,
          ids,
          tab: handleIn(await agent.ok('browser_tab_open', { device, url: site.page(counterPage(ids)) })),
        });
      }
    }

    const startedAt = Date.now();
    const working = lanes.map(async ({ agent, tab, ids }, lane) => {
      for (const id of ids) {
        const reply = await callToTheEnd(agent, {
          tab,
          target: `#b${id}`,
          idempotencyKey: lane % 2 === 0 ? `click-${id}` : undefined,
        });
        endings.set(id, reply.isError ? reply.text.split(':', 1)[0]! : 'done');
        if (reply.isError) log(`${id}: ${reply.text}`);
        if (endings.size % faultEvery === 0) startFault(endings.size / faultEvery - 1);
        if (endings.size % 500 === 0) log(`${endings.size} of ${actions}`);
      }
    });
    await Promise.all(working);
    await Promise.all(underWay);

    const counts = Map.groupBy(site.received('/count'), ({ query }) => Number(query.get('id')));
    const ended = (matches: (ending: string) => boolean) =>
      [...endings].filter(([, ending]) => matches(ending)).map(([id]) => id);
    const { running, queued } = await pillionJson(home, 'status');
    return {
      actions: endings.size,
      seconds: Math.round((Date.now() - startedAt) / 1000),
      faults,
      endings: Object.fromEntries(
        [...Map.groupBy(endings.values(), (ending) => ending)].map(([ending, all]) => [ending, all.length]),
      ),
      duplicates: [...counts].filter(([, all]) => all.length > 1).map(([id]) => id),
      acknowledgedButMissing: ended((ending) => ending === 'done').filter((id) => !counts.has(id)),
      refusedButRan: ended((ending) => ending !== 'done' && ending !== 'outcome_unknown').filter((id) =>
        counts.has(id),
      ),
      openTickets: running + queued,
      chainIntact: (await pillion(home, ['audit', 'verify'])).code === 0,
    };
  } finally {
    await Promise.allSettled(underWay);
    for (const { browser, link } of rigs) await browser.close().finally(() => link.close());
    await hub.close();
    site.close();
    rmSync(home, { recursive: true });
  }
}

export const CLEAN = {
  duplicates: [],
  acknowledgedButMissing: [],
  refusedButRan: [],
  openTickets: 0,
  chainIntact: true,
};
