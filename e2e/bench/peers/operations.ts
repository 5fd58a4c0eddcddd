import assert from 'node:assert';
import type { Reply } from '../../harness/agent.ts';
import { until } from '../../harness/util.ts';
import type { Contender, Control } from './contender.ts';
import { FIELDS, type Pages } from './pages.ts';

export interface Trial {
  /** The timed part. */
  run(sample: number): Promise<Reply>;
  /** Shows from the page, or from the reply, that the call did its job. */
  check(reply: Reply, sample: number): unknown;
  finish?(): unknown;
}

export interface Operation {
  name: string;
  /** Part of the headline's geometric mean. */
  headline?: true;
  samples?: number;
  prepare: (contender: Contender) => Promise<Trial>;
}

const inPage = ({ browser }: Contender, expression: string) => browser.evaluate('//site.test', expression);
const has = ({ text }: Reply, part: string) =>
  assert(text.includes(part), `"${part}" is missing from: ${text.slice(0, 600)}`);

async function visit(contender: Contender, url: string, ...controls: Control[]): Promise<string[]> {
  await contender.act({ goTo: url });
  await until('the page to load', () => inPage(contender, 'document.readyState === "complete"'));
  return until(`${contender.name} to see its targets`, async () => {
    const { text } = await contender.wholePage();
    const refs = controls.map((control) => contender.refIn(text, control));
    return refs.every(Boolean) && (refs as string[]);
  }) as Promise<string[]>;
}

export function operationsOn(pages: Pages): Operation[] {
  const clicking =
    (name: string, result: string, isLate = false): Operation['prepare'] =>
    async (contender) => {
      const [ref] = await visit(contender, pages.form, { role: 'button', name });
      return {
        run: (sample) => contender.clickAndSee(ref!, isLate ? `${result} ${sample + 1}` : undefined),
        async check(reply, sample) {
          has(reply, `${result} ${sample + 1}`);
          assert.equal(await inPage(contender, 'clicks'), sample + 1);
        },
      };
    };
  const typing: Operation['prepare'] = async (contender) => {
    const [ref] = await visit(contender, pages.form, { role: 'textbox', name: FIELDS[0]! });
    return {
      run: (sample) => contender.act({ type: ref!, text: `Some words ${sample}` }),
      check: async (_reply, sample) =>
        assert.equal(await inPage(contender, 'document.forms[0][0].value'), `Some words ${sample}`),
    };
  };
  const behindAnother =
    (prepare: Operation['prepare']): Operation['prepare'] =>
    async (contender) => {
      const targetId = await contender.browser.open(pages.other);
      await until('the other tab', () => contender.browser.evaluate('other.test', 'document.title === "Other"'));
      await contender.returnToFirstTab?.();
      const trial = await prepare(contender);
      await contender.browser.cdp.send('Target.activateTarget', { targetId });
      return { ...trial, finish: () => contender.browser.cdp.send('Target.closeTarget', { targetId }) };
    };
  const wholePage =
    (url: string, ...texts: string[]): Operation['prepare'] =>
    async (contender) => {
      await visit(contender, url);
      return { run: () => contender.wholePage(), check: (reply) => texts.forEach((text) => has(reply, text)) };
    };
  const navigating =
    (url: string, seeing?: string): Operation['prepare'] =>
    async (contender) => ({
      run(sample) {
        const goTo = `${url}?visit=${sample}`;
        return seeing ? contender.goAndSee(goTo) : contender.act({ goTo, bare: true });
      },
      async check(reply, sample) {
        has(reply, seeing ?? '');
        assert.deepEqual(await inPage(contender, '[location.search, document.readyState !== "loading"]'), [
          `?visit=${sample}`,
          true,
        ]);
      },
    });

  return [
    {
      name: 'List tabs',
      headline: true,
      async prepare(contender) {
        await visit(contender, pages.form);
        return { run: () => contender.listTabs(), check: (reply) => has(reply, pages.form) };
      },
    },
    { name: 'Click and see the result', headline: true, prepare: clicking('Count', 'Counted') },
    { name: 'Type', headline: true, prepare: typing },
    {
      name: 'Fill ten fields',
      headline: true,
      async prepare(contender) {
        const refs = await visit(contender, pages.form, ...FIELDS.map((name) => ({ role: 'textbox', name })));
        const fill = (sample: number) => refs.map((ref, index) => ({ ref, text: `Value ${sample} ${index}` }));
        return {
          run: (sample) => contender.act({ fill: fill(sample) }),
          check: async (_reply, sample) =>
            assert.deepEqual(
              await inPage(contender, '[...document.querySelectorAll("input")].map(({ value }) => value)'),
              fill(sample).map(({ text }) => text),
            ),
        };
      },
    },
    {
      name: 'Whole page: json.html',
      headline: true,
      prepare: wholePage(pages.json, 'lightweight data interchange format', 'Report a Bug'),
    },
    {
      name: 'Whole page: stdtypes.html',
      headline: true,
      samples: 7,
      prepare: wholePage(pages.stdtypes, 'Truth Value Testing', 'Report a Bug'),
    },
    {
      name: 'Whole page: AdminLTE',
      headline: true,
      prepare: wholePage(pages.dashboard, 'New Orders', 'All rights reserved'),
    },
    {
      name: 'Screenshot',
      headline: true,
      async prepare(contender) {
        await visit(contender, pages.json);
        return {
          run: () => contender.screenshot(),
          check: ({ content }) => assert(content.find(({ type }) => type === 'image').data.length > 20_000),
        };
      },
    },
    { name: 'Navigate: the form', prepare: navigating(pages.form) },
    { name: 'Navigate: json.html', prepare: navigating(pages.json) },
    { name: 'Navigate and see: the form', prepare: navigating(pages.form, 'First name') },
    { name: 'Navigate and see: json.html', samples: 7, prepare: navigating(pages.json, 'JSON encoder and decoder') },
    {
      name: 'Click and see: Swagger UI',
      async prepare(contender) {
        const [ref] = await visit(contender, pages.swagger, { role: 'button', name: 'GET' });
        const isOpen = () => inPage(contender, '!!document.querySelector(".opblock.is-open")');
        // Each click opens or closes the first operation.
        return {
          run: () => contender.clickAndSee(ref!),
          check: async (_reply, sample) => assert.equal(await isOpen(), sample % 2 === 0),
        };
      },
    },
    { name: 'Click that starts an 800 ms request', samples: 5, prepare: clicking('Load', 'Loaded', true) },
    { name: 'Click in a background tab', samples: 5, prepare: behindAnother(clicking('Count', 'Counted')) },
    { name: 'Type in a background tab', samples: 5, prepare: behindAnother(typing) },
  ];
}
