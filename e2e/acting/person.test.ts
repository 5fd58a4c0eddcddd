import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { until } from '../harness/ride.ts';
import { shareRide } from './modes.ts';

// A screen of its own, so that real keys and clicks reach no other test's browser.
const shared = shareRide();

const xdotool = (...args: string[]) => promisify(execFile)('xdotool', args);

/** The person opens a page, clicks in its field and types. */
async function personTypesIn(extra = '') {
  const { site, browser } = shared.ride;
  const url = site.page(`<script>log = []</script><button onclick="log.push('click')">Look</button>${extra}
    <textarea id=draft style="position:fixed;inset:80px 0 0;width:100%"></textarea>`);
  const tab = await shared.ride.openAsPerson(url);
  const state = (expression: string) => browser.evaluate(url, expression);
  await until('the keys to arrive', async () => {
    await xdotool('mousemove', '600', '500', 'click', '1', 'key', 'a');
    return state('draft.value');
  });
  return { tab, url, state };
}

test('an action waits while the person types, gives up, and works once they stop', async () => {
  const { agent } = shared.ride;
  const { tab, state } = await personTypesIn();
  const typing = xdotool('key', '--delay', '150', '--repeat', '2000', 'b');
  typing.catch(() => undefined);
  await until('more keys', () => state('draft.value.includes("bbbb")'));
  const reply = await agent.call('browser_click', { tab, target: 'button' });
  typing.child.kill();
  await xdotool('keyup', 'b');
  expect(reply.text).toMatch(/^user_active/);
  expect(await state('log')).toEqual([]);
  await agent.ok('browser_click', { tab, target: 'button' });
  await agent.ok('browser_click', { tab, target: 'button' });
  expect(await state('log')).toEqual(['click', 'click']);
});

test("closing or leaving a tab asks about the person's unsaved input, and not about the agent's", async () => {
  const { agent, site } = shared.ride;
  const { tab, state } = await personTypesIn();
  for (const [tool, input] of [
    ['browser_tab_close', {}],
    ['browser_navigate', { url: site.page('Elsewhere') }],
  ] as const) {
    const reply = await agent.ok(tool, { tab, ...input });
    expect(JSON.stringify(await shared.ride.deny())).toContain('unsaved');
    await agent.settle(reply);
  }
  expect(await state('draft.value')).toContain('a');

  const { act } = await shared.open('<textarea></textarea>');
  await act('type', { target: 'textarea', text: 'By the agent', slowly: true });
  expect(await act('tab_close')).not.toContain('needs_approval');
});

test('a dialog that the person closes no longer blocks the tab', async () => {
  const { agent } = shared.ride;
  const { tab, state } = await personTypesIn(
    `<button id=flip onclick="log.push(confirm('Turn the page?'))">Flip</button>`,
  );
  expect(await agent.ok('browser_click', { tab, target: '#flip' })).toContain('Turn the page?');
  await until('the dialog to close', async () => {
    await xdotool('key', 'Escape');
    return !(await agent.call('browser_snapshot', { tab })).isError;
  });
  expect(await agent.error('browser_handle_dialog', { tab, accept: true })).toMatch(/^no_dialog/);
  await until('the page to hear the person again', async () => {
    await xdotool('mousemove', '600', '500', 'click', '1', 'key', 'z');
    return state('draft.value.includes("z")');
  });
  expect(await state('log')).toEqual([false]);
});

test("the outline changes nothing in the page, and the person's tab stays out of the agent's group", async () => {
  const { agent, browser } = shared.ride;
  const url = shared.ride.site
    .page(`<button onclick="setInterval(() => seen.add(getComputedStyle(this).outlineColor), 10)">Look</button>
    <script>seen = new Set(); changes = 0; onload = () => new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
  const tab = await shared.ride.openAsPerson(url);
  await agent.ok('browser_click', { tab, target: 'button' });
  await until('the outline', () => browser.evaluate(url, 'seen.has("rgb(109, 94, 252)")'));
  expect(await browser.evaluate(url, 'changes')).toBe(0);
  expect(await browser.inWorker('chrome.tabs.query({ active: true }).then(([tab]) => tab.groupId)')).toBe(-1);
});
