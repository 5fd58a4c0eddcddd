import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectAgent } from '../harness/agent.ts';
import type { Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startShop, type Shop } from './shop.ts';

let shop: Shop;
let desktop: Desktop;
let page: Desktop['page'];
let notes: { tab: string; url: string };
beforeAll(async () => {
  shop = await startShop();
  ({ desktop } = shop);
  ({ page } = desktop);
  notes = await shop.open('<title>Crème notes &lt;img src=x&gt;</title><button>Next page</button>', 'notes.test');
  await shop.agent.ok('browser_click', { tab: notes.tab, target: 'button' });
  await shop.agent.error('browser_click', { tab: notes.tab, target: '#missing' });
});
afterAll(() => shop.close());

const flip = (name: string) => page.getByRole('switch', { name, exact: true }).press('Space');
const entries = () => page.getByRole('listbox', { name: 'Audit log' }).getByRole('option');
async function choose(button: string | RegExp, role: 'menuitem' | 'option', name: string) {
  await page.getByRole('button', { name: button }).click();
  await page.getByRole(role, { name }).click();
}

test('every screen passes axe in both themes', { timeout: 400_000 }, async () => {
  const screens = await page.getByRole('navigation').getByRole('link').allInnerTexts();
  expect(screens.length).toBeGreaterThanOrEqual(8);
  for (const screen of screens) {
    await desktop.goTo(screen);
    await expectAccessible(page, `screen-${screen.toLowerCase().replace(' ', '-')}`);
  }
});

test('the tree works from the keyboard: fold, search, release and show', async () => {
  await page.keyboard.press('Control+1');
  const tree = page.getByRole('tree');
  await tree.press('ArrowLeft');
  await expect.poll(() => tree.getByRole('treeitem').count()).toBe(1);
  await page.keyboard.press('/');
  await page.keyboard.type('creme');
  const row = tree.getByRole('treeitem', { level: 3 });
  await expect.poll(() => row.allInnerTexts()).toEqual([expect.stringContaining('Crème notes <img src=x>')]);

  await shop.agent.ok('browser_click', { tab: notes.tab, target: 'button' });
  await row.getByText('Shopper').waitFor();
  for (const key of ['Tab', 'End', 'r']) await page.keyboard.press(key);
  await row.getByText('Shopper').waitFor({ state: 'detached' });
  await page.keyboard.press('s');
  await row.getByText('viewing').waitFor();
  expect(await shop.browser.inWorker('chrome.tabs.query({ active: true })')).toMatchObject([{ url: notes.url }]);
});

test('the audit log searches, filters, opens an entry and tells a run', async () => {
  await desktop.goTo('Audit log');
  await page.getByRole('checkbox', { name: 'Problems' }).press('Space');
  await expect.poll(() => entries().allInnerTexts()).toEqual([expect.stringContaining('target not found')]);
  await entries().click();
  await page.getByRole('dialog').getByText('This command, from start to end').waitFor();
  await expectAccessible(page, 'audit-entry');
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox').fill('"no such* words(');
  await page.getByText('No entries match').waitFor();

  await desktop.button('Clear').click();
  await desktop.button('Site: any').press('Enter');
  await page.keyboard.insertText(notes.url);
  await expect.poll(() => page.getByRole('menuitem').allInnerTexts()).toEqual(['notes.test']);
  const choice = await page.getByRole('menuitem').getAttribute('id');
  await page.locator(`[aria-activedescendant="${choice}"]`).waitFor();
  await expectAccessible(page, 'audit-sites');
  await page.keyboard.press('Enter');
  await desktop.button('Tool: any').press('Enter');
  await page.getByRole('menuitem', { name: 'browser_click' }).waitFor();
  await page.keyboard.type('open');
  await page.locator('[data-focused]', { hasText: 'browser_tab_open' }).waitFor();
  await page.keyboard.press('Enter');
  const opening = expect.stringMatching(/Open.*notes\.test/s);
  await expect.poll(() => entries().allInnerTexts()).toEqual([opening, opening]);

  await desktop.goTo('Agents');
  await choose('More for Shopper', 'menuitem', 'See its runs');
  const run = page.getByRole('listbox', { name: 'Runs' }).getByRole('option');
  await expect
    .poll(() => run.allInnerTexts())
    .toEqual([
      expect.stringMatching(/Shopper.*4 steps/s),
      expect.stringContaining('Open'),
      expect.stringContaining('Next page'),
      expect.stringContaining('target not found'),
      expect.stringContaining('Click'),
    ]);
  await expectAccessible(page, 'audit-runs');
});

