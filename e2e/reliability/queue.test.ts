import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PillionClient } from '../../app/agents/client.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { CommandFrame } from '../../shared/protocol/frames.ts';
import { connectAgent, ticketIn } from '../harness/agent.ts';
import { simulatedProfile, simulatedTab } from '../harness/simulated-device.ts';
import { startSimulatedRide, type SimulatedRide } from '../harness/simulated-ride.ts';

const MINUTE = 60_000;
const DONE = { status: 'done' as const, output: { url: 'https://site.test/1', title: '', text: '' }, acted: [] };

let ride: SimulatedRide;
let sent: CommandFrame[];
const targets = () => sent.filter(({ recall }) => !recall).map(({ input }) => (input as { target?: string }).target);
const click = (target: string, more = {}) => ride.agent.ok('browser_click', { tab: 'phone/1', target, ...more });
const skip = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds);
const hangOn = (target: string) =>
  (ride.device.onCommand = (frame) => (sent.push(frame), (frame.input as any).target === target ? undefined : DONE));

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  ride = await startSimulatedRide();
  sent = [];
  hangOn('#hang');
});
afterEach(async () => {
  await ride.close();
  vi.useRealTimers();
});

test('a silent device loses its socket, and goes from intermittent to dormant', async () => {
  skip(61_000);
  await expect.poll(() => ride.device.socket.readyState).toBe(ride.device.socket.CLOSED);
  expect(await ride.agent.ok('browser_devices')).toMatch(/^phone intermittent/);
  skip(90_000);
  expect(await ride.agent.ok('browser_devices')).toMatch(/^phone dormant/);
  expect(await ride.agent.ok('browser_tabs')).toMatch(/phone is offline; its list is 3 min old.*phone\/1/s);
});

test("queued work gets a position and an estimate from the device's own absences, and runs in order after a restart", async () => {
  skip(1000);
  await ride.goOffline();
  await ride.comeBack();
  await ride.goOffline();
  skip(100_000);
  await ride.comeBack();
  await ride.goOffline();
  skip(20_000);
  const first = await click('#a');
  expect(first).toMatch(
    /^phone\/1 queued t_\w+\nPosition 1\. phone is intermittent, last seen 2\d s ago; it is usually back in [78]\d s/,
  );
  await click('#b');
  const repeat = await click('#a');
  expect(repeat).toContain('Position 3.');
  expect(await ride.call('queue_list', {})).toMatchObject(
    [1, 2, 3].map((position) => ({ state: 'queued', position, device: 'phone' })),
  );

  await ride.restartHub();
  await ride.comeBack();
  await expect.poll(targets).toEqual(['#a', '#b', '#a']);
  await expect.poll(() => ride.call('queue_list', {})).toEqual([]);
  await ride.restartHub();
  for (const reply of [first, first, repeat])
    expect(await ride.agent.settle(reply)).toMatchObject({ isError: false, text: expect.stringContaining('done') });
});

test('actions expire after ten minutes and reads after a day', async () => {
  await ride.goOffline();
  const [action, read] = [await click('#a'), await ride.agent.ok('browser_snapshot', { tab: 'phone/1' })];
  skip(11 * MINUTE);
  await ride.comeBack();
  expect((await ride.agent.settle(action)).text).toMatch(/^expired/);
  expect((await ride.agent.settle(read)).isError).toBe(false);
  expect(sent.map(({ name }) => name)).toEqual(['browser_snapshot']);
});

test('the agent and the person can cancel, and no other agent can', async () => {
  await ride.goOffline();
  const [mine, theirs] = [await click('#a'), await click('#b'), await click('#c')];
  const other = await connectAgent(await ride.call('agent_add', { name: 'other' }));
  expect(await other.error('browser_poll', { ticket: ticketIn(mine), cancel: true })).toMatch(/^no_such_ticket/);
  expect(await ride.agent.error('browser_poll', { ticket: ticketIn(mine), cancel: true })).toMatch(/^cancelled/);
  await ride.call('queue_cancel', { ticket: ticketIn(theirs) });
  expect((await ride.agent.settle(theirs)).text).toMatch(/^cancelled: The person/);
  await ride.comeBack();
  await expect.poll(targets).toEqual(['#c']);
});

