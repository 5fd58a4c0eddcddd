import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pillion, PILLION } from '../harness/cli.ts';
import { startRide, ticketIn, until, type Ride } from '../harness/ride.ts';
import { archiveIn, discard, everythingIn, finished, pdfOf, pngOf, serve, tabsInBrowser } from './fixtures.ts';

let ride: Ride;

beforeAll(async () => {
  ride = await startRide();
  await ride.call('denylist_update', { category: 'finance', add: 'bank.test' });
});
afterAll(() => ride.close());

const open = (url: string) => ride.openAsPerson(url, true);
const create = (input: object) => finished(ride.agent, 'archive_create', input);
const isOpen = async (url: string) => (await tabsInBrowser(ride)).some((tab) => tab.url === url);

async function saved(text: string) {
  const { archive, pages } = await ride.call('archive_open', { id: archiveIn(text) });
  const pageAt = (url: string) => pages.find((page) => page.url === url)!;
  const file = (url: string, name: string) =>
    readFileSync(join(archive.folder, 'pages', String(pageAt(url).id), name), 'utf8');
  return { archive, pages, pageAt, file };
}

/** A sleeping tab that wakes only when the test lets it. */
async function slowSleeper(path: string) {
  const [asked, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const html = '<title>Slow</title><p>A dormouse in a teapot</p>';
  const url = serve(ride, path, 'text/html', html);
  const tab = await open(url);
  await discard(ride, url);
  ride.site.route(path, async (_request, response) => {
    asked.resolve();
    await release.promise;
    response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  });
  return { url, tab, asked: asked.promise, release: release.resolve };
}

describe('a whole profile', () => {
  const urls = {} as Record<
    'json' | 'tutorial' | 'framed' | 'sjis' | 'pdf' | 'asleep' | 'crashed' | 'bank' | 'form',
    string
  >;
  let summary: string;
  let result: Awaited<ReturnType<typeof saved>>;

  beforeAll(async () => {
    const { site, browser } = ride;
    const logo = serve(ride, '/logo.png', 'image/png', pngOf(200, 30, 30));
    const cheque = serve(ride, '/cheque.png', 'image/png', pngOf(1, 2, 3), 'cdn.test');
    const nested = site.page('<p>nested-in-the-bank</p>', 'cdn.test');
    const bankFrame = site.page(
      `<p>balance-1234</p><img src="${cheque}"><iframe src="${nested}"></iframe>`,
      'bank.test',
    );
    const inner = site.page(`<p>The heron waits in the frame</p><img alt="Again" src="${logo}">`, 'other.test');
    const sjis = Buffer.concat([Buffer.from('<title>sjis</title><p>'), Buffer.from('938c8b9e82cc93568b43', 'hex')]);
    Object.assign(urls, {
      json: site.url('/python/library/json.html', 'docs.test'),
      tutorial: site.url('/python/tutorial/appetite.html', 'docs.test'),
      framed: site.page(`<title>Framed</title><nav>Site menu</nav><main><h1>Birds</h1><img alt="Logo" src="${logo}">
        <table><tr><td>Bird<td>Wingspan<tr><td>Heron<td>1.8 m</table>
        <iframe src="${inner}"></iframe><iframe src="${bankFrame}"></iframe></main>`),
      sjis: serve(ride, '/sjis', 'text/html; charset=shift_jis', sjis),
      pdf: serve(ride, '/report.pdf', 'application/pdf', pdfOf('Quarterly marmalade figures', 'Second page')),
      asleep: site.page('<title>Asleep</title><p>Sleeping otters hold hands</p>'),
      crashed: site.page('<title>Doomed</title><p>Never saved</p>', 'crash.test'),
      bank: site.page('<title>balance-1234</title>', 'bank.test'),
      form: `${site.page(`<title>Form</title><meta name="csrf-token" content="csrf-5150"><body style="height:3000px">
        <script>var session = 'script-5150'</script><input type="hidden" value="hidden-5150">
        <label>City <input value="Lisbon"></label><label>Password <input type="password" value="pass-5150"></label>
        <label for="n">Card number</label><input id="n" value="card-5150">
        <input id="typed" type="password" oninput="this.setAttribute('value', this.value); this.dataset.last = this.value">
        <a href="/next?token=link-5150">Next</a><p hidden>unseen-words</p>`)}?access_token=url-5150`,
    });
    for (const url of Object.values(urls)) await open(url);
    await browser.evaluate(
      urls.form,
      `typed.value = 'typed-5150'; typed.dispatchEvent(new Event('input')); scrollTo(0, 40)`,
    );
    await discard(ride, urls.asleep);
    const doomed = await browser.page(urls.crashed);
    const crashed = Promise.withResolvers();
    doomed.socket.on('message', (data: Buffer) => data.includes('Inspector.targetCrashed') && crashed.resolve(null));
    await doomed.send('Inspector.enable');
    doomed.send('Page.crash').catch(() => undefined);
    await crashed.promise;
    doomed.close();

    // The link drops in the middle of a file, once some tabs are saved.
    let chunks = 0;
    ride.hub.connections.on('request', (device, { name }) => {
      if (name === 'file_append' && ++chunks === 9) device.link?.close();
    });
    summary = await create({ depth: 4, close: true });
    expect(chunks).toBeGreaterThan(9);
    result = await saved(summary);
  });

  test("reports each tab's true outcome", () => {
    const outcomes = Object.entries(urls).map(([name, url]) => [name, result.pageAt(url)?.status]);
    expect(Object.fromEntries(outcomes), summary).toEqual({
      json: 'ok',
      tutorial: 'ok',
      framed: 'ok',
      sjis: 'ok',
      pdf: 'ok',
      form: 'ok',
      asleep: 'skipped',
      crashed: 'failed',
      bank: undefined,
    });
    expect(summary).toContain('8 tabs listed, 6 captured; 6 ok, 1 failed, 1 skipped');
    expect(result.pageAt(urls.json).files).toEqual(
      'content.md main.md page.html page.mhtml screenshot.jpg state.json text.txt whole.md'.split(' '),
    );
  });

  test('closes only the tabs that were saved', async () => {
    const left = (await tabsInBrowser(ride)).map(({ url }) => url).filter((url) => url.includes('.test'));
    expect(new Set(left)).toEqual(new Set([urls.asleep, urls.crashed, urls.bank]));
  });

  test('holds no secret, and nothing of a denied site', () => {
    const everything = everythingIn(result.archive.folder);
    expect(everything.match(/\w+-5150|balance-1234|nested-in-the-bank|bank\.test|cheque/g)).toBeNull();
    expect(everything).toContain('Lisbon');
    expect(result.file(urls.form, 'text.txt')).not.toContain('unseen-words');
    const { scroll, fields } = JSON.parse(result.file(urls.form, 'state.json'));
    expect(scroll.y).toBe(40);
    expect(fields).toContainEqual({ name: 'City', value: 'Lisbon' });
    expect(fields).toContainEqual({ name: 'Password', value: '••••••' });
  });

  test('converts MHTML with its frames, tables, pictures and encoding', () => {
    const main = result.file(urls.framed, 'main.md');
    expect(main).toContain('| Bird | Wingspan |\n| --- | --- |\n| Heron | 1.8 m |');
    expect(main).toContain('The heron waits in the frame');
    expect(main).not.toContain('Site menu');
    expect(result.file(urls.framed, 'whole.md')).toContain('Site menu');
    const [first, second] = main.match(/images\/\w+\.png/g)!;
    expect(second).toBe(first);
    expect(readFileSync(join(result.archive.folder, first!))).toEqual(pngOf(200, 30, 30));
    for (const name of ['text.txt', 'content.md', 'whole.md', 'page.html'])
      expect(result.file(urls.sjis, name), name).toContain('東京の天気');
    expect(result.file(urls.json, 'main.md')).toContain('```\n>>> import json');
  });

  test('leaves MHTML that a browser can open', async () => {
    const path = join(result.archive.folder, 'pages', String(result.pageAt(urls.sjis).id), 'page.mhtml');
    const targetId = await ride.browser.open(`file://${path}`, true);
    await expect.poll(() => ride.browser.evaluate('page.mhtml', 'document.body.innerText')).toBe('東京の天気');
    await ride.browser.cdp.send('Target.closeTarget', { targetId });
  });

  test.each([
    ['lightweight data interchange format', 'json'],
    ['HERON waits', 'framed'],
    ['天気', 'sjis'],
    ['"marmalade" (figures*', 'pdf'],
    ['marmal', 'pdf'],
    ['asleep', 'asleep'],
  ] as const)('finds %s', async (query, name) => {
    const found = await ride.agent.ok('archive_search', { query });
    expect(/page (\d+)/.exec(found)?.[1], found).toBe(String(result.pageAt(urls[name]).id));
  });

  test('gives snippets, and cannot be asked for a token', async () => {
    expect(await ride.agent.ok('archive_search', { query: 'heron waits' })).toContain('The heron waits in the frame');
    for (const query of ['url-5150', '', '"', 'NEAR(', '-', 'balance'])
      expect(await ride.agent.ok('archive_search', { query })).toContain('No archived page');
  });

  test('reads a page in parts, and hands over its files', async () => {
    const page = result.pageAt(urls.json).id;
    const first = await ride.agent.ok('archive_read', { page });
    const second = await ride.agent.ok('archive_read', { page, cursor: /cursor=(\d+)/.exec(first)![1] });
    expect(first).toContain('lightweight data interchange');
    expect(second).not.toContain('lightweight data interchange');
    const { content } = await ride.agent.call('archive_read', { page, file: 'screenshot.jpg' });
    const { contents } = await ride.agent.client.readResource(content.find(({ type }) => type === 'resource_link'));
    expect((contents[0] as any).blob).toMatch(/^\/9j\//);
    expect(await ride.agent.error('archive_read', { page, file: '../../../../pillion.db' })).toMatch(/^no_such_file/);
  });

  test('reopens the real address, which the agent never sees', async () => {
    const listing = await ride.agent.ok('archive_read', { archive: result.archive.id });
    expect(listing).toContain('access_token=REDACTED');
    expect(await ride.agent.ok('archive_reopen', { pages: [result.pageAt(urls.form).id] })).toContain('1 reopened');
    await until('the tab', () => isOpen(urls.form));
  });

  test('belongs to its maker until shared, and follows the policy in force', async () => {
    const other = await ride.addAgent('other');
    const { id } = result.archive;
    const page = result.pageAt(urls.framed).id;
    expect(await other.error('archive_read', { archive: id })).toMatch(/^no_such_archive/);
    expect(await other.error('archive_read', { page })).toMatch(/^no_such_page/);
    expect(await other.ok('archive_search', { query: 'heron' })).toContain('No archived page');
    await ride.call('archive_share', { id, shared: true });
    expect(await other.ok('archive_search', { query: 'heron' })).toContain(`page ${page}`);

    const { content } = await ride.agent.call('archive_read', { page, file: 'text.txt' });
    // Only a frame of that page is on this site.
    await ride.call('denylist_update', { category: 'finance', add: 'other.test' });
    const copy = ride.agent.client.readResource(content.find(({ type }) => type === 'resource_link'));
    await expect(copy).rejects.toThrow('site_refused');
    expect(await ride.agent.ok('archive_search', { query: 'heron' })).toContain('No archived page');
    expect(await ride.agent.error('archive_read', { page })).toMatch(/^no_such_page/);
    expect(await ride.agent.ok('archive_read')).toContain('7 tabs listed');
    await ride.call('denylist_update', { category: 'finance', remove: 'other.test' });
  });

  test('is deleted with its folder and its words', async () => {
    await ride.call('archive_delete', { id: result.archive.id });
    expect(readdirSync(join(ride.home, 'archives'))).toEqual([]);
    expect(await ride.agent.ok('archive_search', { query: 'heron' })).toContain('No archived page');
  });
});

test('depth 0 touches no page, and a denied tab is as missing as a closed one', async () => {
  const [tab, bank] = [
    await open(ride.site.page('<title>Listed</title>')),
    await open(ride.site.page('', 'bank.test')),
  ];
  const text = await create({ tabs: [tab, bank, 'laptop/9999'] });
  expect(text).toContain('1 tabs listed, 0 captured; 1 ok, 2 not_found');
  expect((await ride.call('audit_query', { tool: 'capture_tab' })).map((row) => row.tab)).not.toContain(tab);
  expect(await ride.agent.error('archive_create', { tabs: ['phone/1'] })).toMatch(/^invalid_tab/);
});

test('resumes after a restart of the hub, and puts a woken tab back to sleep', async () => {
  const quick = await open(ride.site.page('<title>Quick</title><p>Saved once</p>'));
  const slow = await slowSleeper('/slow-restart');
  const input = { depth: 1, wake: true, tabs: [quick, slow.tab] };
  const lost = ride.agent.call('archive_create', input).catch(() => undefined);
  await slow.asked;
  const { ticket, progress } = (await ride.call('queue_list', {})).find(({ tool }) => tool === 'archive_create')!;
  expect(progress).toMatchObject({ progress: 1, total: 2 });
  await ride.restartHub(slow.release);
  await lost;

  const { text } = await ride.agent.settle(ticket);
  expect(text).toContain('2 tabs listed, 2 captured; 2 ok');
  expect((await saved(text)).file(slow.url, 'text.txt')).toBe('A dormouse in a teapot');
  expect((await tabsInBrowser(ride)).find(({ url }) => url === slow.url).discarded).toBe(true);
  const captures = await ride.call('audit_query', { tool: 'capture_tab', kind: 'result' });
  expect(captures.filter(({ tab }) => tab === quick)).toHaveLength(1);
});

test('reports progress over MCP, and keeps what it has when cancelled', async () => {
  const quick = await open(ride.site.page('<title>Kept</title><p>Kept</p>'));
  const slow = await slowSleeper('/slow-cancel');
  const steps: number[] = [];
  const call = { name: 'archive_create', arguments: { depth: 1, wake: true, close: true, tabs: [quick, slow.tab] } };
  const answer = ride.agent.client.callTool(call, undefined, { onprogress: ({ progress }) => steps.push(progress) });
  await slow.asked;
  const { ticket } = (await ride.call('queue_list', {})).find(({ tool }) => tool === 'archive_create')!;
  await ride.call('queue_cancel', { ticket });
  expect(JSON.stringify(await answer)).toContain('cancelled');
  slow.release();
  expect(steps).toContain(1);
  await expect
    .poll(async () => (await ride.call('archives_list', {}))[0])
    .toMatchObject({ state: 'stopped', counts: { ok: 1, skipped: 1, pending: 0 } });
  expect(await ride.agent.ok('browser_tabs')).toContain(`${quick} `);
});

test.each(['/login', '/wiki?title=Login'])('does not close a tab that wakes on %s', async (location) => {
  const url = `${serve(ride, '/wiki', 'text/html', '<p>Members only</p>')}?title=Plans${location.length}`;
  const tab = await open(url);
  await discard(ride, url);
  ride.site.route('/login', () => '<p>Please sign in</p>');
  ride.site.route('/wiki', ({ query }, response) =>
    query.get('title') === 'Login' ? '<p>Please sign in</p>' : void response.writeHead(302, { location }).end(),
  );
  const text = await create({ depth: 1, wake: true, close: true, tabs: [tab] });
  expect((await saved(text)).pageAt(url).status).toBe('partial');
  expect(text).toContain('1 left open as not fully saved');
});

test('depth 5 adds back and forward lists and the profile, and cookies only with approval', async () => {
  const first = ride.site.page(`<title>First</title><script>document.cookie = 'sid=crumb; path=/'</script>`);
  await open(ride.site.page(`<script>document.cookie = 'sid=bank-crumb; path=/'</script>`, 'bank.test'));
  const { tab } = await ride.open(first);
  const second = ride.site.page('<title>Second</title><p>Two</p>');
  await ride.agent.ok('browser_navigate', { tab, url: second });

  const plain = await saved(await create({ depth: 5, tabs: [tab] }));
  expect(JSON.parse(plain.file(second, 'history.json')).map(({ url }: any) => url)).toContain(first);
  expect(plain.archive.files).toContain('history.json');
  expect(everythingIn(plain.archive.folder)).not.toMatch(/sid=|"crumb|bank\.test/);

  const asking = await ride.agent.ok('archive_create', { only: ['profile'], cookies: true, tabs: [tab] });
  expect(asking).toContain(`needs_approval ${ticketIn(asking)}`);
  expect((await ride.approve()).category).toBe('cookies');
  const { archive } = await saved((await ride.agent.settle(asking)).text);
  expect(everythingIn(archive.folder).match(/[\w-]*crumb/g)).toEqual(['crumb']);
  await ride.call('archive_share', { id: archive.id, shared: true });
  const reader = await ride.addAgent('reader');
  expect(await reader.ok('archive_read', { archive: archive.id, file: 'history.json' })).toContain('history.json');
  expect(await reader.error('archive_read', { archive: archive.id, file: 'cookies.json' })).toMatch(/^no_such_file/);
  await ride.call('agent_set_scope', { id: reader.id, scope: { groupsOff: ['data'] } });
  expect(await reader.error('archive_read', { archive: archive.id, file: 'history.json' })).toMatch(/^no_such_file/);
});

test('the command line archives with a progress bar, and searches', async () => {
  const tab = await open(ride.site.page('<title>Kettle</title><p>Descaling with citric acid</p>'));
  const command = `'${process.execPath}' '${PILLION}' archive-create --depth 1 --tabs ${tab}`;
  // `script` gives it the terminal that a progress bar needs.
  const { stdout } = await promisify(execFile)('script', ['-qfec', command, '/dev/null'], {
    env: { ...process.env, PILLION_HOME: ride.home },
  });
  expect(stdout).toMatch(/\[#+\] 1 of 1[^]*1 tabs listed, 1 captured/);
  expect((await pillion(ride.home, ['archive-search', 'citric acid'])).stdout).toContain('"Kettle"');
});

test('a tab with unsaved input is saved, and closes only once the person agrees', async () => {
  const url = ride.site.page('<title>Draft</title><textarea autofocus></textarea>');
  const tab = await ride.openAsPerson(url);
  const person = await ride.browser.page(url);
  await person.evaluate(`document.querySelector('textarea').focus()`);
  await person.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'a', text: 'a' });
  await person.send('Input.insertText', { text: ' letter that I have not sent' });
  person.close();
  expect(await create({ depth: 2, close: true, tabs: [tab] })).toContain('1 left open with unsaved input');
  expect(await isOpen(url)).toBe(true);
  expect((await ride.approve()).category).toBe('unsaved');
  await expect.poll(() => isOpen(url)).toBe(false);
});

test('plain text, a picture and an error page each end as they should, and many reopen asleep', async () => {
  const urls = [
    serve(ride, '/notes.txt', 'text/plain', 'Buy lentils'),
    serve(ride, '/photo.png', 'image/png', pngOf(9, 9, 9)),
    'http://nowhere.test:1/',
    ...Array.from({ length: 9 }, (_, index) => ride.site.page(`<title>Filler ${index}</title>`)),
  ];
  const tabs = [];
  for (const url of urls) tabs.push(await open(url));
  const deep = await saved(await create({ only: ['text', 'html', 'mhtml'], tabs: tabs.slice(0, 3) }));
  expect(deep.pages.map(({ status, reason }) => `${status} ${reason}`)).toEqual([
    'ok undefined',
    'ok undefined',
    expect.stringMatching(/^failed .*did not load/),
  ]);
  expect(deep.file(urls[0]!, 'whole.md')).toContain('Buy lentils');

  const { pages } = await saved(await create({ tabs, close: true }));
  const kept = pages.filter(({ url }) => url !== urls[2]);
  expect(await finished(ride.agent, 'archive_reopen', { pages: kept.map(({ id }) => id) })).toContain('11 reopened');
  const reopened = (await tabsInBrowser(ride)).filter(({ url }) => urls.includes(url));
  expect(reopened.map(({ url }) => url)).toEqual(kept.map(({ url }) => url));
  expect(reopened.some(({ discarded }) => discarded)).toBe(true);
});

test('Stop ends an archive', async () => {
  const slow = await slowSleeper('/slow-stop');
  const answer = ride.agent.call('archive_create', { depth: 1, wake: true, tabs: [slow.tab] });
  await slow.asked;
  await ride.call('stop', {});
  expect((await answer).text).toMatch(/^stopped/);
  slow.release();
  await expect.poll(async () => (await ride.call('archives_list', {}))[0]!.state).toBe('stopped');
  await ride.call('resume', {});
});
