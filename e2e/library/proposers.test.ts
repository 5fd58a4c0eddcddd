import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible } from '../harness/look.ts';
import { PROVIDER_KEY, startProvider, type ProviderRequest, type ProviderServer } from '../harness/provider.ts';
import { startRide, ticketIn, until, type Ride } from '../harness/ride.ts';
import { openPanel, poll, type Panel } from './panel.ts';

let ride: Ride;
let panel: Panel;
let provider: ProviderServer;

const stateIn = ({ prompt }: ProviderRequest) =>
  JSON.parse(/>\n(\{.*\})\n<\/(?:CURRENT STATE|LIBRARY)>$/.exec(prompt)![1]!);
const agentState = (text: string) => JSON.parse(/<untrusted>\n(.*)\n/.exec(text)![1]!);
const proposing = (folders: object[], rest = {}) => ({
  name: 'submit_proposal',
  input: { folders, questions: [], removals: [], ...rest },
});
const fileAll = (name: string) => (request: ProviderRequest) => ({
  text: 'Here is my proposal.',
  calls: [proposing([{ path: [name], note: 'Things to watch', tabs: stateIn(request).openTabs }])],
});
const heading = (name: string) => panel.page.getByRole('heading', { level: 1, name });
const tick = (name: string) => panel.page.getByRole('checkbox', { name, exact: true });
const lastSent = () => provider.requests.at(-1)!;
async function say(message: string) {
  await panel.button('Stop').waitFor({ state: 'detached' });
  await panel.page.getByRole('textbox', { name: 'Message' }).fill(message);
  await panel.page.keyboard.press('Enter');
}
async function confirmSending() {
  await heading('Before sending').waitFor();
  await panel.button('Send').click();
}

beforeAll(async () => {
  [ride, provider] = await Promise.all([startRide(), startProvider()]);
  panel = await openPanel(ride.browser, ride.site);
});
afterAll(async () => {
  expect(panel.errors).toEqual([]);
  provider.close();
  await panel.close();
  await ride.close();
});

test('built in: review, apply, undo and redo, with tabs untouched', async () => {
  const before = { Rust: { 'The Rust borrow checker': 'https://rust.example/borrow' } };
  await panel.reset(before);
  const urls = await panel.openTabs({
    'hotels.test/lisbon': 'Hotels in Lisbon',
    'bake.test/starter': 'Sourdough starter',
    'trams.test/lisbon': 'Lisbon by tram',
    'flour.test/sourdough': 'Flour for sourdough',
    'food.test/lisbon': 'Eating in Lisbon',
    'blog.test/rust': 'Fighting the Rust borrow checker',
    'tax.test/forms': 'Tax forms',
  });
  await panel.button('Sort').click();
  await panel.button('Propose folders').click();
  await tick('Eating in Lisbon').press('Space');
  await expectAccessible(panel.page, 'panel-review');
  expect(await panel.outline()).toEqual(before);
  await panel.button('Apply').click();
  const after = {
    Rust: { ...before.Rust, 'Fighting the Rust borrow checker': urls[5] },
    Lisbon: { 'Hotels in Lisbon': urls[0], 'Lisbon by tram': urls[2] },
    Sourdough: { 'Sourdough starter': urls[1], 'Flour for sourdough': urls[3] },
  };
  await panel.page.getByText('Applied: 5 created.').waitFor();
  expect(await panel.outline()).toEqual(after);
  await expectAccessible(panel.page, 'panel-applied');
  await panel.button('Undo').click();
  await panel.button('Redo').waitFor();
  expect(await panel.outline()).toEqual(before);
  await panel.page.reload();
  await panel.button('Redo').click();
  await poll(panel.outline).toEqual(after);
  expect(await panel.tabUrls()).toEqual(urls);
  expect((await panel.stored('snapshots')).map(({ reason }: any) => reason)).toEqual([
    'Before redo',
    'Before undo',
    'Before apply',
    'Scheduled',
  ]);
  expect(provider.requests).toEqual([]);
});

