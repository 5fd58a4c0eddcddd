import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { DENIED_HOST, bodyOf, repeat, seeingRide, withoutRefs } from './fixture.ts';

const { visit, ride } = seeingRide();

const FILLER = repeat(3000, (index) => `<p>Paragraph <b>${index}</b></p>`);

/** What a click reports, when its handler runs `script` on a page that the agent has seen. */
async function changesBy(script: string, html: string) {
  const page = await visit(`<button id=go>Go</button>${html}<script>go.onclick = () => { ${script} }</script>`);
  await page.snapshot();
  return withoutRefs(bodyOf(await page.ok('click', { target: '#go' })));
}

test.each([
  ['nothing', `x.className = 'other'`, '<p id=x>Same</p>', ''],
  ['text', `x.textContent = 5`, '<p>Count: <b id=x>4</b></p>', 'Count: 5'],
  ['a cell', `x.firstChild.data = 'Paid'`, '<table><tr><td>Tea<td id=x>Open</table>', '| Tea | Paid |'],
  ['a new item', `x.insertAdjacentHTML('beforeend', '<li>Two')`, '<ul id=x><li>One</ul>', '- Two'],
  [
    'a removal',
    `x.remove()`,
    '<div id=x><p>Note</p><button>Undo</button><p style="color:white">unseen</div>',
    '[Gone]\nNote\nbutton "Undo"',
  ],
  [
    'a state',
    `x.checked = true; y.disabled = true`,
    '<input type=checkbox id=x title=A><button id=y>B</button>',
    'checkbox "A" checked\nbutton "B" disabled',
  ],
  ['a secret', `x.value = 'hunter2'`, '<input type=password id=x title=A>', 'textbox "A" value="••••••"'],
  [
    'a class far above',
    `document.body.className = 'on'`,
    '<style>p{display:none}.on p{display:block}</style><p>Menu</p><div>Same</div>',
    'Menu',
  ],
  ['a style alone', '', '<style>p{display:none}:focus~p{display:block}</style><p>Hint</p>', 'Hint'],
  ['the focus', 'x.focus()', '<input id=x title=A>', '[Focus is on]\ntextbox "A"'],
  ['hiding', `x.style.visibility = 'hidden'`, '<p id=x>Note</p>', '[Gone]\nNote'],
  ['unfolding', `x.style.height = 'auto'`, '<div id=x style="height:0;overflow:hidden"><p>Answer</p></div>', 'Answer'],
  [
    'a drawer',
    `x.style.translate = '0'`,
    '<aside id=x style="position:fixed;right:0;translate:100%">Cart</aside>',
    'complementary ""\n Cart',
  ],
  ['a fade', `x.style.opacity = 1`, '<p id=x style="opacity:0;transition:opacity 900s">Saved</p>', 'Saved'],
  [
    'details',
    `x.open = true`,
    '<details id=x><summary>More</summary>Inside</details>',
    'button "More" expanded\nInside',
  ],
  [
    'a modal, first',
    `y.textContent = 'Later'; x.showModal()`,
    '<p id=y>Now</p><dialog id=x>Sure?</dialog>',
    'dialog "" modal\n Sure?\nLater',
  ],
  [
    'a closed root',
    `root.innerHTML = '<p>Inside'`,
    `<div id=x></div><script>root = x.attachShadow({ mode: 'closed' })</script>`,
    'Inside',
  ],
  ['the far side of a long page', `x.hidden = false`, `${FILLER}<p id=x hidden>Error</p>${FILLER}`, 'Error'],
])('a click reports %s', async (_, script, html, expected) => {
  expect(await changesBy(script, html)).toBe(expected);
});

test('a flood of changes stays within its budget', async () => {
  const text = await changesBy(`x.innerHTML = '${FILLER}'`, '<div id=x></div>');
  expect(text).toMatch(/^Paragraph 0\n[^]*\[More changed/);
  expect(countTokens(text)).toBeLessThan(1200);
});

/** Runs `script` in the page during a wait, or just before it starts. */
async function waitWhile(page: Awaited<ReturnType<typeof visit>>, condition: object, script: string) {
  const waiting = page.call('wait_for', { ...condition, timeout: 30 });
  await page.evaluate(script);
  return (await waiting).text;
}

test('a wait in a hidden tab returns only what it waited for', async () => {
  const page = await visit(`${FILLER}<p id=x>Loading</p>`, { background: true });
  const text = await waitWhile(page, { text: 'all DONE', textGone: 'Loading' }, `x.textContent = 'All done'`);
  expect(bodyOf(text)).toMatch(/^(?:text "" e\d+: )?All done$/);
});

test('a wait sees styles, new frames and new pages', async () => {
  const page = await visit('<style>button{display:none}</style><button>Pay</button>');
  expect(await waitWhile(page, { target: 'button' }, 'document.styleSheets[0].deleteRule(0)')).toContain(
    'button "Pay"',
  );
  const frame = `<iframe src=${ride().site.page('Framed', 'other.test')}></iframe>`;
  expect(await waitWhile(page, { text: 'Framed' }, `document.body.innerHTML = '${frame}'`)).toContain('Framed');
  expect(await waitWhile(page, { text: 'Arrived' }, `location.href = '${ride().site.page('Arrived')}'`)).toContain(
    'Arrived',
  );
});

test('a wait tells nothing of a denied site that the tab goes to', async () => {
  const page = await visit('Start');
  const text = await waitWhile(
    page,
    { text: 'Balance' },
    `location.href = '${ride().site.page('Balance', DENIED_HOST)}'`,
  );
  expect(text).not.toMatch(/Balance|vault/);
});

test('a wait that is empty or in vain says so', async () => {
  const page = await visit('<p hidden>Done</p>');
  expect(await page.error('wait_for')).toMatch(/invalid_arguments/);
  expect(await page.error('wait_for', { text: 'Done', timeout: 0.2 })).toMatch(/timeout/);
});
