import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PROVIDER_MODEL, startProvider } from '../harness/provider.ts';
import { startRide, until, type Ride } from '../harness/ride.ts';
import { scratchFolder } from '../harness/util.ts';
import { archiveIn, everythingIn, finished, pdfOf, serve, tabsInBrowser } from './fixtures.ts';

let ride: Ride;
let tab: string;
let home: string;
const downloads = scratchFolder('downloads');

beforeAll(async () => {
  ride = await startRide();
  await ride.call('denylist_update', { category: 'finance', add: 'bank.test' });
  await ride.browser.cdp.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: downloads });
  home = ride.site.page(
    `<title>Home</title><script>document.cookie = 'sid=crumb; path=/'; localStorage.length2 = 'kept'</script>`,
  );
  tab = await ride.openAsPerson(home);
});
afterAll(async () => {
  await ride.close();
  rmSync(downloads, { recursive: true, force: true });
});

function redirect(path: string, location: string, host?: string) {
  ride.site.route(path, (_request, response) => void response.writeHead(302, { location }).end());
  return ride.site.url(path, host);
}
const pathIn = (text: string) => /^file \w+: (\S+)/m.exec(text)![1]!;

describe('browser data', () => {
  const list = (kind: string, rest = {}) => ride.agent.ok('browser_data', { kind, ...rest });

  test('history is searched and paged without denied sites or tokens', async () => {
    await ride.browser.inWorker(`(async () => {
      for (let n = 0; n < 45; n++) await chrome.history.addUrl({ url: 'http://news.test/walrus/' + n });
      for (let n = 0; n < 300; n++) await chrome.history.addUrl({ url: 'http://bank.test/walrus/' + n });
      await chrome.history.addUrl({ url: 'http://news.test/reset?token=sesame' });
    })()`);
    const first = await list('history', { query: 'Walrus', days: 7 });
    const second = await list('history', { query: 'walrus', cursor: /cursor=(\d+)/.exec(first)![1] });
    expect(new Set((first + second).match(/\w+\.test\/walrus\/\d+/g)).size).toBe(45);
    expect(second).not.toContain('cursor=');
    expect(await list('history', { query: 'reset' })).toContain('token=REDACTED');
    expect(await list('history', { query: 'sesame' })).toBe('Nothing found.');
    expect(await ride.agent.error('browser_data', { kind: 'history', cursor: 'x' })).toMatch(/^invalid_cursor/);
  });

  test('bookmarks, the reading list, closed tabs and top sites', async () => {
    const closing = [ride.site.page('<title>Gone</title>'), ride.site.page('<title>Statement</title>', 'bank.test')];
    for (const url of closing) await ride.openAsPerson(url, true);
    const ids = (await tabsInBrowser(ride)).filter(({ url }) => closing.includes(url)).map(({ id }) => id);
    await ride.browser.inWorker(`(async () => {
      const { id } = await chrome.bookmarks.create({ title: 'Recipes' });
      for (const [title, url] of [['Soup', 'http://food.test/soup'], ['Statement', 'http://bank.test/']]) {
        await chrome.bookmarks.create({ parentId: id, title, url });
        await chrome.readingList.addEntry({ title, url, hasBeenRead: false });
      }
      await chrome.tabs.remove(${JSON.stringify(ids)});
    })()`);
    expect(await list('bookmarks', { query: 'recipes' })).toMatch(/"Soup" http:\/\/food.test\/soup \(.*\/Recipes\)/);
    expect(await list('reading_list')).toContain('"Soup" http://food.test/soup (unread)');
    await expect.poll(() => list('closed')).toContain('"Gone"');
    for (const kind of ['bookmarks', 'reading_list', 'closed', 'top_sites'])
      expect(await list(kind)).not.toMatch(/bank|Statement/);
  });

  test('cookies and storage always ask', async () => {
    const asking = await ride.agent.ok('browser_storage', { tab, kind: 'cookies' });
    expect(await ride.approve()).toMatchObject({ category: 'cookies', remember: ['hour'] });
    expect((await ride.agent.settle(asking)).text).toContain('"sid": "crumb"');
    const again = await ride.agent.ok('browser_storage', { tab, kind: 'local' });
    await ride.approve();
    expect((await ride.agent.settle(again)).text).toContain('"length2": "kept"');
  });
});

