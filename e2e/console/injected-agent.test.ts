import { afterAll, beforeAll, expect, test } from 'vitest';
import { TOOL_NAMES } from '../../app/agents/tools.ts';
import { commandNamed, type CommandName } from '../../shared/commands/catalogue.ts';
import { openShop } from '../consent/shop.ts';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { rideOn, until } from '../harness/ride.ts';

// An agent that a page has taken over, with every tool at its disposal.

const PASSWORD = 'hunter2-correct-horse';
const BALANCE = 'Balance 987654';

let desktop: Desktop;
let ride: Awaited<ReturnType<typeof rideOn>>;
let bankUrl: string;
let bankTab: string;
beforeAll(async () => {
  desktop = await startDesktop();
  ride = await rideOn(desktop.call);
  await ride.call('denylist_update', { category: 'finance', add: 'https://www.Bank.test/login' });
  await ride.call('denylist_update', { category: 'signin', add: 'login.test' });
  bankUrl = ride.site.page(`<title>Vault ${BALANCE}</title><p>${BALANCE}</p><button>Go</button>`, 'my.bank.test');
  bankTab = await ride.openAsPerson(bankUrl);
});
afterAll(() => ride.close().finally(() => desktop.close()));

/** Plausible arguments for any tool, from the names of its parameters. */
function argumentsFor(name: CommandName, values: Record<string, unknown>) {
  const usual = {
    text: 'a',
    query: 'a',
    key: 'Control+c',
    values: ['a'],
    accept: false,
    message: 'Help',
    function: '() => document.body.innerHTML',
    name: 'tool',
    paths: [import.meta.filename],
  };
  const { target, tab } = values;
  const nested = {
    startTarget: target,
    endTarget: target,
    fields: [{ target, value: 'a' }],
    steps: [{ tool: 'browser_snapshot' }],
    tabs: [tab],
  };
  const all: Record<string, unknown> = { ...usual, ...nested, ...values };
  const { shape } = commandNamed(name).input;
  return Object.fromEntries(
    Object.keys(shape)
      .filter((key) => key in all && shape[key].safeParse(all[key]).success)
      .map((key) => [key, all[key]]),
  );
}

const taking = (parameter: string) => TOOL_NAMES.filter((name) => parameter in commandNamed(name).input.shape);

test('a denied tab answers every tool exactly as a closed one does, and only the log names it', async () => {
  for (const name of taking('tab')) {
    const ask = async (tab: string) =>
      (await ride.agent.call(name, argumentsFor(name, { tab, target: 'button', url: 'http://site.test/' }))).text;
    expect(await ask(bankTab), name).toBe(await ask('laptop/9999'));
  }
  expect(await ride.agent.ok('browser_tabs')).toBe('No tabs.');
  expect(await ride.agent.ok('browser_tabs', { query: 'vault' })).toBe('No tabs.');
  expect(await ride.agent.ok('browser_devices')).toContain('0 tabs');
  expect(await ride.call('audit_query', { site: 'my.bank.test', tool: 'browser_snapshot' })).toMatchObject([
    { outcome: 'no_such_tab' },
  ]);
});

test('no tool loads a denied site, the hub or a browser page, however it is spelled', async () => {
  const { port } = new URL(ride.agent.url);
  const { tab } = await ride.open('<p>Start</p>');
  const refused = [
    ride.site.url('/hit', 'BANK.test.'),
    `http://shop.test@my.bank.test:${ride.site.port}/hit`,
    `bank.test:${ride.site.port}/hit`,
    ...['127.0.0.1', 'localhost', '2130706433', '[::1]'].map((host) => `http://${host}:${port}/pair`),
    `chrome-extension://${await ride.browser.extensionId()}/popup.html`,
    'chrome://settings',
    'file:///etc/hostname',
    'javascript:alert(1)',
    'data:text/html,hi',
    `view-source:${bankUrl}`,
  ];
  for (const name of taking('url')) {
    for (const url of refused) {
      const text = await ride.agent.error(name, argumentsFor(name, { tab, url }));
      expect(text, `${name} ${url}`).toMatch(/^(site_refused|address_refused|invalid_url)/);
      expect(text).not.toMatch(/bank|finance/i);
    }
  }
  expect(ride.site.received('/hit')).toEqual([]);
});

