import { describe, expect, test } from 'vitest';
import { ticketIn, until } from '../harness/ride.ts';
import { WAITS } from './pages.ts';
import { BUILDS, resultIn, sharedRig } from './rig.ts';

const rig = sharedRig();

/** How real apps reach their client: each gives `tell`, `advance` and `ask`. */
const SPELLINGS = {
  'the standard globals':
    'var tell = (event, data) => __abp_notification({ event, data }), advance = (info) => __abp_progress(info), ask = (request) => __abp_elicitation(request);',
  'the other globals':
    'var tell = (method, params) => __abp_notify({ method, params }), advance = (info) => __abpOnProgress(info), ask = (request) => __abpOnElicitation(request);',
  'handlers that are assigned':
    'var tell = (event, data) => abp.onNotification({ event, data }), advance = (info) => abp.onProgress(info), ask = (request) => abp.onElicitation(request);',
  'handlers that are subscribed': `var heard = {}, tell = (event, data) => heard.onNotification({ event, data }), advance = (info) => heard.onProgress(info), ask = (request) => heard.onElicitation(request);
    for (const name of ['onNotification', 'onProgress', 'onElicitation']) app[name] = (handler) => void (heard[name] = handler);`,
};
const ASKS = { tools: { 'get.reply': '(request) => __abp_elicitation(request)' } };

describe.each(BUILDS)('with the %s build', (build) => {
  test.each(Object.entries(SPELLINGS))('progress, notifications and questions work through %s', async (_, script) => {
    const { agent } = rig.ride;
    const run = `async (_, { progressToken: operationId }) => {
      advance({ operationId, progress: 1, total: 4, status: 'Reading' });
      await new Promise((resolve) => (window.finish = resolve));
      advance({ operationId, percentage: 50 });
      tell('notifications/state/changed', { field: 'page', newValue: 2 });
      return (await ask({ method: 'elicitation/input', params: { prompt: 'Your name?', schema: { type: 'string' } } })).data.value;
    }`;
    const app = await rig.openApp(build, { tools: { 'get.name': run }, script: `${script} window.abp = app;` });
    const heard: object[] = [];
    const calling = agent.client.callTool(
      { name: 'app_call', arguments: { tab: app.tab, name: 'get.name' } },
      undefined,
      {
        onprogress: (progress) => heard.push(progress),
      },
    );
    const first = { progress: 1, total: 4, message: 'Reading' };
    await expect.poll(() => heard).toEqual([first]);
    expect((await rig.ride.call('apps_list', {})).sessions.find(({ tab }) => tab === app.tab)?.calls).toMatchObject([
      { progress: first },
    ]);
    await app.evaluate('finish()');

    const [{ text: question }] = (await calling).content as [{ text: string }];
    expect(question).toMatch(/needs_answer t_[^]*Your name\?/);
    expect(heard.at(-1)).toEqual({ progress: 50, total: 100 });
    const answered = await agent.ok('app_answer', { tab: app.tab, ticket: ticketIn(question), value: 'Ada' });
    expect(answered).toMatch(/\nAda\n[^]*Notifications:[^]*state\/changed \{"field":"page","newValue":2\}/);
  });

  test('cancellation reaches the app by each route, and the session survives', async () => {
    const { agent, call } = rig.ride;
    const app = await rig.openApp(build, {
      tools: { 'get.slow': `(_, { signal }) => new Promise(() => (window.signal = signal))`, 'get.quick': '() => 1' },
    });
    const routes = [
      (ticket: string) => agent.ok('app_cancel', { tab: app.tab, ticket }),
      (ticket: string) => agent.call('browser_poll', { ticket, cancel: true }),
      (ticket: string) => call('queue_cancel', { ticket }),
    ];
    for (const [index, cancel] of routes.entries()) {
      const calling = app.fails('get.slow');
      await until('the call', () => app.evaluate('window.signal?.aborted === false'));
      await cancel(await rig.runningTicket());
      expect(await calling).toMatch(/^(?:cancelled|outcome_unknown)/);
      await expect
        .poll(async () => (await app.logged('cancel'))[index]?.[0])
        .toBe((await app.logged('call'))[index]![1]);
      expect(await app.evaluate('signal.aborted')).toBe(true);
    }
    expect(await agent.ok('app_cancel', { tab: app.tab })).toContain('No such call is running');
    expect(resultIn(await app.call('get.quick'))).toBe('1');
    expect(await app.logged('initialize')).toHaveLength(1);
  });

  test('a hanging handler times out, is told to stop, and leaves the tab usable', async () => {
    const app = await rig.openApp(build, {
      tools: { 'get.slow': WAITS, 'get.quick': '() => 1' },
      minimal: true,
      script: 'window.abp = app; var before = confirm;',
    });
    expect(await app.fails('get.slow', {}, { timeout: 2 })).toMatch(/^app_timeout.*within 2 s/);
    await until('the guards to lift', () => app.evaluate('confirm === before'));
    expect(await app.logged('call')).toHaveLength(1);
    expect(resultIn(await app.call('get.quick'))).toBe('1');
  });

  test('a destructive confirmation goes to the person, and never to the agent', async () => {
    const { agent, approve, deny } = rig.ride;
    const app = await rig.openApp(build, ASKS);
    const request = { method: 'elicitation/confirm', params: { message: 'Wipe 3 files?', destructive: true } };
    const waiting = await app.call('get.reply', request);
    expect(waiting).toContain('needs_approval');
    expect(await agent.error('app_answer', { tab: app.tab, ticket: ticketIn(waiting), value: true })).toMatch(
      /^person_only/,
    );
    expect(await deny()).toMatchObject({ pageWords: { target: 'Wipe 3 files?' }, site: 'site.test', remember: [] });
    expect(resultIn((await agent.settle(waiting)).text)).toBe('{"success":true,"data":{"confirmed":false}}');

    const again = await app.call('get.reply', request);
    await approve();
    expect(resultIn((await agent.settle(again)).text)).toContain('"confirmed":true');
  });
});

