import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { refIn } from '../harness/ride.ts';
import { bodyOf, cursorIn, repeat, seeingRide, withoutRefs } from './fixture.ts';

const { visit, ride } = seeingRide();

const table = (rows: number) =>
  `<h1>Orders</h1><table id=t>${repeat(rows, (index) => `<tr><td>row${index}.<td>Some goods<td><button>Open</button>`)}</table><h2>Totals</h2><p>Sum</p><h2>Legal</h2>`;
const rowsIn = (results: string[]) => results.flatMap((text) => text.match(/row\d+\./g) ?? []);
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `row${index}.`);
const noise = (index: number) => createHash('sha256').update(String(index)).digest();

test('every row of 5,000 is reached once, within the budget', async () => {
  const page = await visit(table(5000));
  const results = await page.pages('snapshot');
  expect(rowsIn(results)).toEqual(numbered(5000));
  expect(Math.max(...results.map((text) => countTokens(text)))).toBeLessThanOrEqual(4000);
  expect(await page.snapshot({ target: refIn(results[0]!, 'heading "Totals"') })).toBe('## Totals\nSum');
  const found = await page.ok('find', { text: 'ROW4321.' });
  expect(withoutRefs(bodyOf(found))).toBe('row "" | row4321. | Some goods | button "Open" |');
  expect(await page.snapshot({ target: refIn(found, 'row ""') })).toContain('row4321.');
  expect(rowsIn(await page.pages('find', { text: 'row49' }))).toHaveLength(111);
});

const COSTLY = {
  Chinese: repeat(900, (index) => `<p>${index}今天的天气很好，我们一起去公园散步吧。`),
  'rare ideographs': repeat(9000, (index) => String.fromCodePoint(0x3400 + (noise(index).readUInt16BE() % 27_000))),
  emoji: repeat(4000, (index) => String.fromCodePoint(0x1f400 + noise(index)[0]!)),
  base64: repeat(900, (index) => noise(index).toString('base64')),
  'a long value': `<textarea>${repeat(900, (index) => noise(index).toString('hex'))}</textarea>`,
  'deep nesting': repeat(150, (index) => `<nav aria-label="${noise(index).toString('hex')}"><ul><li>Level ${index}`),
};