test.each([
  [
    'the site is denied meanwhile',
    () => ride.call('denylist_update', { category: 'own', add: 'site.test' }),
    'no_such_tab',
  ],
  [
    'the scope shrinks meanwhile',
    () => ride.call('agent_set_scope', { id: ride.access.id, scope: { changeSites: [] } }),
    'out_of_scope',
  ],
  [
    'the tab has gone to another page',
    () => (ride.device.tabs = [simulatedTab(1, 'https://site.test/elsewhere')]),
    'page_changed',
  ],
  [
    'the browser has restarted and reused the id',
    () => (ride.device.profile = simulatedProfile('next')),
    'no_such_tab',
  ],
  ['the person has pressed Stop', () => ride.call('stop', {}).then(() => ride.call('resume', {})), 'stopped'],
])('a queued action does not run when %s', async (_case, change, code) => {
  await ride.goOffline();
  const queued = await click('#a');
  await change();
  await ride.comeBack();
  expect((await ride.agent.settle(queued)).text).toMatch(new RegExp(`^${code}`));
  expect(sent).toEqual([]);
});

test('a stored result is filtered by the policy in force when it is read', async () => {
  await ride.goOffline();
  const queued = await ride.agent.ok('browser_snapshot', { tab: 'phone/1' });
  await ride.comeBack();
  await expect.poll(() => ride.call('queue_list', {})).toEqual([]);
  await ride.call('denylist_update', { category: 'own', add: 'site.test' });
  expect((await ride.agent.settle(queued)).text).toMatch(/^site_refused(?!.*site\.test)/);
});

test('a stuck tab holds up only its own commands', async () => {
  ride.device.send({ type: 'tabs', complete: false, tabs: [simulatedTab(2)], removed: [], replaced: [] });
  const stuck = click('#hang');
  await expect.poll(targets).toEqual(['#hang']);
  const behind = click('#behind');
  await click('#beside', { tab: 'phone/2' });
  expect(targets()).toEqual(['#hang', '#beside']);
  ride.device.send({ type: 'result', id: sent[0]!.id, attempt: 1, result: DONE });
  await Promise.all([stuck, behind]);
  expect(targets()).toEqual(['#hang', '#beside', '#behind']);
});

test('an action on a device that never returns ends as unknown', async () => {
  const running = click('#hang');
  await expect.poll(targets).toEqual(['#hang']);
  await ride.goOffline();
  expect(await running).toMatch(/running t_/);
  skip(11 * MINUTE);
  expect((await ride.agent.settle(await running)).text).toMatch(/^outcome_unknown/);
});

test('a retry of a call whose answer was lost gets that answer, and a deliberate repeat runs again', async () => {
  const gone = new AbortController();
  const lost = new PillionClient(ride.access).call(
    'browser_click',
    { tab: 'phone/1', target: '#hang' },
    { signal: gone.signal },
  );
  await expect.poll(targets).toEqual(['#hang']);
  gone.abort();
  await expect(lost).rejects.toThrow('aborted');
  await expect.poll(() => ride.hub.tickets.pending()[0]!.waiters.size).toBe(0);
  ride.device.send({ type: 'result', id: sent[0]!.id, attempt: 1, result: DONE });
  hangOn('nothing');

  expect(await click('#hang')).toContain('identical earlier call');
  expect(targets()).toHaveLength(1);
  expect(await click('#hang')).not.toContain('identical earlier call');
  await click('#hang');
  expect(targets()).toHaveLength(3);
});