describe('an agent', () => {
  test('reads a redacted state, and its proposal waits for the person', async () => {
    await panel.reset({
      Old: { 'Filed page': 'https://filed.example/page' },
      Clinic: { Results: 'https://clinic.example/r' },
    });
    await panel.ask('library_settings', { excluded: ['clinic.example', 'secret.test'] });
    const [a, b] = await panel.openTabs({
      'video.test/v?id=a': 'First, for kim@b.example',
      'video.test/v?id=b': 'Second',
      'my.secret.test/diary': 'Diary',
      'localhost/app': 'Dev server',
    });
    const text = await ride.agent.ok('library_state');
    const alias = ride.site.url('/v', 'video.test');
    expect(agentState(text)).toEqual({
      openTabs: [
        { title: 'First, for [email]', url: alias, sorted: false },
        { title: 'Second', url: `${alias}#2`, sorted: false },
      ],
      existingFolders: [{ path: 'Old', bookmarks: 1 }],
      removedByUser: [],
    });

    // A tab that sorts before the others would shift their aliases, had they not been kept.
    await panel.openTabs({ 'video.test/v?id=0': 'Newcomer' });
    const tabs = [
      { url: `${alias}#2`, title: 'Made up' },
      { url: 'https://invented.example/' },
      { title: 'No address' },
    ];
    const questions = [{ url: alias, question: 'Work or play?' }];
    const ticket = await ride.agent.ok('library_propose', {
      folders: [
        { path: [' Videos '], tabs },
        { path: [' '], tabs: [] },
      ],
      questions,
    });
    expect(ticket).toMatch(/needs_approval t_[^]*Dropped.*: 3/);
    await panel.page.getByRole('textbox', { name: 'Answer about First' }).fill(`Play, like ${b}`);
    await expectAccessible(panel.page, 'panel-review-questions');
    await panel.button('Send answers').click();
    expect((await ride.agent.settle(ticket)).text).toContain(`About ${alias} : Play, like ${alias}#2`);

    const again = await ride.agent.ok('library_propose', {
      folders: [{ path: ['Play'], tabs: [{ url: alias }, { url: `${alias}#2` }] }],
    });
    await panel.page.getByText('moved', { exact: true }).waitFor();
    await panel.page.getByText('new', { exact: true }).waitFor();
    await ride.restartHub();
    await panel.button('Apply').click();
    expect((await ride.agent.settle(again)).text).toContain('2 created');
    expect((await panel.outline()).Play).toEqual({ 'First, for kim@b.example': a, Second: b });
    await ride.untilLive();
  });

  test('needs consent for the library, pages through it, and cannot remove what the person filed unasked', async () => {
    const many = Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`Page ${n}`, `https://many.example/page/${n}`]),
    );
    await panel.reset({ Many: many }, 'manual');
    const removals = [{ url: 'https://many.example/page/1', reason: 'Stale' }];
    await ride.agent.ok('library_state');
    expect(await ride.agent.error('library_propose', { folders: [], removals })).toContain('empty_proposal');

    const asking = await ride.agent.ok('library_state', { scope: 'library' });
    expect((await ride.approve()).category).toBe('library');
    const first = (await ride.agent.settle(asking)).text;
    const second = await ride.agent.ok('library_state', { cursor: /cursor=(\S+)/.exec(first)![1] });
    expect([first, second].flatMap((text) => agentState(text).existingBookmarks.map(({ url }: any) => url))).toEqual(
      Object.values(many),
    );

    const folders = [
      { path: ['Elsewhere'], tabs: [{ url: 'https://many.example/page/2' }] },
      { path: ['Later'], tabs: [] },
    ];
    const ticket = await ride.agent.ok('library_propose', { folders, removals });
    await panel.page.getByText('stays put').waitFor();
    expect(await tick('Remove Page 1').isChecked()).toBe(false);
    await panel.button('Apply').click();
    expect((await ride.agent.settle(ticket)).text).toContain('0 created, 0 moved, 0 removed, 1 skipped');
    expect(await panel.outline()).toEqual({ Many: many, Later: {} });
  });

  test('hears of a dismissal, withdraws by cancelling, and has no way to apply', async () => {
    await panel.reset();
    const [url] = await panel.openTabs({ 'a.test/page': 'A page' });
    await ride.agent.ok('library_state');
    const propose = (name: string) =>
      ride.agent.ok('library_propose', { folders: [{ path: [name], tabs: [{ url }] }] });
    const dismissed = await propose('One');
    const action = { kind: 'apply', id: ticketIn(dismissed), filed: [url], removed: [] };
    await expect(ride.agent.ok('library_review', { action })).rejects.toThrow(/no tool|unknown/i);
    await panel.button('Dismiss').click();
    expect((await ride.agent.settle(dismissed)).text).toMatch(/^denied/);

    const cancelled = await propose('Two');
    await heading('Review').waitFor();
    await ride.agent.call('browser_poll', { ticket: ticketIn(cancelled), cancel: true });
    await heading('Review').waitFor({ state: 'detached' });
    expect(await panel.outline()).toEqual({});
  });
});