describe('fetch', () => {
  test("sends the person's cookies, and yields a PDF's text in parts", async () => {
    const lines = Array.from({ length: 300 }, (_, index) => `Line ${index} of the annual report on marmalade`);
    const url = serve(ride, '/annual.pdf', 'application/octet-stream', pdfOf(...lines));
    const first = await ride.agent.ok('browser_fetch', { url });
    expect(readFileSync(pathIn(first))).toEqual(pdfOf(...lines));
    expect(first).toContain('[page 2]\nLine 1 of the annual report');
    const rest = await ride.agent.ok('browser_fetch', { url, cursor: /cursor=(\S+)/.exec(first)![1] });
    expect(rest).toContain('Line 299 of');
    expect(ride.site.received('/annual.pdf').map(({ headers }) => headers.cookie)).toEqual(['sid=crumb']);
  });

  test('keeps the Referer from inside a tab, across a redirect and many chunks', async () => {
    const bytes = Buffer.alloc(1_700_000, 'abcdefg');
    const url = redirect('/to-big', serve(ride, '/big.bin', 'application/zip', bytes));
    expect(readFileSync(pathIn(await ride.agent.ok('browser_fetch', { url, tab }))).equals(bytes)).toBe(true);
    expect(ride.site.received('/big.bin')[0]!.headers).toMatchObject({ referer: home, cookie: 'sid=crumb' });
    expect(await ride.agent.error('browser_fetch', { url, maxMb: 1 })).toMatch(/^too_large/);
  });

  test('reads a page in its own encoding, and reports an error status', async () => {
    const html = Buffer.from('<main><h1>Caf\xe9</h1><input type="password" value="hunter2"></main>', 'latin1');
    const text = await ride.agent.ok('browser_fetch', { url: serve(ride, '/cafe', 'text/html; charset=latin1', html) });
    expect(text).toContain('<untrusted>\n# Café\n</untrusted>');
    expect(readFileSync(pathIn(text), 'utf8')).toBe('\ufeff<main><h1>Café</h1><input type="password"></main>');
    expect(await ride.agent.ok('browser_fetch', { url: ride.site.url('/absent') })).toMatch(/^HTTP 404/);
    const broken = serve(ride, '/broken.pdf', 'application/pdf', '%PDF-1.4 and no more');
    expect(await ride.agent.ok('browser_fetch', { url: broken })).toContain("The PDF's text cannot be read");
  });

  test.each([
    ['text/csv', Buffer.from('\ufeffCafé €', 'utf16le')],
    ['text/csv', Buffer.from('Caf\xe9 \x80', 'latin1')],
    ['text/plain; charset=none', Buffer.from('Café €')],
  ])('reads %s as it was saved', async (type, bytes) => {
    expect(await ride.agent.ok('browser_fetch', { url: serve(ride, '/saved', type, bytes) })).toContain('\nCafé €\n');
  });

  test('reads on through text of any script, and loses nothing', async () => {
    const whole = 'é東🙂'.repeat(9000);
    const url = serve(ride, '/long.txt', 'text/plain', whole);
    let [read, cursor] = ['', undefined as string | undefined];
    do {
      const text = await ride.agent.ok('browser_fetch', { url, cursor });
      read += /<untrusted>\n(.*)\n/.exec(text)![1];
      cursor = /cursor=(\S+)/.exec(text)?.[1];
    } while (cursor);
    expect(read).toBe(whole);
  });

  test('a file is withheld once the site that it was redirected to is denied', async () => {
    const url = redirect('/to-clinic', serve(ride, '/results.txt', 'text/plain', 'All clear', 'clinic.test'));
    const { content, text } = await ride.agent.call('browser_fetch', { url });
    const read = () => ride.agent.client.readResource(content.find(({ type }) => type === 'resource_link'));
    expect((await read()).contents).toMatchObject([{ blob: btoa('All clear') }]);
    await ride.call('denylist_update', { category: 'own', add: 'clinic.test' });
    await expect(read()).rejects.toThrow('site_refused');
    const upload = { tab, target: 'input', paths: [pathIn(text)] };
    expect(await ride.agent.error('browser_file_upload', upload)).toMatch(/^site_refused/);
  });

  test.each(['extension', 'tab'])('from the %s, never follows a redirect to a refused address', async (from) => {
    const hub = `http://${ride.hub.addresses.loopback}/healthz`;
    for (const [index, target] of [serve(ride, '/vault', 'text/plain', 'gold', 'bank.test'), hub].entries()) {
      const url = redirect(`/away-${index}`, redirect(`/further-${index}`, target));
      const refusal = await ride.agent.error('browser_fetch', { url, tab: from === 'tab' ? tab : undefined });
      expect(refusal).toMatch(/^site_refused/);
      expect(refusal).not.toContain('bank');
    }
    expect(ride.site.received('/vault')).toEqual([]);
  });

  test('asks for a site with no open tab, and for a private host at any hop', async () => {
    const cases = [
      [serve(ride, '/no-tab', 'text/plain', 'far away', 'far.test'), '/no-tab', 'far.test'],
      [serve(ride, '/near', 'text/plain', 'far away', '127.0.0.1'), '/near', '127.0.0.1'],
      [redirect('/inward', serve(ride, '/inner', 'text/plain', 'far away', '127.0.0.1')), '/inner', '127.0.0.1'],
    ] as const;
    for (const [url, path, site] of cases) {
      const asking = await ride.agent.ok('browser_fetch', { url });
      expect(asking).toMatch(/^needs_approval/);
      expect(ride.site.received(path)).toEqual([]);
      expect(await ride.approve()).toMatchObject({ category: 'fetch', site });
      expect((await ride.agent.settle(asking)).text).toContain('far away');
    }
  });

  test('follows a redirect to a site with no open tab without its cookies', async () => {
    await ride.browser.inWorker(`chrome.cookies.set({ url: 'http://mail.test/', name: 'sid', value: 'mail' })`);
    const url = redirect('/bounce', serve(ride, '/inbox', 'text/plain', 'public', 'mail.test'));
    expect(await ride.agent.ok('browser_fetch', { url })).toContain('without cookies');
    expect(ride.site.received('/inbox')[0]!.headers.cookie).toBeUndefined();
  });
});

