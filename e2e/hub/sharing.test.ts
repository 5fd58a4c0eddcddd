import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { TIMES } from '../../shared/limits.ts';
import { startRide, until, type Ride } from '../harness/ride.ts';

const COUNTER = '<title>Counter</title><button onclick="window.clicks = (window.clicks ?? 0) + 1">Count</button>';

let ride: Ride;
beforeAll(async () => {
  ride = await startRide();
});
afterAll(() => ride.close());

test('a tab in use is leased to its agent, until it idles', async () => {
  const other = await ride.addAgent('other');
  const { tab, evaluate } = await ride.open(COUNTER);
  expect(await other.error('browser_click', { tab, target: 'button' })).toMatch(
    /^tab_leased: tester is using this tab/,
  );
  expect(await other.error('browser_tab_close', { tab })).toMatch(/^tab_leased/);
  expect(await other.ok('browser_snapshot', { tab })).toContain("tester holds this tab's lease");
  expect(await other.ok('browser_tabs')).toContain('held by tester');
  expect(await evaluate('window.clicks')).toBeUndefined();

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + TIMES.lease });
  ride.hub.tabUse.sweep();
  vi.useRealTimers();
  await other.ok('browser_click', { tab, target: 'button' });
  expect(await ride.agent.error('browser_click', { tab, target: 'button' })).toMatch(/^tab_leased: other/);
  expect(await evaluate('window.clicks')).toBe(1);
});

test('a batch names later targets by role, stops at the first failure, and checks every step first', async () => {
  const { tab, evaluate } = await ride.open(
    `<button onclick="this.outerHTML = '<input aria-label=Nickname>'">Edit</button>`,
  );
  const steps = [
    { tool: 'browser_click', target: 'button "Edit"' },
    { tool: 'browser_type', target: 'textbox "Nickname"', text: 'Kit' },
    { tool: 'browser_click', target: '#missing' },
    { tool: 'browser_type', target: 'input', text: 'never' },
  ];
  expect(await ride.agent.error('browser_batch', { tab, steps: [...steps, { tool: 'browser_type' }] })).toMatch(
    /^invalid_arguments: Nothing ran. Step 5/,
  );
  expect(await evaluate('document.querySelector("input")')).toBeNull();
  expect(await ride.agent.error('browser_batch', { tab, steps })).toMatch(
    /^target_not_found: 2 of 4 steps done; steps from 4 on did not run/,
  );
  expect(await evaluate('document.querySelector("input").value')).toBe('Kit');
});

test("a question reaches the tab's own device, whose answer resumes the agent", async () => {
  const { tab } = await ride.open(COUNTER);
  const asked = await ride.agent.ok('browser_ask_user', { tab, message: 'Which size?', choices: ['Small', 'Large'] });
  await ride.restartHub();
  await ride.browser.open(`chrome-extension://${await ride.browser.extensionId()}/popup.html`);
  const button = `[...document.querySelectorAll('button')].find((each) => each.textContent.includes('Large') && !each.disabled)`;
  await until('the choice', () => ride.browser.evaluate('popup.html', `(${button}.click(), true)`));
  expect((await ride.agent.settle(asked)).text).toContain('They said: "Large"');
});

test.each(['discard', 'freeze'])(
  'a tab that the browser put to sleep (%s) says so, and wakes only when asked',
  async (how) => {
    const url = ride.site.page(COUNTER);
    const tab = await ride.openAsPerson(url, true);
    const find = `chrome.tabs.query({ url: '${url}' }).then(([tab]) => tab)`;
    if (how === 'discard') await ride.browser.inWorker(`${find}.then(({ id }) => chrome.tabs.discard(id))`);
    else {
      const page = await ride.browser.page(url);
      await page.send('Page.setWebLifecycleState', { state: 'frozen' });
      page.close();
    }
    await expect.poll(() => ride.agent.ok('browser_tabs', { query: url })).toMatch(new RegExp(`${tab} .*asleep`));
    const inFront = () =>
      ride.browser.inWorker('chrome.tabs.query({ active: true }).then((tabs) => tabs.map(({ url }) => url))');
    const before = await inFront();
    expect(await ride.agent.error('browser_click', { tab, target: 'button' })).toMatch(/^tab_asleep.*wake: true/);
    expect((await ride.open(COUNTER)).text).toContain('Count');
    expect(await ride.browser.inWorker(find)).toMatchObject(how === 'discard' ? { discarded: true } : { frozen: true });

    await ride.agent.ok('browser_click', { tab, target: 'button', wake: true });
    expect(await ride.browser.evaluate(url, 'window.clicks')).toBe(1);
    expect(await inFront()).toEqual(before);
  },
);