test('an export holds the matching entries, and a bad folder is named', async () => {
  // A native dialog cannot be driven, so it is told its answer.
  const answerWith = (filePath: string) =>
    desktop.app.evaluate(
      ({ dialog }, path) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath: path })),
      filePath,
    );
  await page.getByRole('radio', { name: 'Entries' }).press('Space');
  const file = join(desktop.scratch, 'log.jsonl');
  await answerWith(file);
  await choose('Export', 'menuitem', 'JSON Lines');
  await page.getByText(`Saved ${file}`).waitFor();
  const saved = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(saved.toReversed()).toEqual(await desktop.call('audit_query', { agent: 'Shopper' }));

  await answerWith(join(desktop.scratch, 'missing', 'log.csv'));
  await choose('Export', 'menuitem', 'CSV');
  await page.getByText(/Could not write .*missing/).waitFor();
  await desktop.button('Dismiss').first().click();
});

test('a long log loads as it scrolls, and holds still while entries arrive', async () => {
  const busy = (calls: number) => Promise.all(Array.from({ length: calls }, () => shop.agent.ok('browser_devices')));
  await busy(250);
  await desktop.goTo('Overview');
  await desktop.goTo('Audit log');
  const list = page.getByRole('listbox', { name: 'Audit log' });
  await expect.poll(async () => (await list.press('End'), entries().last().getAttribute('id'))).toMatch(/-1$/);
  expect(await entries().count()).toBeLessThan(60);

  const size = () => entries().last().getAttribute('aria-setsize');
  const [sizeBefore, before] = [await size(), await entries().last().boundingBox()];
  await busy(20);
  await expect.poll(size).not.toBe(sizeBefore);
  await expect.poll(() => list.locator('[id$="-1"]').boundingBox()).toEqual(before);
});

test('a pasted site is hidden from agents, and a bad entry is named', async () => {
  await desktop.goTo('Policy');
  const own = (await desktop.call('denylist_get', {})).find(({ id }) => id === 'own')!;
  await desktop.button(`Edit ${own.label}`).click();
  await page.getByLabel('Sites to hide').fill('https://www.Notes.test/login, Chase');
  await desktop.button('Add sites').click();
  await page.locator('.field-error', { hasText: 'Chase' }).waitFor();
  await page.getByLabel('Sites to hide').fill('https://www.Notes.test/login,\nother.test');
  await desktop.button('Add sites').click();
  await desktop.button('Stop hiding notes.test').waitFor();
  await expectAccessible(page, 'policy-sites');
  expect(await shop.agent.ok('browser_tabs')).not.toContain('notes.test');
  await desktop.button('Close').click();

  await desktop.goTo('Overview');
  await page.getByRole('treeitem', { name: /Crème notes.*hidden from agents/ }).waitFor();
  await desktop.goTo('Policy');
  await flip(`Hide ${own.label}`);
  await expect.poll(() => shop.agent.ok('browser_tabs')).toContain('notes.test');
});