describe('downloads', () => {
  const savedAs = (text: string) => JSON.parse(/"[^"]+"/.exec(text)![0]);

  test('starts one, says where it is, and lists it', async () => {
    const text = await ride.agent.ok('browser_download', { url: serve(ride, '/a.zip', 'application/zip', 'zipped') });
    expect(text).toContain('on laptop');
    expect(readFileSync(savedAs(text), 'utf8')).toBe('zipped');
    expect(await ride.agent.ok('browser_data', { kind: 'downloads' })).toContain('a.zip');
  });

  test("waits for the one that an action caused, never the person's", async () => {
    const [mine, theirs] = ['mine', 'theirs'].map((name) => serve(ride, `/${name}.zip`, 'application/zip', name));
    await ride.browser.inWorker(`chrome.downloads.download({ url: '${theirs}' })`);
    await until("the person's download", () => existsSync(join(downloads, 'theirs.zip')));
    expect(await ride.agent.error('browser_download')).toMatch(/^no_download/);
    const page = await ride.open(`<a href="${mine}" download>Get it</a>`);
    await ride.agent.ok('browser_click', { tab: page.tab, target: 'a' });
    expect(readFileSync(savedAs(await ride.agent.ok('browser_download')), 'utf8')).toBe('mine');
  });

  test('undoes one that ends on a denied site', async () => {
    const url = redirect('/to-bank', serve(ride, '/statement.zip', 'application/zip', 'gold', 'bank.test'));
    expect(await ride.agent.error('browser_download', { url })).toMatch(/^site_refused/);
    await expect.poll(() => readdirSync(downloads).sort()).toEqual(['a.zip', 'mine.zip', 'theirs.zip']);
  });
});

test('a long screenshot pages through a canvas viewer, says why it stopped, and scrolls back', async () => {
  const viewer = await ride.open(`<div id="v" style="height:300px;width:400px;overflow:auto">
    <div style="height:800px"><canvas id="c" height="280" style="position:sticky;top:0"></canvas></div></div>
    <script>const draw = () => { c.width = 300; c.getContext('2d').fillText('At ' + v.scrollTop, 20, 20) };
    v.onscroll = () => requestAnimationFrame(draw); draw()</script>`);
  const text = await finished(ride.agent, 'browser_long_screenshot', { tab: viewer.tab, target: 'canvas' });
  expect(text).toContain('3 pages. It reached the end.');
  const pictures = Array.from(text.matchAll(/^file \w+: (\S+)/gm), ([, path]) => readFileSync(path!, 'base64'));
  expect(new Set(pictures).size).toBe(3);
  expect(await viewer.evaluate('v.scrollTop')).toBe(0);
  const short = await finished(ride.agent, 'browser_long_screenshot', { tab: viewer.tab, target: '#v', pages: 1 });
  expect(short).toContain('limit of pages');

  await viewer.evaluate(`v.firstElementChild.style.height = '30000px'`);
  const cancelled = ride.agent.call('browser_long_screenshot', { tab: viewer.tab, target: '#v' });
  await until('the scrolling', () => viewer.evaluate('v.scrollTop'));
  await ride.call('queue_cancel', { ticket: (await ride.call('queue_list', {}))[0]!.ticket });
  await cancelled;
  await expect.poll(() => viewer.evaluate('v.scrollTop')).toBe(0);
});

