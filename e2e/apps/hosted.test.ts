import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { startPillion, type Pillion } from '../../app/start.ts';
import { connectAgent, ticketIn, type Agent } from '../harness/agent.ts';
import { startSite, type Site } from '../harness/site.ts';
import { ROOT, scratchFolder, until } from '../harness/util.ts';
import { DIAL, writeExtension } from './extension.ts';
import { filesIn, resultIn, textOfPdf } from './rig.ts';

const scratch = scratchFolder('hosted');
const home = join(scratch, 'home');
const tab = 'hosted:page-saver';
const inputSchema = { type: 'object' };
const paths = writeExtension(scratch, {
  tools: {
    'get.identity': {
      inputSchema,
      run: '() => [location.protocol, chrome.runtime.getManifest().name, outerWidth > 0]',
    },
    'fetch.page': {
      inputSchema: { required: ['url'] },
      run: '({ url }) => fetch(url).then((response) => response.text())',
    },
    'fetch.inWorker': { inputSchema, run: '({ url }) => chrome.runtime.sendMessage(url)' },
    'get.socket': { inputSchema, run: DIAL },
    'export.page': { inputSchema, run: '({ url }) => ({ downloadUrl: url, mimeType: "text/html" })' },
    'export.pdf': { inputSchema, run: '() => print()' },
    'convert.same': { inputSchema, run: '(input) => input' },
    'get.reply': { inputSchema, run: '(request) => __abp_elicitation(request)' },
    'get.slow': { inputSchema, run: '({ url }) => fetch(url).then(() => new Promise(() => {}))' },
    'storage.write': { inputSchema, description: 'Stores a value.', run: '(input) => chrome.storage.local.set(input)' },
    'storage.read': { inputSchema, run: '() => chrome.storage.local.get()' },
  },
});

let pillion: Pillion;
let agent: Agent;
let site: Site;

const start = (port: number) => startPillion({ home, port, packageRoot: ROOT, attendant: 'none' });
const call = (name: string, input?: object) => agent.ok('app_call', { tab, name, input });
const started = () => readFileSync(join(scratch, 'started'), 'utf8');
const browserIsGone = () => !existsSync(`/proc/${parseInt(started())}`);

async function approved(waiting: string) {
  const [card] = await pillion.call('approvals_list', {});
  await pillion.call('approval_decide', { id: card!.id, approve: true });
  return { card, text: (await agent.settle(waiting)).text };
}

beforeAll(async () => {
  [pillion, site] = await Promise.all([start(0), startSite()]);
  agent = await connectAgent(await pillion.call('agent_add', { name: 'tester' }));
});
afterAll(async () => {
  await agent.close();
  await pillion.close();
  site.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
});

test('only the person registers an extension, and a wrong path is named', async () => {
  expect(await agent.error('app_tools', { tab })).toMatch(/^no_such_app/);
  expect(await agent.error('app_tools', { tab: `hosted:${paths.folder}` })).toMatch(/^(?:invalid_tab|no_such)/);
  expect(await agent.error('hosted_tools', { tab })).toMatch(/^unknown_tool/);
  const add = (more: object) => pillion.call('hosted_add', { ...paths, page: '', visible: false, ...more });
  await expect(add({ folder: 'Page Saver' })).rejects.toThrow('not a full path');
  await expect(add({ folder: scratch })).rejects.toThrow('has no manifest.json');
  await expect(add({ page: '../browser.sh' })).rejects.toThrow('has no ../browser.sh');
  expect(await add({ folder: ` "${paths.folder}/manifest.json" ` })).toMatchObject({
    name: 'page-saver',
    folder: paths.folder,
  });
  await expect(add({})).rejects.toThrow('registered already');
  expect(resultIn(await agent.ok('app_tools', { tab: 'hosted' }))).toBe('hosted:page-saver "Page Saver"');
  expect(existsSync(join(scratch, 'started'))).toBe(false);
});