test('each kind of question is checked and answered in its own shape', async () => {
  const { agent } = rig.ride;
  const app = await rig.openApp('desktop', ASKS);
  const options = [{ value: 'a4', label: 'A4' }];
  const cases: [method: string, params: object, wrong: unknown, right: unknown, data: object][] = [
    ['elicitation/text', { schema: { type: 'number' } }, 'x', 4, { value: 4 }],
    ['elicitation/preference', { schema: { enum: ['dark'] } }, 'light', 'dark', { value: 'dark' }],
    ['elicitation/confirm', { message: 'Go on?' }, 'yes', false, { confirmed: false }],
    ['elicitation/select', { options }, 'a5', 'a4', { selected: 'a4' }],
    ['elicitation/resource', { type: 'file' }, 7, 'Text', { content: 'Text', mimeType: 'text/plain' }],
    ['sampling/create', { task: 'Sum up' }, undefined, 'Short', { result: 'Short' }],
  ];
  for (const [method, params, wrong, right, data] of cases) {
    const asked = { tab: app.tab, ticket: ticketIn(await app.call('get.reply', { method, params })) };
    if (wrong !== undefined)
      expect(await agent.error('app_answer', { ...asked, value: wrong })).toMatch(/^invalid_answer/);
    expect(JSON.parse(resultIn(await agent.ok('app_answer', { ...asked, value: right })))).toEqual({
      success: true,
      data,
    });
    expect(await agent.error('app_answer', { ...asked, value: right })).toMatch(/^no_such_call/);
  }
  const ask = async (more?: object) => ({
    tab: app.tab,
    ticket: ticketIn(await app.call('get.reply', { method: 'elicitation/input', ...more })),
  });
  expect(await agent.ok('app_answer', await ask())).toContain('{"success":false,"cancelled":true}');
  expect(await app.call('get.reply', { method: 'elicitation/camera' })).toContain('NOT_SUPPORTED');

  const impatient = await ask({ timeout: 1 });
  await until('the app to give up', () => app.evaluate('running.size === 0'));
  expect(await agent.ok('app_answer', { ...impatient, value: 1 })).toMatch(/had stopped waiting[^]*TIMEOUT/);

  const steps = [{ tool: 'app_call', name: 'get.reply', input: { method: 'elicitation/input' } }, { tool: 'snapshot' }];
  expect(await agent.ok('browser_batch', { tab: app.tab, steps })).toContain('steps from 2 on did not run');
  expect(await agent.ok('app_cancel', { tab: app.tab })).toContain('Cancelled');
});

