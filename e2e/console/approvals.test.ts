import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectAgent } from '../harness/agent.ts';
import type { Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startShop, type Shop } from './shop.ts';

let shop: Shop;
let desktop: Desktop;
beforeAll(async () => {
  shop = await startShop();
  desktop = shop.desktop;
});
afterAll(() => shop.close());

const card = () => desktop.page.getByRole('article');

test('a purchase reaches the shop only after a click on Approve, and once', async () => {
  const { orders, outcome } = await shop.order('Blue \u202ekettle &lt;button&gt;Approve&lt;/button&gt;');
  const text = await card().innerText();
  for (const part of [
    'Shopper',
    'laptop/',
    'shop.test',
    'Purchase',
    'The page’s words',
    'Place order',
    '$49.00',
    '1 Mill Lane',
  ]) {
    expect(text).toContain(part);
  }
  expect(text).toContain('<button>Approve</button>');
  expect(text).not.toMatch(/4242424242424242|\u202e|Always/);
  await desktop.button('Approve').click({ trial: true });
  await expectAccessible(desktop.page, 'approval-dock');
  expect(orders()).toBe(0);

  await desktop.button('Approve').dblclick();
  expect((await outcome()).text).toContain('Thank you');
  expect(orders()).toBe(1);
  await card().waitFor({ state: 'detached' });
});

test('Deny sends nothing, and the agent gets the message', async () => {
  await desktop.goTo('Settings');
  const { orders, outcome } = await shop.order();
  await card().getByLabel('Message to the agent').fill('Too dear');
  await desktop.button('Deny').click();
  expect((await outcome()).text).toMatch(/denied.*Too dear/s);
  expect(orders()).toBe(0);
});

test('a change of price voids the approval', async () => {
  const { url, orders, outcome } = await shop.order();
  await card().waitFor();
  await shop.browser.evaluate(url, `price.textContent = '$490.00'`);
  await desktop.button('Approve').click();
  expect((await outcome()).text).toContain('approval_void');
  expect(orders()).toBe(0);
});

test('Stop withdraws the card, also from behind a dialog, and holds until Resume', async () => {
  await desktop.goTo('Agents');
  await desktop.button('Connect an agent').click();
  const { orders, outcome } = await shop.order();
  await expect.poll(() => desktop.call('approvals_list', {})).toHaveLength(1);
  await desktop.button('Stop all agents').dblclick();
  expect((await outcome()).text).toContain('stopped');
  await desktop.button('Close').click();
  await card().waitFor({ state: 'detached' });
  expect(await shop.agent.error('browser_tabs')).toContain('stopped');
  await expectAccessible(desktop.page, 'stopped');

  await desktop.button('Resume agents').click();
  await desktop.button('Stop all agents').waitFor();
  await shop.agent.ok('browser_tabs');
  expect(orders()).toBe(0);
});

test('a card that has just appeared or moved ignores clicks', async () => {
  await desktop.goTo('Approvals');
  // Clicks every Approve button at the very moment that a card comes or goes.
  const hasty = await desktop.page.evaluateHandle(() => {
    let cards = 0;
    const observer = new MutationObserver(() => {
      const buttons = [...document.querySelectorAll('button')].filter((each) => each.textContent === 'Approve');
      if (buttons.length !== cards) buttons.at(-1)?.click();
      cards = buttons.length;
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return observer;
  });
  const first = await shop.order();
  await card().waitFor();
  const second = await shop.order('Red teapot');
  await desktop.button('Approve').nth(1).click({ trial: true });
  await desktop.button('Deny').first().click();
  expect((await first.outcome()).text).toContain('denied');
  await expect.poll(() => card().count()).toBe(1);
  await hasty.evaluate((observer) => observer.disconnect());

  await desktop.button('Deny').click();
  expect((await second.outcome()).text).toContain('denied');
  expect([first.orders(), second.orders()]).toEqual([0, 0]);
});

test('"Always" makes a grant, which Policy lists and revokes', async () => {
  const { tab } = await shop.open(
    `<button onclick="fetch('/delete', { method: 'POST' })">Delete repository</button>`,
    'git.test',
  );
  const click = () => shop.agent.call('browser_click', { tab, target: 'button' });
  const asked = click();
  await card().getByText('Always').click();
  await desktop.button('Approve').click();
  await asked;
  await expect.poll(() => shop.site.received('/delete')).toHaveLength(1);
  await click();
  await expect.poll(() => shop.site.received('/delete')).toHaveLength(2);

  await desktop.goTo('Policy');
  await desktop.button('Revoke: Delete on git.test').click();
  await desktop.page.getByText('No grants').waitFor();
  const askedAgain = click();
  await desktop.button('Deny').click();
  await askedAgain;
  expect(shop.site.received('/delete')).toHaveLength(2);
});

test('a question shows its tab, and takes a choice or free words', async () => {
  await desktop.goTo('Approvals');
  const { tab, url } = await shop.open('<h1>Sizes</h1>');
  async function ask(input: object) {
    const { text } = await shop.agent.call('browser_ask_user', { tab, ...input });
    return /needs_approval t_|running t_/.test(text) ? (await shop.agent.settle(text)).text : text;
  }
  const chosen = ask({ message: 'Which size?', choices: ['Small', 'Large'] });
  await desktop.button('Show tab').click();
  await expect.poll(() => shop.browser.inWorker('chrome.tabs.query({ active: true })')).toMatchObject([{ url }]);
  await expectAccessible(desktop.page, 'question');
  await desktop.button('“Large”').click();
  expect(await chosen).toContain('Large');

  await card().waitFor({ state: 'detached' });
  const answered = ask({ message: 'Please sign in.' });
  await card().getByLabel('Your answer').fill('Signed in as the work account');
  await desktop.button('Done').click();
  expect(await answered).toContain('work account');
});

test('pillion agent add needs a click', async () => {
  const names = async () => (await desktop.call('agents_list', {})).map(({ name }) => name);
  const refused = desktop.cli('agent', 'add', 'unwanted', '--json');
  await card().filter({ hasText: 'unwanted' }).waitFor();
  await expectAccessible(desktop.page, 'cli');
  await desktop.button('Deny').click();
  expect((await refused).code).not.toBe(0);

  const adding = desktop.cli('agent', 'add', 'wanted', '--json');
  await card()
    .filter({ hasText: /\bwanted/ })
    .waitFor();
  expect(await names()).toEqual(['Shopper']);
  await desktop.button('Approve').click();
  const added = await connectAgent(JSON.parse((await adding).stdout));
  expect(await added.ok('browser_devices')).toContain('laptop');
  await added.close();
});

test('an approval given after a restart of the app still delivers through its ticket', async () => {
  const { first, orders } = await shop.order();
  const { text } = await first;
  expect(text).toContain('needs_approval');
  await desktop.restart();
  expect(await card().innerText()).toContain('$49.00');
  expect(orders()).toBe(0);
  await desktop.button('Approve').click();
  expect((await shop.agent.settle(text)).text).toContain('Thank you');
  expect(orders()).toBe(1);
  expect(desktop.errors).toEqual([]);
});