test('the hub starts a browser with no debugging port, and the app describes itself', async () => {
  expect(await agent.ok('app_tools', { tab })).toMatch(
    /11 tools \(ABP\)[^]*Test App 2\.0[^]*fetch\.page.*\n {2}input: \{"required":\["url"\]\}/,
  );
  expect(JSON.parse(resultIn(await call('get.identity'))).slice(0, 2)).toEqual(['chrome-extension:', 'Page Saver']);
  expect(await agent.error('app_call', { tab, name: 'fetch.page' })).toMatch(/^invalid_input/);
  expect(started()).toMatch(/--remote-debugging-pipe.*--headless/);
  expect(started()).not.toContain('debugging-port');
  expect(existsSync(join(home, 'hosted/page-saver/DevToolsActivePort'))).toBe(false);
  expect(await pillion.call('apps_list', {})).toMatchObject({
    sessions: [{ tab, name: 'Test App', agent: 'tester' }],
    hosted: [{ running: true }],
  });
  expect(await pillion.call('audit_query', { search: 'identity' })).toMatchObject([
    { kind: 'result', site: tab },
    { kind: 'request' },
  ]);
});

test('files, printing and questions work as they do in a tab', async () => {
  const [page] = filesIn(await call('export.page', { url: site.page('<p>Saved</p>') }));
  expect(page!.bytes.toString()).toContain('Saved');
  const copied = await approved(await call('convert.same', { file: { $file: page!.id } }));
  expect([copied.card!.category, filesIn(copied.text)[0]!.bytes]).toEqual(['upload', page!.bytes]);
  expect(await textOfPdf(filesIn(await call('export.pdf'))[0]!.bytes)).toContain('Saved pages');

  const ticket = ticketIn(await call('get.reply', { method: 'elicitation/input' }));
  expect(await agent.ok('app_answer', { tab, ticket, value: 'Ada' })).toContain('"value":"Ada"');
  const confirmed = await approved(
    await call('get.reply', { method: 'elicitation/confirm', params: { message: 'Wipe?', destructive: true } }),
  );
  expect(confirmed.text).toContain('"confirmed":true');
});

test('gates, scope and the denylist hold there too', async () => {
  const { card } = await approved(await call('storage.write', { colour: 'red' }));
  expect(card).toMatchObject({ category: 'app', site: tab, values: [{ label: 'colour', value: 'red' }] });
  expect(await call('storage.write', { colour: 'blue' })).toContain('returned nothing');

  await pillion.call('denylist_update', { category: 'own', add: 'bank.test' });
  expect(
    await agent.error('app_call', { tab, name: 'fetch.page', input: { url: site.url('/balance', 'bank.test') } }),
  ).toMatch(/^app_error/);
  const statusAt = async (host: string) => resultIn(await call('fetch.inWorker', { url: site.url(`/${host}`, host) }));
  expect([await statusAt('bank.test'), await statusAt('site.test')]).toEqual(['0', '404']);
  expect(site.received('/balance')).toEqual([]);

  const access = await pillion.call('agent_add', { name: 'limited' });
  const limited = await connectAgent(access);
  for (const scope of [{ readSites: ['site.test'] }, { readOnly: true }, { groupsOff: ['apps' as const] }]) {
    await pillion.call('agent_set_scope', { id: access.id, scope });
    expect(await limited.error('app_call', { tab, name: 'get.identity' })).toMatch(/^out_of_scope/);
  }
  await limited.close();
});

