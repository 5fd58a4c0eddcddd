import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectAgent } from '../harness/agent.ts';
import { startDesktop, type Desktop } from '../harness/desktop.ts';
import { expectAccessible } from '../harness/look.ts';
import { PROVIDER_KEY, PROVIDER_MODEL, startProvider } from '../harness/provider.ts';
import { pairBrowser } from '../harness/ride.ts';
import { startSite, type Site } from '../harness/site.ts';
import { openPanel, poll, type Panel } from './panel.ts';

let desktop: Desktop;
let site: Site;
let laptop: Awaited<ReturnType<typeof pairBrowser>>;
let office: typeof laptop;
let panel: Panel;

beforeAll(async () => {
  [desktop, site] = await Promise.all([startDesktop(), startSite()]);
  laptop = await pairBrowser(desktop.call, 'laptop');
  office = await pairBrowser(desktop.call, 'office');
  panel = await openPanel(laptop, site);
});
afterAll(async () => {
  expect(desktop.errors).toEqual([]);
  await panel.close();
  await Promise.all([laptop.close(), office.close(), desktop.close()]);
  site.close();
});

test('Models tests a connection for free, explains a wrong key, and never shows the saved one', async () => {
  const { page } = desktop;
  const provider = await startProvider();
  await desktop.goTo('Models');
  await page.getByLabel('Address').fill(provider.choice('anthropic').address);
  await page.getByLabel('API key').fill('wrong');
  await desktop.button('Test the connection').click();
  await page.getByRole('alert').getByText('rejected the key').waitFor();
  await page.getByLabel('API key').fill(PROVIDER_KEY);
  await desktop.button('Test the connection').click();
  await desktop.button('Choose').click();
  await page.getByRole('menuitem', { name: PROVIDER_MODEL }).click();
  await desktop.button('Save').click();
  await page.getByText(`At ${provider.host}`).waitFor();
  await desktop.button('Test the connection').click();
  await page.getByText('Connected, at no cost').waitFor();
  await expectAccessible(page, 'console-models');
  expect(await page.getByLabel('API key').inputValue()).toBe('');
  expect(JSON.stringify([await desktop.call('model_get', {}), await desktop.call('audit_query', {})])).not.toContain(
    PROVIDER_KEY,
  );
  expect(provider.requests).toEqual([]);
  provider.close();
});

test('Library searches every device, and opens a result on another', async () => {
  const { page } = desktop;
  const filed = site.url('/trams', 'trams.test');
  await panel.reset({ Travel: { 'Trams of Lisbon': filed, 'Packing list': 'https://lists.example/packing' } });
  await office.open(site.page('<title>Hotels in Lisbon</title>', 'hotels.test'));
  await desktop.goTo('Library');
  await page.getByRole('searchbox').fill('lisbon');
  await poll(() => page.getByRole('list', { name: 'Results' }).getByRole('listitem').allInnerTexts()).toEqual([
    expect.stringMatching(/Hotels in Lisbon[^]*open on office/),
    expect.stringMatching(/Trams of Lisbon[^]*Travel[^]*filed on laptop/),
  ]);
  await expectAccessible(page, 'console-library');
  await desktop.button('Open Trams of Lisbon').click();
  await page.getByRole('menuitem', { name: 'Open on office' }).click();
  await poll(async () => (await office.targets()).map(({ url }) => url)).toContain(filed);
});

test('an agent’s proposal is reviewed, applied and undone in the console', async () => {
  const { page } = desktop;
  await panel.reset();
  const [rye, tax] = await panel.openTabs({ 'bread.test/rye': 'Rye bread', 'tax.test/forms': 'Tax forms' });
  const agent = await connectAgent(await desktop.call('agent_add', { name: 'sorter' }));
  await desktop.goTo('Models');
  const folders = [
    { path: ['Food', 'Baking'], note: 'Loaves to try', tabs: [{ url: rye }] },
    { path: ['Other', 'Money'], tabs: [{ url: tax }] },
  ];
  const proposing = agent.ok('library_propose', {
    device: 'laptop',
    folders,
    questions: [{ url: tax, question: 'For this year?' }],
  });
  await page.getByRole('link', { name: 'Review' }).click();
  await page.getByRole('checkbox', { name: 'Other' }).press('Space');
  await expectAccessible(page, 'console-review');
  await panel.page.getByRole('heading', { name: 'Review' }).waitFor();
  await desktop.button('Apply').click();
  await poll(panel.outline).toEqual({ Food: { Baking: { 'Rye bread': rye } } });
  const reply = await proposing;
  expect(reply.includes('needs_approval') ? (await agent.settle(reply)).text : reply).toContain('1 created');
  await desktop.button('Undo').click();
  await poll(panel.outline).toEqual({});
  await agent.close();
});