test.each(Object.entries(COSTLY))('a page of %s fits the budget, and loses nothing', async (_, html) => {
  const page = await visit(html);
  const results = await page.pages('snapshot');
  expect(results.length).toBeGreaterThan(1);
  expect(Math.max(...[...results, await page.ok('read')].map((text) => countTokens(text)))).toBeLessThanOrEqual(4000);
  const content = (text: string) =>
    text.replace(/\[Outline[^]*|^[\s-]*(?:navigation|textbox) ".*/gm, '').replace(/[\s-]/g, '');
  expect(results.map((text) => content(bodyOf(text))).join('')).toBe(content(await page.snapshot({ full: true })));
});

test('paging stays right when the page changes', async () => {
  const page = await visit(table(600));
  const first = await page.ok('snapshot');
  const shown = rowsIn([first]).length;
  await page.evaluate(
    `for (let i = 0; i < 20; i++) t.deleteRow(0); t.insertRow(${shown - 20}).insertCell().append('Inserted')`,
  );
  const second = await page.ok('snapshot', { cursor: cursorIn(first) });
  expect(bodyOf(second)).toMatch(new RegExp(`^table "" e\\d+\\n \\| Inserted \\|\\n \\| row${shown}\\.`));
  await page.evaluate('t.innerHTML += ""');
  expect(await page.error('snapshot', { cursor: cursorIn(second) })).toMatch(/stale_cursor/);
  expect(await page.error('snapshot', { cursor: 'next' })).toMatch(/invalid_cursor/);
});

test('a cursor goes into a frame and out again', async () => {
  const rows = (from: number, count: number) =>
    repeat(count, (index) => `<p>row${from + index}. Some words about it</p>`);
  const page = await visit(
    `${rows(0, 100)}<iframe src="${ride().site.page(rows(100, 700), 'other.test')}"></iframe>${rows(800, 400)}`,
  );
  for (const tool of ['snapshot', 'read']) expect(rowsIn(await page.pages(tool))).toEqual(numbered(1200));
  expect(rowsIn(await page.pages('snapshot', { target: 'iframe' }))).toEqual(numbered(800).slice(100));
});

test.each(['scrollingElement', 'querySelector("main")'])(
  'the view starts where document.%s is scrolled to',
  async (scroller) => {
    const style = scroller === 'scrollingElement' ? '' : 'height:90vh;overflow:auto';
    const page = await visit(
      `<button style="position:fixed;top:0;right:0">Help</button><main style="${style}">${table(2000)}</main>`,
    );
    await page.evaluate(`document.${scroller}.scrollTop = t.rows[1000].offsetTop + t.offsetTop`);
    const text = await page.snapshot();
    expect(rowsIn([text])[0]).toMatch(/^row(?:99\d|1000)\./);
    expect(text).toMatch(/^\[Starts at the viewport.*\nbutton "Help"/);
    expect(rowsIn([await page.snapshot({ cursor: 'top' })])[0]).toBe('row0.');
  },
);

test('a long menu does not crowd out the content beside it', async () => {
  const links = repeat(900, (index) => `<a href="/${index}" style="display:block">row${index}.</a>`);
  const page = await visit(`<nav style="float:left">${links}</nav><main>The article</main>`);
  const text = await page.snapshot();
  expect(text).toContain('The article');
  expect(rowsIn(await page.pages('snapshot', { target: /target=(e\d+)/.exec(text)![1] }))).toEqual(numbered(900));
});

test('a long list of options is counted, and can be searched and listed', async () => {
  const page = await visit(`<select aria-label=Row>${repeat(200, (index) => `<option>row${index}.`)}</select>`);
  expect(withoutRefs(await page.snapshot())).toBe('combobox "Row" value="row0." options=200');
  expect(await page.ok('find', { text: 'row150' })).toMatch(/combobox.*row150/);
  expect(rowsIn([await page.snapshot({ target: 'select' })]).slice(1)).toEqual(numbered(200));
});

test('read gives the main content as Markdown', async () => {
  const page =
    await visit(`<nav>Menu</nav><main><h1>Tea</h1><p>It is <b>hot </b>and <a href="https://tea.test/a(b)">[green]</a>.</p>
    <ul><li>One<li>Two <code>x</code></ul><blockquote><p>Quoted</p></blockquote>
    <pre class=language-ini>[Unit]\n\n  a = 1</pre><table><tr><th>A<th>B<tr><td>1|2<td>3</table></main><footer>Legal</footer>`);
  expect(bodyOf(await page.ok('read'))).toBe(
    [
      '# Tea',
      'It is **hot** and [\\[green\\]](https://tea.test/a%28b%29).',
      '- One\n- Two `x`',
      '> Quoted',
      '```ini\n[Unit]\n\n  a = 1\n```',
      '| A | B |\n| --- | --- |\n| 1\\|2 | 3 |',
    ].join('\n\n'),
  );
});

test.each([
  ['json', 10_200],
  ['stdtypes', 69_000],
])('all of %s.html fits in %i tokens, with no word lost', async (name, limit) => {
  const page = await visit(ride().site.url(`/python/library/${name}.html`));
  const whole = await page.ok('snapshot', { full: true });
  expect(countTokens(whole)).toBeLessThanOrEqual(limit);
  const letters = (text: string) => text.replace(/\blink "|" e\d+/g, '').replace(/\P{L}/gu, '');
  const written = letters(whole);
  const lines: string[] = (await page.evaluate('document.querySelector("[role=main]").innerText')).split('\n');
  expect(lines.filter((line) => !written.includes(letters(line)))).toEqual([]);

  // Each result names the regions that it starts in again.
  const words = (text: string) =>
    bodyOf(text)
      .replace(/^[\s-]*(?:main|table|navigation|complementary|region) ".*/gm, '')
      .match(/\p{L}+/gu)!;
  expect((await page.pages('snapshot', { cursor: 'top' })).flatMap(words).join('\n')).toBe(words(whole).join('\n'));

  // A rule that the scan does not follow makes every element's style be read by itself.
  await page.evaluate(`document.head.insertAdjacentHTML('beforeend', '<style>@scope (x) { y { top: 0 } }</style>')`);
  expect(await page.ok('snapshot', { full: true })).toBe(whole);
});
