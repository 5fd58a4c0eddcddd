import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectAgent, handleIn } from '../harness/agent.ts';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { pairBrowser } from '../harness/ride.ts';
import { startSite } from '../harness/site.ts';
import { writeExtension } from './extension.ts';
import { appPage } from './pages.ts';

let desktop: Desktop;
const closing: (() => unknown)[] = [];

beforeAll(async () => {
  desktop = await startDesktop();
});
afterAll(async () => {
  for (const close of closing) await close();
  await desktop.close();
});

test('the person registers an extension, follows a call, cancels it and disconnects', async () => {
  const { page, button, call } = desktop;
  const [site, browser, agent] = await Promise.all([
    startSite(),
    pairBrowser(call, 'laptop'),
    call('agent_add', { name: 'Claude' }).then(connectAgent),
  ]);
  closing.push(
    () => agent.close(),
    () => browser.close(),
    () => site.close(),
  );
  await desktop.goTo('Apps');
  await page.getByText('No app is in use').waitFor();
  await expectAccessible(page, 'apps-empty');

  const paths = writeExtension(desktop.scratch, { tools: { 'tabs.list': '() => []' } });
  await button('Register an extension').click();
  await page.getByLabel('Folder').fill(desktop.scratch);
  await page.getByLabel('Browser').fill(paths.browser);
  await button('Register').click();
  await page.getByRole('alert').getByText('has no manifest.json').waitFor();
  await expectAccessible(page, 'apps-register');
  await page.getByLabel('Folder').fill(paths.folder);
  await button('Register').click();
  await page.getByText('hosted:page-saver').waitFor();
  await agent.ok('app_tools', { tab: 'hosted:page-saver' });

  const exports = `(_, { progressToken }) => new Promise(() => __abp_progress({ operationId: progressToken, progress: 3, total: 8, status: 'Page <b>3</b> of 8' }))`;
  const notifies = `() => __abp_notification({ event: 'notifications/state/changed', data: { field: 'theme', newValue: 'dark' } })`;
  const url = site.page(appPage(site, { tools: { 'export.book': exports, 'get.theme': notifies } }), 'writer.test');
  const tab = handleIn(await agent.ok('browser_tab_open', { url }));
  await agent.ok('app_tools', { tab });
  await agent.ok('app_call', { tab, name: 'get.theme' });
  const calling = agent.error('app_call', { tab, name: 'export.book' });
  await page.getByText('Page <b>3</b> of 8').waitFor();
  await page.getByText('state/changed').waitFor();
  expect(await page.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('3');

  await button('Cancel: Call the app tool export.book').click();
  expect(await calling).toMatch(/^(?:cancelled|outcome_unknown)/);
  await expectAccessible(page, 'apps');
  await button(`Disconnect ${tab}`).click();
  await expect.poll(() => browser.evaluate(url, 'abp.initialized')).toBe(false);
  await button('Remove Page Saver').click();
  await button('Remove').click();
  await page.getByText('No app is in use').waitFor();
  expect(desktop.errors).toEqual([]);
});
