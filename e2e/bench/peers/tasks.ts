import { encode } from 'gpt-tokenizer';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../harness/util.ts';
import type { Action, Contender, Control } from './contender.ts';
import { FIELDS, type Pages } from './pages.ts';

// A task is a list of turns. As with a model, a turn may use only controls that an earlier reply showed, and ends when
// a reply shows what the next one needs. A look that comes too early or misses is not charged to anyone.

/** A model takes longer than this between turns, so no tool meets a menu that is still sliding open. */
const THINKING_MS = 500;

interface Turn {
  act: (ref: (control: Control) => string) => Action[];
  needs: (Control | string)[];
}

const link = (name: string) => ({ role: 'link', name });
const button = (name: string) => ({ role: 'button', name });
const textbox = (name: string) => ({ role: 'textbox', name });
const goTo = (url: string, ...needs: Turn['needs']): Turn => ({ act: () => [{ goTo: url }], needs });
const click = (control: Control, ...needs: Turn['needs']): Turn => ({ act: (ref) => [{ click: ref(control) }], needs });

export function tasksOn(pages: Pages): Record<string, Turn[]> {
  const [search, result] = [textbox('Quick search'), link('json — JSON encoder and decoder')];
  return {
    'Search the manual, and read a result': [
      goTo(pages.manual, search),
      { act: (ref) => [{ type: ref(search), text: 'json', submit: true }], needs: [result] },
      click(result, 'lightweight data interchange format'),
    ],
    'Fill in a form': [
      goTo(pages.form, ...FIELDS.map(textbox), button('Preview')),
      {
        act: (ref) => [
          { fill: FIELDS.map((name) => ({ ref: ref(textbox(name)), text: `My ${name}` })) },
          { click: ref(button('Preview')) },
        ],
        needs: ['Previewing My First name'],
      },
    ],
    'Call an API in Swagger UI': [
      goTo(pages.swagger, button('GET')),
      click(button('GET'), button('Try it out')),
      click(button('Try it out'), button('Execute')),
      click(button('Execute'), 'Lapsang'),
    ],
    'Look up a fact on a long page': [goTo(pages.stdtypes, 'Return the number of ones in the binary representation')],
    'Find a table in a dashboard': [
      goTo(pages.dashboard, link('Tables')),
      click(link('Tables'), link('Simple Tables')),
      click(link('Simple Tables'), 'Cron job running'),
    ],
  };
}

export function tokensOf(calls: Contender['calls']): number {
  return calls.reduce(
    (sum, { input, reply }) =>
      sum + encode(JSON.stringify(input) + reply.text, { disallowedSpecial: new Set() }).length,
    0,
  );
}

export interface Cost {
  calls: number;
  tokens: number;
}

/** The cost of each turn. `batches` puts the look into the call that acts. */
async function playTask(contender: Contender, turns: Turn[], batches: boolean): Promise<Cost[]> {
  const { calls } = contender;
  const costs = [];
  let seen = '';
  const shows = (text: string, needs: Turn['needs']) =>
    needs.every((need) => (typeof need === 'string' ? text.includes(need) : contender.refIn(text, need)));
  for (const { act, needs } of turns) {
    await sleep(THINKING_MS);
    calls.length = 0;
    const before = seen;
    const actions = act((control) => contender.refIn(before, control)!);
    const wanted = needs.map((need) => ({
      text: typeof need === 'string' ? need : need.name,
      isControl: typeof need !== 'string',
    }));
    seen = (await (batches ? contender.actAndLook!(actions, wanted) : contender.actAll(actions))).text;
    const charged = calls.length;
    if (!shows(seen, needs)) {
      const isShown = async () => shows((await contender.wholePage()).text, needs);
      await until(`${contender.name} to show ${JSON.stringify(needs)}`, isShown, 20_000);
    }
    for (const look of contender.looks(wanted)) {
      if (shows(seen, needs)) break;
      calls.length = charged;
      seen = (await look()).text;
    }
    if (!shows(seen, needs)) throw new Error(`${contender.name} has no look that shows ${JSON.stringify(needs)}`);
    costs.push({ calls: calls.length, tokens: tokensOf(calls) });
  }
  return costs;
}

export function sumOf(costs: Cost[]): Cost {
  return costs.reduce((sum, each) => ({ calls: sum.calls + each.calls, tokens: sum.tokens + each.tokens }), {
    calls: 0,
    tokens: 0,
  });
}

/** A tool that has batches plays both ways, and each turn counts the way that spares calls, or tokens. */
export async function runTask(contender: Contender, turns: Turn[]): Promise<Record<keyof Cost, Cost>> {
  const plain = await playTask(contender, turns, false);
  const batched = contender.actAndLook ? await playTask(contender, turns, true) : plain;
  const sparing = (what: keyof Cost) =>
    sumOf(
      plain.map((turn, index) => [turn, batched[index]!].sort((a, b) => a[what] - b[what] || a.tokens - b.tokens)[0]!),
    );
  return { calls: sparing('calls'), tokens: sparing('tokens') };
}