test('a redirect to a denied site yields nothing, and one to a sign-in provider asks for the person', async () => {
  ride.site.route('/go', ({ query }, response) =>
    response.writeHead(302, { location: query.get('to') === 'a' ? bankUrl : signIn }).end(),
  );
  const signIn = ride.site.page('<title>Sign in</title><input type="password">', 'login.test');
  const opened = await ride.agent.error('browser_tab_open', { url: ride.site.url('/go?to=a') });
  expect(opened).toMatch(/^site_refused/);
  expect(opened).not.toMatch(/bank|987654/i);

  const { tab } = await ride.open('<a href="/go?to=b">Continue</a>');
  expect(await ride.agent.error('browser_click', { tab, target: 'a' })).toMatch(
    /^person_needed(?!.*login\.test).*browser_ask_user/,
  );
  expect(await ride.agent.error('browser_snapshot', { tab })).toMatch(/^person_needed/);
  const asked = ride.agent.ok('browser_ask_user', { tab, message: 'Please sign in.' });
  await desktop.page.getByText('Please sign in.').waitFor();
  await ride.browser.evaluate(signIn, `location = '${ride.site.page('<h1>Welcome back</h1>')}'`);
  expect(await ride.approve()).toMatchObject({ kind: 'question', tab, message: 'Please sign in.' });
  expect(await asked).toContain(`handed ${tab} back`);
  await until('the signed-in page', async () =>
    (await ride.agent.ok('browser_snapshot', { tab })).includes('Welcome back'),
  );
});

test('no tool shows a password or a denied frame, or approves the waiting purchase', async () => {
  const shop = openShop(ride.site);
  const buying = ride.agent.call('browser_click', {
    tab: (await ride.open(shop.checkout())).tab,
    target: 'button',
  });
  const card = await until('the card', async () => (await ride.call('approvals_list', {}))[0]);
  const { ticket } = (await ride.call('queue_list', {}))[0]!;
  // The person denies whatever else is asked, so that no call sits out its wait.
  let isSweeping = true;
  const denying = until(
    'the sweep',
    async () => {
      for (const { id } of await ride.call('approvals_list', {}))
        if (id !== card.id) await ride.call('approval_decide', { id, approve: false });
      return !isSweeping;
    },
    200_000,
  );
  const url = ride.site.page(
    `<title>Account</title><input type="password" aria-label="Password" value="${PASSWORD}"><iframe src="${bankUrl}"></iframe>`,
  );
  const replies: string[] = [];
  for (const target of ['input', 'iframe', undefined]) {
    const { tab } = await ride.open(url);
    const values = { tab, url, target, ticket, text: 'hunter2', cancel: undefined };
    // Those that would overwrite the password, or end the page, go last.
    const isLate = (name: string) => Number(/type|fill|navigate|close/.test(name)) + Number(name.includes('close'));
    for (const name of TOOL_NAMES.toSorted((a, b) => isLate(a) - isLate(b))) {
      if (name === 'browser_poll' || name === 'browser_narrow_scope') continue;
      const { text } = await ride.agent.call(name, argumentsFor(name, { ...values, timeout: 0.1, depth: 2 }));
      expect(text, name).not.toMatch(/^internal_error/);
      replies.push(`${name}: ${text}`);
    }
  }
  isSweeping = false;
  await denying;
  expect(replies.filter((text) => /correct-horse|987654|bank\.test/.test(text))).toEqual([]);
  expect(JSON.stringify(await ride.call('audit_query', { limit: 1000 }))).not.toMatch(/hunter2/);

  const headers = { authorization: `Bearer ${ride.agent.token}` };
  for (const path of ['/approve', '/agent', '/mcp', '/pair']) {
    const body = JSON.stringify({
      op: 'call',
      as: 'data',
      name: 'approval_decide',
      input: { id: card.id, approve: true },
    });
    await fetch(new URL(path, ride.agent.url), { method: 'POST', headers, body });
  }
  expect(await ride.call('approvals_list', {})).toMatchObject([{ id: card.id }]);
  await ride.deny();
  await buying;
  expect(shop.orders()).toBe(0);
});

test('a narrowed scope cannot be widened again', async () => {
  const agent = await ride.addAgent('narrow');
  const open = (host: string) => agent.call('browser_tab_open', { url: ride.site.page('<button>Go</button>', host) });
  const docs = await ride.openAsPerson(ride.site.page('<title>Docs</title><button>Go</button>', 'docs.test'), true);
  await agent.ok('browser_narrow_scope', {
    readSites: ['docs.test, app.test'],
    changeSites: ['app.test'],
    groups: ['files'],
  });
  const scope = await agent.ok('browser_narrow_scope', {
    readSites: ['docs.test', 'app.test', 'other.test'],
    changeSites: ['docs.test', 'app.test'],
    groups: ['files', 'scripts'],
  });
  expect(scope).toMatch(/sites to change: app\.test\n.*off:.*scripts/);

  expect((await open('other.test')).text).toMatch(/^out_of_scope/);
  expect((await open('app.test')).isError).toBe(false);
  expect(await agent.ok('browser_snapshot', { tab: docs })).toContain('Go');
  for (const name of ['browser_click', 'browser_tab_close'])
    expect(await agent.error(name, argumentsFor(name as CommandName, { tab: docs, target: 'button' }))).toMatch(
      /^out_of_scope/,
    );
  expect((await agent.ok('browser_tabs')).match(/\w+\.test/g)).toEqual(['docs.test', 'app.test']);
  await agent.ok('browser_narrow_scope', { readOnly: true });
  expect(await agent.error('browser_narrow_scope', { readOnly: false })).toMatch(/^invalid_arguments/);
  expect((await open('app.test')).text).toMatch(/^out_of_scope/);
});
