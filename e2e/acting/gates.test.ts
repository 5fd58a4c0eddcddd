import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { refIn } from '../harness/ride.ts';
import { scratchFolder } from '../harness/util.ts';
import { MODES, shareRide } from './modes.ts';

const shared = shareRide();
const { open } = shared;
const files = scratchFolder('uploads');
afterAll(() => rmSync(files, { recursive: true }));

const SHOP = `<script>log = []</script><p>Total: <span id=price>$42</span></p>
  <form method=post action=/order onsubmit="event.preventDefault(); log.push(String(new URLSearchParams(new FormData(this))))">
  <input type=hidden name=item value=7 id=item><label>Name <input name=who id=who></label>
  <label>Card number <input name=card id=card autocomplete=cc-number></label>
  <button id=buy style="position:fixed;left:0;top:200px;width:200px;height:40px"><b id=inner>Place order</b></button></form>
  <label for=buy id=label>Over here</label>`;

async function approved(reply: string) {
  expect(reply).toContain('needs_approval');
  const card = await shared.ride.approve();
  return { card, ...(await shared.ride.agent.settle(reply)) };
}

async function denied(reply: string) {
  expect(reply).toContain('needs_approval');
  const card = await shared.ride.deny();
  await shared.ride.agent.settle(reply);
  return JSON.stringify(card);
}

describe.each(MODES.slice(1, 3))('$name', (mode) => {
  test('a purchase asks however it is reached, and nothing happens before the answer', async () => {
    const { act, state } = await open(SHOP, mode);
    const ways: [string, object][] = [
      ['click', { target: '#inner' }],
      ['click', { target: '#label' }],
      ['click', { x: 100, y: 220 }],
      ['drag', { startTarget: '#buy', endTarget: '#inner' }],
      ['press_key', { target: '#buy', key: 'Enter' }],
      ['press_key', { target: '#buy', key: ' ' }],
      ['press_key', { target: '#who', key: 'Return' }],
      ['type', { target: '#who', text: 'Ada', submit: true }],
      ['type', { target: '#who', text: 'Ada\n' }],
      ['type', { target: '#who', text: 'Ada\r\n', slowly: true }],
    ];
    for (const [tool, input] of ways) expect(await denied(await act(tool, input))).toContain('purchase');
    expect(await state('[log, who.value]')).toEqual([[], '']);
  });

  test('typing and submitting asks once, showing the values with secrets masked', async () => {
    const { act, state } = await open(SHOP, mode);
    await act('type', { target: '#who', text: 'Ada' });
    const { card, isError } = await approved(await act('type', { target: '#card', text: '4000 1234', submit: true }));
    expect(JSON.stringify(card)).toMatch(/Ada.*••••••/);
    expect(JSON.stringify(card)).not.toContain('4000');
    expect([isError, await state('log')]).toEqual([false, ['item=7&who=Ada&card=4000+1234']]);
  });

  test.each(['price.textContent = "$420"', 'item.value = "8"', 'card.value = "2"'])(
    'an approval is void after %s',
    async (change) => {
      const { act, state } = await open(SHOP, mode);
      await state('card.value = "1"');
      const reply = await act('click', { target: '#buy' });
      await state(change);
      expect((await approved(reply)).text).toMatch(/^approval_void/);
      expect(await state('log')).toEqual([]);
    },
  );

  test('Enter is not pressed when the typing has changed what was approved', async () => {
    const changes = ["price.textContent = '$420'", "value = value + ' Lovelace'"];
    for (const change of changes) {
      const { act, state } = await open(SHOP.replace('id=who', `id=who oninput="${change}"`), mode);
      const { text } = await approved(await act('type', { target: '#who', text: 'Ada', submit: true }));
      expect(text).toMatch(/^interrupted.*needs approval/);
      expect(await state('log')).toEqual([]);
    }
  });

  test('one approval stands for a masked amount, a button that becomes Send, and a suggested option', async () => {
    const { act, state } = await open(
      `<script>log = []; onsubmit = (event) => (event.preventDefault(), log.push(event.target[0].value))</script>
      <form><input id=sum aria-label=Amount oninput="value = Number(value).toLocaleString('en')"><button>Pay now</button></form>
      <form><input id=note aria-label=Message oninput="go.textContent = 'Send'"><button id=go>Record</button></form>`,
      mode,
    );
    await approved(await act('type', { target: '#sum', text: '1200', submit: true }));
    await approved(await act('type', { target: '#note', text: 'Hello', submit: true }));
    expect(await state('log')).toEqual(['1,200', 'Hello']);
    const team = await open(
      `<input role=combobox aria-label="Role for Lee" oninput="admin.hidden = false">
      <div id=admin role=option hidden onclick="window.granted = true">Admin</div>`,
      mode,
    );
    await approved(await team.act('fill_form', { fields: [{ target: 'input', value: 'Admin' }] }));
    expect(await team.state('granted')).toBe(true);
  });

  test('keys, choices, drops and icons ask too', async () => {
    const { act, state } = await open(
      `<script>log = []</script><section><textarea id=note aria-label="Message Kim" onkeydown="log.push(event.key)"></textarea></section>
      <table><tr><td>Dana<td><select id=access aria-label=Role onchange="log.push(this.value)"><option>Viewer<option value=3>Admin</select></table>
      <div id=file role=row tabindex=0 draggable=true onkeydown="log.push(event.key)">notes.txt</div>
      <div id=bin ondragover="event.preventDefault()" ondrop="log.push('dropped')">Trash</div>
      <button id=icon class=btn onclick="log.push('icon')"><svg class=icon-trash width=16 height=16></svg></button>`,
      mode,
    );
    const asks = async (tool: string, input: object) => denied(await act(tool, input));
    expect(await asks('press_key', { target: '#note', key: 'Control+Enter' })).toContain('send');
    expect(await asks('type', { target: '#note', text: 'Hi\n', slowly: true })).toContain('send');
    expect(await asks('select_option', { target: '#access', values: ['3'] })).toContain('permission');
    expect(
      await asks('fill_form', {
        fields: [
          { target: '#note', value: 'Hi' },
          { target: '#access', value: 'admin' },
        ],
      }),
    ).toContain('permission');
    expect(await asks('press_key', { target: '#file', key: 'Delete' })).toContain('delete');
    expect(await asks('drag', { startTarget: '#file', endTarget: '#bin' })).toContain('delete');
    expect(await asks('click', { target: '#icon' })).toContain('delete');
    if (mode.trusted) {
      expect(await asks('press_key', { target: '#note', key: 'Shift+Insert' })).toContain('clipboard');
      expect(await asks('press_key', { target: '#access', key: 'ArrowDown' })).toContain('permission');
    }
    expect(await state('[log, note.value]')).toEqual([[], '']);
  });

  test.each(['Delete 3 files?', 'Are you sure?'])('accepting the dialog %s asks', async (question) => {
    const { act, state } = await open(
      `<script>log = []</script><button onclick="if (confirm('${question}')) log.push('deleted')">Tidy</button>`,
      mode,
    );
    expect(await act('click', { target: 'button' })).toContain(question);
    await approved(await act('handle_dialog', { accept: true }));
    expect(await state('log')).toEqual(['deleted']);
  });

  test('uploads bytes to an input, a button that opens a chooser, and a drop zone', async () => {
    const path = join(files, 'naïve.txt');
    const text = 'é'.repeat(700_000);
    writeFileSync(path, text);
    const { act, state } = await open(
      `<script>log = []; const keep = async ([file]) => log.push([file.name, (await file.text()).length])</script>
      <input id=plain type=file hidden onchange="keep(this.files)">
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => keep(input.files) }); input.click()">Browse</button>
      <div id=zone ondragover="event.preventDefault()" ondrop="event.preventDefault(); keep(event.dataTransfer.files)">Files go here</div>`,
      mode,
    );
    expect(await act('click', { target: 'button' })).toContain('browser_file_upload');
    for (const target of ['#plain', 'button', '#zone']) {
      expect(await approved(await act('file_upload', { target, paths: [path] }))).toMatchObject({ isError: false });
    }
    await expect.poll(() => state('log')).toEqual([0, 1, 2].map(() => ['naïve.txt', text.length]));
  });
});

