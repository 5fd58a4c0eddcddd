import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectAgent, handleIn, refIn } from '../harness/agent.ts';
import { startBrowser } from '../harness/browser.ts';
import { startDesktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { startSite } from '../harness/site.ts';

test('first ride: from a new install to an agent that reads the Python manual', { timeout: 400_000 }, async () => {
  const site = await startSite();
  onTestFinished(() => site.close());
  const desktop = await startDesktop();
  onTestFinished(() => desktop.close());
  const { page, button } = desktop;
  const shown = (label: string) => page.getByRole('figure', { name: label, exact: true }).locator('pre').innerText();
  async function followPairingSteps() {
    const browser = await startBrowser({
      extensionDirs: [await shown('extension folder')],
      url: await shown('pairing link'),
    });
    onTestFinished(() => browser.close());
    return browser;
  }

  // The first run moves on by itself once a browser has paired.
  await shown('pairing link');
  await expectAccessible(page, 'setup-pair');
  await followPairingSteps();
  await button('Claude Code').waitFor();
  await expectAccessible(page, 'setup-agent');
  await button('Claude Code').click();
  expect(await shown('change for Claude Code')).toContain('Bearer NEW-TOKEN');
  const config = join(desktop.scratch, '.claude.json');
  expect(existsSync(config)).toBe(false);
  await expectAccessible(page, 'setup-change');
  await button('Set up Claude Code').click();
  await page.getByText('Claude Code is set up').waitFor();
  await expectAccessible(page, 'setup-connected');
  await button('Done').click();
  const { url, headers } = JSON.parse(readFileSync(config, 'utf8')).mcpServers.pillion;
  const token = headers.Authorization.replace('Bearer ', '');
  await expectAccessible(page, 'setup-mail');
  await button('Hide webmail').click();
  await page.getByText('Welcome to Pillion').waitFor({ state: 'detached' });
  expect(await desktop.call('denylist_get', {})).toContainEqual(
    expect.objectContaining({ id: 'webmail', enabled: true }),
  );

  await desktop.goTo('Devices');
  await button('Pair a browser').click();
  const second = await followPairingSteps();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  for (const [index, name] of ['laptop', 'desktop'].entries()) {
    await button('Rename').nth(index).click();
    await page.getByLabel('Device name').fill(name);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name, exact: true }).waitFor();
  }
  await desktop.goTo('Overview');

  expect(await shown('first prompt')).toContain('open tabs');
  const agent = await connectAgent({ url, token });
  onTestFinished(() => agent.close());
  await expect.poll(() => agent.ok('browser_devices')).toMatch(/desktop\b.*\blive/);
  const tab = handleIn(
    await agent.ok('browser_tab_open', { device: 'desktop', url: site.url('/python/search.html', 'docs.test') }),
  );
  await agent.ok('browser_type', { tab, target: 'input[name=q]', text: 'json', submit: true });
  await agent.ok('browser_wait_for', { tab, text: 'JSON encoder and decoder' });
  const results = await agent.ok('browser_snapshot', { tab });
  await agent.ok('browser_click', { tab, target: refIn(results, 'JSON encoder and decoder') });
  expect(await agent.ok('browser_read', { tab })).toContain('lightweight data interchange format');
  const manualTabs = `chrome.tabs.query({ url: '*://docs.test/*' })`;
  expect(await second.inWorker(manualTabs)).toMatchObject([
    { active: false, url: expect.stringContaining('library/json.html') },
  ]);

  const row = page.getByRole('treeitem', { name: /JSON encoder and decoder/ });
  await expect.poll(() => row.innerText()).toContain('Claude Code');
  const entries = () =>
    desktop.page
      .getByRole('listbox', { name: 'Audit log' })
      .getByRole('option')
      .filter({ hasText: tab })
      .allInnerTexts();
  const commands = expect.arrayContaining([/^Type/, /^Click/, /^Read/].map((verb) => expect.stringMatching(verb)));
  await expect.poll(entries).toEqual(commands);
  expect(await page.getByRole('figure', { name: 'first prompt' }).count()).toBe(0);
  await expectAccessible(page, 'overview');

  const before = await desktop.call('audit_query', { limit: 1000 });
  await desktop.restart();
  await expect.poll(entries).toEqual(commands);
  expect(await desktop.call('audit_query', { before: before[0].id + 1, limit: 1000 })).toEqual(before);
  await desktop.goTo('Audit log');
  await desktop.button('Verify').click();
  await desktop.page.getByText('The log is intact').waitFor();
  expect(desktop.errors).toEqual([]);
});
