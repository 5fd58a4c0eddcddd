import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { until } from '../harness/ride.ts';
import { MODES, shareRide } from './modes.ts';

const shared = shareRide();
const COUNTER = '<button onclick="window.clicks = (window.clicks ?? 0) + 1">Count</button>';

test('a click that gave up on a hung page never lands, and an idle debugger lets go, but not of a dialog', async () => {
  const { agent, browser, site } = shared.ride;
  const isAttached = (url: string) =>
    browser.inWorker(
      `chrome.tabs.query({ url: '${url}' }).then(([{ id }]) => chrome.debugger.sendCommand({ tabId: id }, 'Page.getFrameTree')).then(() => true, ({ message }) => !message.includes('not attached'))`,
    );
  const asking = await shared.ride.open(
    `<button onclick="window.answer = confirm('Tea?')">Tea</button>`,
    'asking.test',
  );
  expect(await agent.ok('browser_click', { tab: asking.tab, target: 'button' })).toContain('dialog is open');
  const idle = await shared.ride.open(COUNTER, 'idle.test');
  await agent.ok('browser_click', { tab: idle.tab, target: 'button' });
  expect(await isAttached(idle.url)).toBe(true);

  // A synchronous request hangs the page for exactly as long as the test wants.
  const release = Promise.withResolvers<string>();
  site.route('/hang', () => release.promise);
  const hung = await shared.ride.open(COUNTER, 'hung.test');
  await agent.ok('browser_click', { tab: hung.tab, target: 'button' });
  await hung.evaluate(
    `void setTimeout(() => { const request = new XMLHttpRequest(); request.open('GET', '/hang', false); request.send(); }, 200)`,
  );
  await until('the page to hang', () => site.received('/hang').length > 0);
  for (const trusted of [true, false])
    expect(await agent.error('browser_click', { tab: hung.tab, target: 'button', trusted })).toMatch(
      /^page_unresponsive/,
    );
  release.resolve('');
  await agent.ok('browser_click', { tab: hung.tab, target: 'button' });
  expect(await hung.evaluate('clicks')).toBe(2);

  await expect.poll(() => isAttached(idle.url)).toBe(false);
  await agent.ok('browser_handle_dialog', { tab: asking.tab, accept: true });
  expect(await asking.evaluate('answer')).toBe(true);
});

test.each(MODES.slice(1, 3))('a busy WebSocket neither holds up an action nor floods a log ($name)', async (mode) => {
  const { site } = shared.ride;
  const server = new WebSocketServer({ server: site.server });
  onTestFinished(() => server.close());
  server.on('connection', (socket) => {
    const timer = setInterval(() => socket.send('tick '.repeat(200)), 2);
    socket.on('close', () => clearInterval(timer)).on('error', () => undefined);
  });
  const { act, state } = await shared.open(
    `${COUNTER}<script>window.heard = 0; new WebSocket('ws://' + location.host).onmessage = () => heard++</script>`,
    mode,
  );
  await act('network_requests');
  await until('traffic', async () => (await state('heard')) > 300);
  expect(await act('click', { target: 'button' })).not.toContain('still_busy');
  expect(await state('clicks')).toBe(1);
  expect((await act('network_requests')).length).toBeLessThan(1000);
});

test('a minimised window gives a picture, and stays minimised', async () => {
  const { agent, browser } = shared.ride;
  const manager = spawn('openbox', ['--sm-disable'], { stdio: 'ignore' });
  onTestFinished(() => void manager.kill());
  const { tab } = await shared.open('<body style="background: teal"><h1>Teal</h1>', MODES[0]);
  const stateOf = (change = '{}') =>
    browser.inWorker(
      `chrome.windows.getLastFocused().then(({ id }) => chrome.windows.update(id, ${change})).then(({ state }) => state)`,
    );
  await until('the window to be minimised', async () => (await stateOf("{ state: 'minimized' }")) === 'minimized');
  const { content, isError, text } = await agent.call('browser_take_screenshot', { tab });
  expect(isError, text).toBe(false);
  expect(content[1].data.length).toBeGreaterThan(1000);
  expect(await stateOf()).toBe('minimized');
});