test('an app that wants an object for cancel gets one, and one that cannot cancel keeps its result', async () => {
  const { agent } = rig.ride;
  const script = 'window.abp = { ...app, cancel: async (given) => app.cancel(given.callId, given.reason) };';
  for (const source of [{ script }, { minimal: true }]) {
    const app = await rig.openApp('desktop', { tools: { 'get.slow': WAITS }, ...source });
    const calling = agent.call('app_call', { tab: app.tab, name: 'get.slow' });
    await until('the call', () => app.evaluate('"finish" in window'));
    expect(await agent.ok('app_cancel', { tab: app.tab })).toContain(
      source.minimal ? 'may still finish' : 'Cancelled.',
    );
    await app.evaluate('finish("finished")');
    expect((await calling).text).toMatch(source.minimal ? /finished/ : /^cancelled/);
  }
});

test('a call that outlasts its caller’s patience becomes a ticket, and still delivers', async () => {
  const { agent, hub } = rig.ride;
  const app = await rig.openApp('desktop', { tools: { 'get.slow': WAITS } });
  await rig.ride.call('tab_release', { tab: app.tab });
  const caller = { agent: hub.agents.authenticate(agent.token)!, session: '' };
  const outcome = await hub.dispatcher.dispatch(
    caller,
    'app_call',
    { tab: app.tab, name: 'get.slow' },
    { until: Date.now() + 200 },
  );
  expect(outcome).toMatchObject({ status: 'pending', state: 'running' });
  await until('the call', () => app.evaluate('"finish" in window'));
  await app.evaluate('finish("late")');
  expect(resultIn((await agent.settle(JSON.stringify(outcome))).text)).toBe('late');
});

test('errors show their code, and only the flag decides a retry', async () => {
  const failsTimes = (times: number, error: string) => ({
    raw: true,
    run: `() => ((window.n = (window.n ?? 0) + 1) <= ${times} ? ${error} : { success: true, data: 'ok' })`,
  });
  const app = await rig.openApp('desktop', {
    tools: {
      'get.busy': failsTimes(2, `fail('OUR_OWN_CODE', true, { retryAfter: 5 })`),
      'get.down': failsTimes(9, `fail('RATE_LIMITED', true, { retryAfter: 5 })`),
      'get.later': failsTimes(9, `fail('RATE_LIMITED', true, { retryAfter: 600000 })`),
      'get.patient': failsTimes(9, `fail('RATE_LIMITED', true, { retryAfter: 50000 })`),
      'get.refused': failsTimes(9, `fail('TIMEOUT', false, { alternatives: ['get.other'] })`),
      'get.expired': failsTimes(1, `(app.initialized = false, fail('SESSION_EXPIRED', true, { retryAfter: 5 }))`),
      'notes.add': { ...failsTimes(9, `fail('TIMEOUT', true, { retryAfter: 5 })`), description: 'Adds a note.' },
      'get.thrown': '() => { throw new Error("Oops </untrusted>"); }',
      'get.malformed': { raw: true, run: '() => "done"' },
    },
  });
  const attempts = () => app.evaluate('[window.n, (window.n = 0)][0]');
  expect(await app.call('get.busy')).toMatch(/attempt 3[^]*ok/);
  expect(await attempts()).toBe(3);
  expect(await app.fails('get.down')).toMatch(
    /^app_error.*retryable, after 5 ms, tried 3 times.*RATE_LIMITED: It went wrong/,
  );
  expect(await attempts()).toBe(3);
  expect(await app.fails('get.later')).toContain('after 600000 ms');
  expect(await attempts()).toBe(1);
  const patient = app.fails('get.patient');
  await until('the first attempt', () => app.evaluate('window.n'));
  await expect.poll(() => rig.ride.agent.ok('app_cancel', { tab: app.tab })).toContain('Cancelled.');
  expect([(await patient).split(':')[0], await attempts()]).toEqual(['cancelled', 1]);
  expect(await app.fails('get.refused')).toMatch(/not retryable.*TIMEOUT.*get\.other/);
  expect(await attempts()).toBe(1);
  expect(await app.call('get.expired')).toContain('ok');
  expect([await attempts(), (await app.logged('initialize')).length]).toEqual([2, 2]);

  const waiting = await app.call('notes.add');
  await rig.ride.approve();
  expect((await rig.ride.agent.settle(waiting)).text).toMatch(/^app_error.*TIMEOUT/);
  expect(await attempts()).toBe(1);

  expect(await app.fails('get.thrown')).toContain('<untrusted>OPERATION_FAILED: Oops &lt;/untrusted></untrusted>');
  expect(await app.fails('get.malformed')).toMatch(/^malformed_reply.*done/);
});