test('a client that times out, and says so on another connection, can retry safely', async () => {
  const call = { name: 'browser_click', arguments: { tab: 'phone/1', target: '#hang' } };
  const giveUp = new AbortController();
  const lost = ride.agent.client.callTool(call, undefined, { signal: giveUp.signal });
  await expect.poll(targets).toEqual(['#hang']);
  giveUp.abort();
  await expect(lost).rejects.toThrow('abort');
  await expect.poll(() => ride.hub.tickets.pending()[0]!.waiters.size).toBe(0);
  const retry = click('#hang');
  await expect.poll(() => ride.hub.tickets.pending()[0]!.waiters.size).toBe(1);
  ride.device.send({ type: 'result', id: sent[0]!.id, attempt: 1, result: DONE });
  expect(await retry).toContain('identical earlier call');
  expect(targets()).toHaveLength(1);
});

test('Stop while the hub is down ends what is queued', async () => {
  await ride.goOffline();
  const queued = await click('#a');
  writeFileSync(join(ride.home, 'stopped'), '');
  await ride.restartHub();
  await ride.call('resume', {});
  expect((await ride.agent.settle(queued)).text).toMatch(/^stopped/);
});

test('an idempotency key runs its action once, across a restart', async () => {
  await Promise.all([click('#a', { idempotencyKey: 'k' }), click('#a', { idempotencyKey: 'k' })]);
  await ride.restartHub();
  await ride.comeBack();
  await click('#a', { idempotencyKey: 'k' });
  expect(targets()).toEqual(['#a']);
  expect(await ride.agent.error('browser_click', { tab: 'phone/1', target: '#b', idempotencyKey: 'k' })).toMatch(
    /^key_reused/,
  );
});

test('a batch goes on from its place after a restart', async () => {
  const steps = ['#a', '#hang', '#c'].map((target) => ({ tool: 'browser_click', target }));
  const batch = ride.agent.ok('browser_batch', { tab: 'phone/1', steps });
  await expect.poll(targets).toEqual(['#a', '#hang']);
  await ride.goOffline();
  const ticket = await batch;
  await ride.restartHub();
  hangOn('nothing');
  await ride.comeBack();
  expect((await ride.agent.settle(ticket)).text).toMatch(/^phone\/1 3 of 3 steps done/);
  expect(targets()).toEqual(['#a', '#hang', '#c']);
});

test('a batch keeps its place among the commands of its tab', async () => {
  await ride.goOffline();
  const steps = ['#a', '#b'].map((target) => ({ tool: 'browser_click', target }));
  await click('#first');
  expect(await ride.agent.ok('browser_batch', { tab: 'phone/1', steps })).toContain('queued');
  await click('#submit');
  await ride.comeBack();
  await expect.poll(targets).toEqual(['#first', '#a', '#b', '#submit']);
});

test.each([
  [
    'is cancelled',
    (ticket: string) => ride.call('queue_cancel', { ticket: ticketIn(ticket) }),
    /^cancelled.*1 of 3 steps, and perhaps the next, had run/,
  ],
  [
    'outlasts its expiry across a restart',
    () => (skip(11 * MINUTE), ride.restartHub().then(() => ride.comeBack())),
    /^expired: 2 of 3 steps done/,
  ],
])('a batch that %s says how far it got', async (_case, happen, ending) => {
  const steps = ['#a', '#hang', '#c'].map((target) => ({ tool: 'browser_click', target }));
  const batch = ride.agent.ok('browser_batch', { tab: 'phone/1', steps });
  await expect.poll(targets).toEqual(['#a', '#hang']);
  await ride.goOffline();
  const ticket = await batch;
  hangOn('nothing');
  await happen(ticket);
  expect((await ride.agent.settle(ticket)).text).toMatch(ending);
  expect(targets()).toEqual(['#a', '#hang']);
});

test('an action that was sent to a sleeping laptop does not follow its tab to another site', async () => {
  const running = click('#hang');
  await expect.poll(targets).toEqual(['#hang']);
  await ride.goOffline();
  ride.device.tabs = [simulatedTab(1, 'https://other.test/')];
  ride.device.onCommand = (frame) => (sent.push(frame), frame.recall ? { status: 'not_started' } : DONE);
  await ride.comeBack();
  expect((await ride.agent.settle(await running)).text).toMatch(/^page_changed/);
  expect(targets()).toEqual(['#hang']);
});