test('an agent is connected, narrowed, given a new token and removed', async () => {
  const { mcpUrl: url } = await desktop.call('status', {});
  async function takeToken() {
    const token = await page.getByRole('figure', { name: 'token', exact: true }).innerText();
    await page.keyboard.press('Enter');
    await expect.poll(() => desktop.app.evaluate(({ clipboard }) => clipboard.readText())).toBe(token.trim());
    await page.getByRole('radiogroup', { name: 'MCP client' }).getByText('Other').click();
    await expectAccessible(page, 'agent-token');
    await desktop.button('I have saved it').click();
    return connectAgent({ url, token: token.trim() });
  }
  await desktop.goTo('Agents');
  await desktop.button('Connect an agent').click();
  await page.getByLabel('Agent name').fill('shopper');
  await page.keyboard.press('Enter');
  await page.getByText('is taken').waitFor();
  await page.getByLabel('Agent name').fill('Reader');
  await page.keyboard.press('Enter');
  const reader = await takeToken();

  await desktop.button('Scope of Reader').click();
  await page.getByRole('radiogroup', { name: 'Sites it may read' }).getByText('Only these').click();
  await page.getByRole('textbox', { name: 'Sites it may read' }).fill('http://notes.test/a, wiki.test\n\n');
  await flip('Read-only');
  await expectAccessible(page, 'agent-scope');
  await desktop.button('Save scope').click();
  await page.getByText('reads 2 sites').waitFor();
  expect(await reader.ok('browser_snapshot', { tab: notes.tab })).toContain('Next page');
  expect(await reader.error('browser_click', { tab: notes.tab, target: 'button' })).toContain('out_of_scope');

  await choose('More for Reader', 'menuitem', 'Renew token');
  await desktop.button('Renew token').click();
  const renewed = await takeToken();
  await expect(reader.call('browser_devices')).rejects.toThrow(/token/i);
  await choose('More for Reader', 'menuitem', 'Remove');
  await desktop.button('Remove agent').click();
  await desktop.button('Scope of Reader').waitFor({ state: 'detached' });
  await expect(renewed.call('browser_devices')).rejects.toThrow(/token/i);
  await Promise.all([reader.close(), renewed.close()]);
});

test('settings reach the hub, and a shorter retention asks first', async () => {
  await desktop.goTo('Settings');
  await page.getByRole('textbox', { name: 'An approval' }).fill('12');
  await page.keyboard.press('Enter');
  await choose(/Keep entries/, 'option', 'For 30 days');
  await expect
    .poll(() => desktop.call('settings_get', {}))
    .toMatchObject({ approvalMinutes: 12, auditRetentionDays: 0 });
  await desktop.button('Delete older entries').click();
  await expect.poll(() => desktop.call('settings_get', {})).toMatchObject({ auditRetentionDays: 30 });
});

test('the sidebar counts a waiting card, and a shortcut takes the focus along', async () => {
  const order = await shop.order();
  await page.getByRole('navigation').getByText('1 waiting for you').waitFor();
  await page.getByRole('link', { name: 'Overview' }).press('Control+2');
  await page.locator('main:focus').waitFor();
  await desktop.button('Deny').click();
  expect((await order.outcome()).text).toContain('denied');
});

test('work for an absent browser waits in the queue, where it can be cancelled', async () => {
  await desktop.goTo('Devices');
  await flip('May approve');
  await flip('No banner');
  await expect.poll(() => desktop.call('devices_list', {})).toMatchObject([{ mayApprove: true, noBanner: true }]);
  shop.browser.signal('SIGKILL');
  await page.getByText('intermittent').waitFor();
  const queued = await shop.agent.ok('browser_snapshot', { tab: notes.tab });
  await shop.agent.ok('browser_read', { tab: notes.tab });

  await desktop.goTo('Queue');
  const items = page.getByRole('listitem');
  await expect
    .poll(() => items.allInnerTexts())
    .toEqual([/^laptop.*2 commands/s, /^1.*Shopper.*expires in/s, /^2/].map((text) => expect.stringMatching(text)));
  await expectAccessible(page, 'queue');
  await items.getByRole('button').first().click();
  expect((await shop.agent.settle(queued)).text).toContain('cancelled');

  await desktop.goTo('Devices');
  await desktop.button('Revoke').click();
  await desktop.button('Revoke device').click();
  await page.getByText('No browser is paired').waitFor();
  expect(desktop.errors).toEqual([]);
});