test('a frame that the agent may only read takes no input', async () => {
  const { site, browser, call } = shared.ride;
  const inner = site.page('<button onclick="this.id = `hit`">Look</button><input>', 'other.test');
  const guest = await shared.ride.addAgent('guest');
  await call('agent_set_scope', { id: guest.id, scope: { changeSites: ['site.test'] } });
  const tab = await shared.ride.openAsPerson(
    site.page(`<iframe src="${inner}" style="position:fixed;top:0;left:0"></iframe>`),
    true,
  );
  const text = await guest.ok('browser_snapshot', { tab });
  expect(await guest.error('browser_click', { tab, target: refIn(text, 'button "Look"') })).toMatch(/^out_of_scope/);
  expect(await guest.error('browser_click', { tab, x: 25, y: 20 })).toMatch(/^out_of_scope/);
  expect(await guest.error('browser_type', { tab, target: 'input', text: 'x' })).toMatch(/^out_of_scope/);
  expect(
    await browser.evaluate(inner, '[document.querySelector("#hit"), document.querySelector("input").value]'),
  ).toEqual([null, '']);
});

test('runs an approved script under a strict CSP, with its element, and reports what it throws', async () => {
  const { act } = await open(`<meta http-equiv=Content-Security-Policy content="script-src 'none'"><p id=p>Text</p>`);
  const run = async (input: object) => (await approved(await act('evaluate', input))).text;
  expect(await run({ function: 'async (element) => ({ id: element.id });', target: 'p' })).toContain('{"id":"p"}');
  expect(await run({ function: '() => { throw new Error("Oops") }' })).toMatch(/^script_error.*Oops/);
});

test('the console and the network log leave out secrets and denied sites', async () => {
  const { site, call } = shared.ride;
  await call('denylist_update', { category: 'own', add: 'bank.test' });
  const frame = site.page(
    '<script>console.error("Balance"); fetch("//site.test:' + site.port + '/from-frame", { mode: "no-cors" })</script>',
    'bank.test',
  );
  site.route('/api', () => 'OK');
  const { act } = await open(`<input id=pw type=password value=hunter22><iframe src="${frame}"></iframe>
    <script>console.log('Started', { step: 1 }); console.debug('Chatter'); console.warn('Sending', pw.value);
    fetch('/api?access_token=abcdef0123456789abcdef&page=2'); fetch('${site.url('/x', 'bank.test')}').catch(() => {}); missing()</script>`);
  const messages = await act('console_messages');
  expect(messages).toMatch(/info: Started \{step: 1\}\nwarning: Sending ••••••\nerror: Uncaught ReferenceError/);
  expect(messages).not.toMatch(/Chatter|hunter22|Balance|bank/);
  expect(await act('console_messages', { level: 'error' })).not.toContain('Started');
  expect(await act('network_requests')).toContain('Recording has started');
  await act('navigate', { url: 'reload' });
  const requests = await act('network_requests');
  expect(requests).toMatch(/GET \S+\/api\?access_token=REDACTED&page=2 xmlhttprequest 200/);
  expect(requests).not.toMatch(/bank|from-frame/);
  expect(await act('network_requests', { filter: 'abcdef' })).toContain('No requests match');
});