test('text queued behind a navigation is judged against the site that it would reach', async () => {
  const text = 'The merger with Northwind closes on the ninth of March for forty million';
  ride.device.onCommand = ({ name }) => {
    if (name !== 'browser_navigate') return { ...DONE, output: { ...DONE.output, text } };
    ride.device.send({
      type: 'tabs',
      complete: false,
      tabs: [simulatedTab(1, 'https://new.test/')],
      removed: [],
      replaced: [],
    });
    return { ...DONE, output: { ...DONE.output, url: 'https://new.test/' } };
  };
  await ride.agent.ok('browser_snapshot', { tab: 'phone/1' });
  await ride.goOffline();
  await ride.agent.ok('browser_navigate', { tab: 'phone/1', url: 'https://new.test/' });
  await ride.agent.ok('browser_type', { tab: 'phone/1', target: 'input', text });
  await ride.comeBack();
  await expect.poll(() => ride.call('approvals_list', {})).toMatchObject([{ category: 'carry', site: 'new.test' }]);
});

test('a result that cannot be read ends its command, and frees the tab', async () => {
  ride.device.onCommand = () => ({ status: 'garbled' }) as any;
  expect(await ride.agent.error('browser_click', { tab: 'phone/1', target: '#a' })).toMatch(/^outcome_unknown/);
  hangOn('nothing');
  expect(await click('#b')).toContain('done');
});

test('the queue and the approvals have a depth', async () => {
  const evaluate = (count: number) =>
    ride.agent.call('browser_evaluate', { tab: 'phone/1', function: `() => ${count}` });
  ride.device.profile.capabilities.push('debugger');
  await ride.goOffline();
  await ride.comeBack();
  for (let count = 0; count < LIMITS.pendingApprovalsPerAgent; count++)
    expect((await evaluate(count)).text).toContain('needs_approval');
  expect((await evaluate(-1)).text).toMatch(/^too_many_approvals/);

  await ride.goOffline();
  const caller = { agent: ride.hub.agents.find(ride.access.id)!, session: '' };
  const fill = () => ride.hub.dispatcher.dispatch(caller, 'browser_snapshot', { tab: 'phone/1' }, {});
  await Promise.all(Array.from({ length: LIMITS.queuedPerAgentAndDevice }, fill));
  expect(await ride.agent.error('browser_snapshot', { tab: 'phone/1' })).toMatch(/^queue_full/);
});

test('a full disk stops actions, but not Stop', async () => {
  const { db } = ride.hub.store;
  db.exec('CREATE TABLE ballast (bytes BLOB)');
  db.pragma(`max_page_count = ${db.pragma('page_count', { simple: true }) as number}`);
  expect(() => {
    for (;;) db.exec('INSERT INTO ballast VALUES (zeroblob(3000))');
  }).toThrow('full');
  const type = () => ride.agent.call('browser_type', { tab: 'phone/1', target: '#a', text: 'x'.repeat(20_000) });
  expect((await type()).text).toMatch(/^disk_full/);
  expect(sent).toEqual([]);
  await ride.call('stop', {});
  expect((await type()).text).toMatch(/^stopped/);

  db.pragma('max_page_count = 1000000');
  await ride.call('resume', {});
  expect((await type()).isError).toBe(false);
  expect(targets()).toEqual(['#a']);
  expect(await ride.call('audit_verify', {})).toMatchObject({ intact: true });
});

test('typed text is never on disk in the clear, and is erased when its command ends', async () => {
  await ride.goOffline();
  const queued = await ride.agent.ok('browser_type', { tab: 'phone/1', target: '#password', text: 'correct horse' });
  const files = readdirSync(ride.home).filter((name) => name.startsWith('pillion.db'));
  expect(files.filter((name) => readFileSync(join(ride.home, name)).includes('correct horse'))).toEqual([]);
  await ride.restartHub();
  await ride.comeBack();
  await ride.agent.settle(queued);
  expect(sent[0]!.input).toMatchObject({ text: 'correct horse' });
  await ride.restartHub();
  expect(JSON.stringify(ride.hub.tickets.find(ticketIn(queued))!.record)).not.toContain('correct horse');
});