test('WebSockets reach no denied site, from the page or the worker', async () => {
  const heard: string[] = [];
  const server = new WebSocketServer({ server: site.server }).on('connection', (_socket, { url }) => heard.push(url!));
  const dial = async (name: string, host: string) =>
    resultIn(await call(name, { url: `ws://${host}:${site.port}/${host}` }));
  await pillion.call('denylist_update', { category: 'own', add: 'shop.test http://wiki 127.0.0.2 [::2]' });
  for (const name of ['fetch.inWorker', 'get.socket']) {
    for (const host of ['bank.test', 'live.bank.test.', 'shop.test']) expect(await dial(name, host)).toBe('failed');
    expect(await dial(name, 'databank.test')).toBe('open');
  }

  await pillion.call('denylist_update', { category: 'own', add: 'databank.test' });
  await until('the open sockets to close', () => server.clients.size === 0);
  expect(await agent.error('app_call', { tab, name: 'get.identity' })).toMatch(/^app_disconnected/);
  await agent.ok('app_tools', { tab });
  expect([await dial('get.socket', 'databank.test'), await dial('get.socket', 'site.test')]).toEqual([
    'failed',
    'open',
  ]);
  await agent.ok('app_disconnect', { tab });
  expect(heard).toEqual(['/databank.test', '/databank.test', '/site.test']);
  server.close();
});

test('one agent at a time acts in an app, until it disconnects', async () => {
  const other = await connectAgent(await pillion.call('agent_add', { name: 'other' }));
  await call('get.identity');
  expect(await other.ok('app_tools', { tab })).toContain('get.identity');
  for (const [tool, more] of [
    ['app_call', { name: 'get.identity' }],
    ['app_cancel', {}],
    ['app_disconnect', {}],
    ['app_tools', { check: true }],
  ] as const)
    expect(await other.error(tool, { tab, ...more })).toMatch(/^tab_leased.*tester is using this app/);
  await agent.ok('app_disconnect', { tab });
  await other.ok('app_call', { tab, name: 'get.identity' });
  await pillion.call('app_end_session', { tab });
  await other.close();
});

test('Stop and disconnecting close the browser, whose storage stays', async () => {
  const slow = agent.error('app_call', { tab, name: 'get.slow', input: { url: site.url('/slow') } });
  await until('the call', () => site.received('/slow')[0]);
  await pillion.call('stop', {});
  expect(await slow).toMatch(/^stopped/);
  await until('the browser to quit', browserIsGone);
  await pillion.call('resume', {});
  expect(resultIn(await call('storage.read'))).toBe('{"colour":"blue"}');
  await agent.ok('app_disconnect', { tab });
  expect(browserIsGone()).toBe(true);
});

test('a call that a restart of the hub cuts short is never repeated', async () => {
  const input = { tab, name: 'get.slow', input: { url: site.url('/once') }, idempotencyKey: 'once' };
  const cutShort = agent.call('app_call', input).catch(() => undefined);
  await until('the call', () => site.received('/once')[0]);
  const { port } = pillion.hub.addresses;
  await pillion.close();
  await cutShort;
  expect(browserIsGone()).toBe(true);
  pillion = await start(port);
  expect(await agent.error('app_call', input)).toMatch(/^outcome_unknown/);
  expect(site.received('/once')).toHaveLength(1);
});

test('it also runs in a window; a browser that dies or cannot start is named; removal forgets everything', async () => {
  await pillion.call('hosted_remove', { name: 'page-saver' });
  expect([await pillion.call('grants_list', {}), existsSync(join(home, 'hosted/page-saver'))]).toEqual([[], false]);
  await pillion.call('hosted_add', { ...paths, page: 'abp-app.html', visible: true });
  expect(resultIn(await call('storage.read'))).toBe('{}');
  expect(started()).not.toContain('--headless');

  process.kill(parseInt(started()), 'SIGKILL');
  await until('the hub to notice', async () => !(await pillion.call('apps_list', {})).hosted[0]!.running);
  expect(await agent.error('app_call', { tab, name: 'storage.read' })).toMatch(/^app_disconnected/);
  await agent.ok('app_disconnect', { tab });
  rmSync(join(paths.folder, 'manifest.json'));
  expect(await agent.error('app_tools', { tab })).toMatch(/^hosted_app_failed/);
});