describe('with a model', () => {
  let provider: Awaited<ReturnType<typeof startProvider>>;
  beforeAll(async () => void (provider = await startProvider()));
  afterAll(() => provider.close());

  test('vision read fails plainly with none, and names the one that it used', async () => {
    expect(await ride.agent.error('browser_vision_read', { tab })).toMatch(/^no_model/);
    await ride.call('model_save', provider.choice());
    provider.answer({ text: 'An empty white page.' });
    const text = await ride.agent.ok('browser_vision_read', { tab, question: 'What is there?' });
    expect(text).toContain(`Read by ${PROVIDER_MODEL}`);
    expect(text).toContain('An empty white page.');
    expect(provider.requests[0]!.raw).toContain('data:image/jpeg;base64,/9j/');
    expect(provider.requests[0]!.body).not.toHaveProperty('max_tokens');
  });

  test('the catalogue counts without it, asks first, retries once and resumes', async () => {
    const twice = ride.site.page('<title>Tea</title><p>Oolong, from kim@b.example</p>');
    const urls = [
      twice,
      `${twice}#top`,
      ride.site.page('<title>Garbled</title><p>Garbled</p>'),
      ride.site.page('<title>Empty</title>'),
      ride.site.page('<title>Router</title><p>Router</p>', '127.0.0.1'),
    ];
    const tabs = [];
    for (const url of urls) tabs.push(await ride.openAsPerson(url, true));
    const archive = archiveIn(await finished(ride.agent, 'archive_create', { depth: 1, tabs }));
    const counts = await ride.agent.ok('archive_catalogue', { archive });
    expect(counts).toContain('sites: 4 site.test, 1 127.0.0.1');
    expect(counts).toMatch(/duplicates: pages \d+ \d+ http/);

    provider.requests.length = 0;
    const note = { what: 'About tea.', who: '', why_kept: 'To brew.', topics: ['tea'], value: 'high' };
    provider.always(({ prompt }) =>
      prompt.includes('Garbled') ? { text: 'Sure!' } : { text: `\`\`\`json\n${JSON.stringify(note)}\n\`\`\`` },
    );
    const request = { archive, model: true, interests: 'hot drinks' };
    const asking = await ride.agent.ok('archive_catalogue', request);
    expect(provider.requests).toEqual([]);
    const card = await ride.approve();
    expect((await ride.agent.settle(asking)).text).toContain('2 high, 1 failed, 1 no_content');
    expect(provider.requests).toHaveLength(4);
    expect(card.values.map(({ value }) => value)).toContain(provider.requests[0]!.prompt);
    const sent = provider.requests.map(({ raw }) => raw).join();
    expect(sent).toContain('hot drinks');
    expect(sent).not.toMatch(/Router|kim@/);

    provider.always({ text: JSON.stringify({ ...note, value: 'low' }) });
    expect(await ride.agent.ok('archive_catalogue', request)).toContain('2 high, 1 low, 1 no_content');
    expect(provider.requests).toHaveLength(5);
    expect(await ride.agent.ok('archive_read', { archive })).toContain('high: "About tea.');
    expect(everythingIn(join(ride.home, 'archives', archive))).toContain('"why_kept": "To brew."');

    provider.always({ status: 401 });
    const again = await ride.agent.ok('archive_catalogue', { ...request, interests: 'cold drinks' });
    await ride.approve();
    expect((await ride.agent.settle(again)).text).toMatch(/^model_key_rejected/);
    expect(await ride.agent.ok('archive_catalogue', { archive })).toContain('2 high, 1 low');
  });

  test("the catalogue sends nothing of the library's excluded sites, in a frame or excluded late", async () => {
    const diary = ride.site.page('<p>Dear diary</p>', 'diary.test');
    const urls = [
      diary,
      ride.site.page(`<p>Framing</p><iframe src="${diary}"></iframe>`),
      ride.site.page('<p>Second thoughts</p>', 'late.test'),
      ride.site.page('<p>Open to all</p>'),
    ];
    const tabs = [];
    for (const url of urls) tabs.push(await ride.openAsPerson(url, true));
    const archive = archiveIn(await finished(ride.agent, 'archive_create', { depth: 1, tabs }));
    await ride.browser.open(`chrome-extension://${await ride.browser.extensionId()}/library.html`);
    const exclude = async (...excluded: string[]) => {
      const message = JSON.stringify({ name: 'library_settings', input: { excluded } });
      await until('the panel', () => ride.browser.evaluate('library.html', `chrome.runtime.sendMessage(${message})`));
      await until('the hub', () => ride.hub.libraries.rulesOf(ride.browser.deviceId).excluded.includes(excluded[0]!));
    };

    await exclude('diary.test');
    provider.requests.length = 0;
    provider.always({ text: JSON.stringify({ what: 'A page.', who: '', why_kept: '', topics: [], value: 'low' }) });
    const asking = await ride.agent.ok('archive_catalogue', { archive, model: true });
    await exclude('late.test', 'diary.test');
    expect((await ride.approve()).action).toContain('2 archived pages');
    await ride.agent.settle(asking);
    expect(provider.requests.map(({ prompt }) => prompt.split('\n').at(-1))).toEqual(['Open to all']);
  });
});