describe('chat', () => {
  test.each(['anthropic', 'google', 'compatible'] as const)(
    '%s gets the text that was shown, and proposes',
    async (kind) => {
      await ride.call('model_save', provider.choice(kind));
      await panel.reset();
      const [url] = await panel.openTabs({ 'video.test/v/483920?id=a': 'Call 415-555-0134' });
      provider.answer(fileAll('Videos'));
      await panel.button('Sort').click();
      await panel.button('Sort unsorted only').click();
      await panel.page.getByText('Exact text').click();
      const shown = await panel.page.getByRole('textbox', { name: 'Exact text' }).inputValue();
      await confirmSending();
      await panel.button('Apply').click();
      await poll(panel.outline).toEqual({ Videos: { 'Call 415-555-0134': url } });

      const { body, prompt } = lastSent();
      const instructions = body.system?.[0].text ?? body.systemInstruction?.parts[0].text ?? body.messages[0].content;
      for (const part of [prompt, instructions]) expect(shown).toContain(part);
      expect(stateIn(lastSent()).openTabs).toEqual([
        { title: 'Call [number]', url: ride.site.url('/v/~', 'video.test'), sorted: false },
      ]);
      const everything = [
        await panel.run('Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])'),
        await ride.call('audit_query', {}),
      ];
      expect(JSON.stringify(everything)).not.toContain(PROVIDER_KEY);
    },
  );

  test('Before sending skips and excludes, and returns only when something new would go', async () => {
    await panel.reset({ Old: { 'Filed page': 'https://filed.example/page' } });
    await panel.openTabs({
      'news.test/a': 'Storm warning',
      'news.test/b': 'Cup final',
      'clinic.test/r': 'Lab results',
      'shop.test/x': 'Gift for Sam',
      'localhost/app': 'Dev server',
    });
    const count = provider.requests.length;
    await panel.button('Sort').click();
    await say('Hello');
    await panel.button('Cancel').click();
    await poll(() => panel.page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('Hello');
    await panel.page.getByRole('textbox', { name: 'Message' }).press('Enter');
    await panel.button('Always exclude clinic.test').click();
    await panel.button('Skip all of news.test').click();
    await panel.button('Unskip Cup final').click();
    await panel.page.getByText('2 pages will go').waitFor();
    await expectAccessible(panel.page, 'panel-before-sending');
    expect(provider.requests).toHaveLength(count);
    provider.answer(
      { text: 'I see “Gift for Sam” and a cup final.' },
      { text: 'Second reply' },
      { text: 'Third reply' },
    );
    await confirmSending();
    await panel.page.getByText('I see').waitFor();
    expect(lastSent().raw).not.toMatch(/Storm|clinic|Lab results|localhost|Dev server|filed\.example/);

    await say('Again');
    await panel.page.getByText('Second reply').waitFor();
    await panel.ask('library_settings', { excluded: ['clinic.test', 'shop.test'] });
    await say('And again');
    await confirmSending();
    await panel.page.getByText('Third reply').waitFor();
    expect(lastSent().raw).toContain('Second reply');
    expect(lastSent().raw).not.toMatch(/Gift for Sam|shop\.test/);
    await expectAccessible(panel.page, 'panel-chat');
    await panel.button('New conversation').click();
    await poll(() => panel.stored('conversation', 'session')).toBeNull();
  });

  test('stopped and failed turns leave no history, and the model hears of an apply and its undo', async () => {
    await panel.reset();
    await panel.ask('library_settings', { preview: false });
    await panel.openTabs({ 'a.test/page': 'A page', 'b.test/page': 'B page' });
    const revised = (request: ProviderRequest) => {
      const [a, b] = stateIn(request).openTabs;
      return {
        calls: [
          proposing([
            { path: ['First'], note: '', tabs: [a] },
            { path: ['Second'], note: '', tabs: [b] },
          ]),
        ],
      };
    };
    provider.answer({ text: 'Half a thought', end: 'never' }, { status: 401 }, fileAll('First'), revised, {
      text: 'Noted.',
    });
    await panel.button('Sort').click();
    await say('STOPPED');
    await panel.page.getByText('Half a thought').waitFor();
    await panel.button('Stop').click();
    await poll(() => panel.page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('STOPPED');
    await say('FAILED');
    await panel.page.getByRole('alert').getByText('rejected the key').waitFor();
    await panel.button('Sort all tabs').click();
    await panel.page.getByRole('textbox', { name: 'Ask for changes' }).fill('Split them');
    await panel.page.keyboard.press('Enter');
    await tick('Only changes').press('Space');
    await tick('A page').waitFor({ state: 'detached' });
    expect(lastSent().raw).toMatch(/submit_proposal[^]*Things to watch[^]*Split them/);
    await panel.button('Apply').click();
    await panel.page.getByText('2 created').waitFor();
    await panel.button('Undo').click();
    await panel.button('Redo').waitFor();
    await panel.button('Sort').click();
    await say('Well?');
    await panel.page.getByText('Noted.').waitFor();
    expect(lastSent().prompt).toMatch(/applied a proposal: 2 created[^]*undid[^]*Well\?/);
    expect(lastSent().raw).not.toMatch(/STOPPED|Half a thought|FAILED/);
  });

  test('a request for the library always shows the preview; refused, the model goes on without', async () => {
    await panel.reset({ Old: { 'Filed page': 'https://filed.example/page' } });
    await panel.ask('library_settings', { preview: false });
    const asking = { calls: [{ name: 'request_library', input: { reason: 'To avoid duplicates' } }] };
    provider.answer(asking, { text: 'Without it, then.' }, asking, { text: 'Thank you.' }, { text: 'Still shared.' });
    await panel.button('Sort').click();
    await say('One');
    await panel.page.getByText('To avoid duplicates').waitFor();
    await panel.button('Cancel').click();
    await panel.page.getByText('Without it, then.').waitFor();
    expect(lastSent().raw).not.toContain('filed.example');
    await say('Two');
    await confirmSending();
    await panel.page.getByText('Thank you.').waitFor();
    await say('Three');
    await panel.page.getByText('Still shared.').waitFor();
    expect(stateIn(lastSent()).existingBookmarks).toEqual([
      { url: 'https://filed.example/page', title: 'Filed page', folder: 'Old', source: 'llm', addedDaysAgo: 0 },
    ]);
  });

  test('Clean up removes and records, and a question can be filed directly', async () => {
    await panel.reset({ Old: { Stale: 'https://filed.example/stale', Odd: 'https://filed.example/odd' }, Keep: {} });
    const removals = [{ url: 'https://filed.example/stale', reason: 'Not opened in years' }];
    provider.answer({
      calls: [proposing([], { removals, questions: [{ url: 'https://filed.example/odd', question: 'Where?' }] })],
    });
    await panel.button('Sort').click();
    await panel.button('Clean up').click();
    await confirmSending();
    await panel.button('File Odd').click();
    await panel.page.getByRole('menuitem', { name: 'Keep' }).click();
    await panel.button('File Odd').waitFor({ state: 'detached' });
    await panel.button('Apply').click();
    await poll(panel.outline).toEqual({ Old: {}, Keep: { Odd: 'https://filed.example/odd' } });
    await poll(async () => (await panel.stored('contents')).removals['https://filed.example/stale']?.folderPath).toBe(
      '(cleanup)',
    );
  });

  test('recall forces report_matches, and shows only the matches with their reasons', async () => {
    await panel.reset({ Home: { Sofa: 'https://ads.example/ad/483920', Lamp: 'https://ads.example/lamp' } });
    const matches = [
      { url: 'https://ads.example/ad/~', why: 'You sit on it' },
      { url: 'https://invented.example', why: 'No' },
    ];
    provider.answer({ calls: [{ name: 'report_matches', input: { matches } }] });
    await panel.page.getByRole('searchbox').fill('something to sit on');
    await panel.page.keyboard.press('Enter');
    await confirmSending();
    await panel.row('Library', 'Sofa').getByText('You sit on it').waitFor();
    expect(await panel.row('Library', 'Lamp').count()).toBe(0);
    expect(lastSent().body.tool_choice.function.name).toBe('report_matches');
    expect(lastSent().prompt).toMatch(/^something to sit on\n\n<LIBRARY>/);
    await expectAccessible(panel.page, 'panel-recall');
  });

  test('the denylist is kept back, and a model chosen after the preview gets nothing', async () => {
    await panel.reset();
    const { id } = (await ride.call('denylist_get', {})).at(-1)!;
    await ride.call('denylist_update', { category: id, add: 'denied.test' });
    await until('the denylist to arrive', () =>
      panel.run(`chrome.storage.local.get('rules').then(({ rules }) => rules.denied.includes('denied.test'))`),
    );
    await panel.openTabs({ 'denied.test/x': 'Denied page' });
    const count = provider.requests.length;
    await panel.button('Sort').click();
    await say('Hello');
    await panel.page.getByText('excluded site').waitFor();
    await ride.call('model_save', provider.choice('google'));
    await confirmSending();
    await panel.page.getByText('Another model has been chosen').waitFor();
    expect(provider.requests).toHaveLength(count);
  });
});
