import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { refIn, until } from '../harness/ride.ts';
import { scratchFolder } from '../harness/util.ts';
import { MODES, shareRide } from './modes.ts';

/** An extension that does what password managers do: it puts a frame of its own in pages with a password field. */
const manager = scratchFolder('manager');
const downloads = join(manager, 'downloads');
mkdirSync(downloads);
const managerFiles = {
  'manifest.json': JSON.stringify({
    manifest_version: 3,
    name: 'Manager',
    version: '1',
    content_scripts: [{ matches: ['http://*/*'], js: ['content.js'] }],
    web_accessible_resources: [{ resources: ['menu.html'], matches: ['http://*/*'] }],
  }),
  'content.js': `if (document.querySelector('[type=password]')) document.body.append(Object.assign(document.createElement('iframe'),
    { src: chrome.runtime.getURL('menu.html'), onload: () => (document.title = 'Managed') }))`,
  'menu.html': 'Menu',
};
for (const [name, text] of Object.entries(managerFiles)) writeFileSync(join(manager, name), text);

const shared = shareRide({ browser: { extensionDirs: [manager] } });
const { open } = shared;
const tabUrls = (): Promise<string[]> =>
  shared.ride.browser.inWorker('chrome.tabs.query({}).then((tabs) => tabs.map(({ url }) => url))');

beforeAll(() => shared.ride.call('denylist_update', { category: 'own', add: 'bank.test' }));
afterAll(() => rmSync(manager, { recursive: true, force: true }));

describe('navigation', () => {
  test("opens in the background, in the agent's group, and closes", async () => {
    const { browser, site } = shared.ride;
    site.route('/data', () => 'Fetched at load');
    const pages = await Promise.all(
      [1, 2].map(() =>
        open(`<p id=out></p><script>fetch('/data').then((r) => r.text()).then((t) => (out.textContent = t))</script>`),
      ),
    );
    for (const { text } of pages) expect(text).toContain('Fetched at load');
    const opened = await browser.inWorker(`chrome.tabs.query({ url: '*://site.test/*' }).then((tabs) =>
      Promise.all(tabs.map(async ({ active, groupId }) => [active, groupId, (await chrome.tabGroups.get(groupId)).title])))`);
    expect(opened).toEqual([0, 1].map(() => [false, opened[0][1], 'Pillion: tester']));
    await pages[0]!.act('tab_close');
    expect(await tabUrls()).not.toContain(pages[0]!.url);
  });

  test('goes to an address, back, forward, within a page, and reloads', async () => {
    const { site } = shared.ride;
    const { act, fail } = await open('<h1>First</h1>');
    const second = site.page(
      `<h1 id=h>Second</h1><script>onhashchange = () => setTimeout(() => (h.textContent = 'Part ' + location.hash), 50)</script>`,
      'other.test',
    );
    expect(await fail('navigate', { url: 'back' })).toMatch(/^no_history/);
    expect(await act('navigate', { url: second })).toContain('Second');
    expect(await act('navigate', { url: 'back' })).toContain('First');
    expect(await act('navigate', { url: 'forward' })).toContain('Second');
    expect(await act('navigate', { url: `${second}#two` })).toContain('Part #two');
    const loads = site.received(new URL(second).pathname).length;
    expect(await act('navigate', { url: 'reload' })).toContain('Second');
    expect(site.received(new URL(second).pathname)).toHaveLength(loads + 1);
  });

  test('does not reload the answer to a posted form, which would block the tab with a prompt', async () => {
    const { site } = shared.ride;
    site.route('/noted', ({ method }) => `<h1>Noted by ${method}</h1>`);
    const { act, fail } = await open('<form method=post action=/noted><button>Next</button></form>');
    await act('click', { target: 'button' });
    await act('navigate', { url: site.page('<h1>Next</h1>') });
    expect(await act('navigate', { url: 'back' })).not.toContain('sent POST');
    expect(await fail('navigate', { url: 'reload' })).toMatch(/^refused.*form again/);
    expect(await act('navigate', { url: site.url('/noted') })).toContain('Noted by GET');
    expect(await act('navigate', { url: 'reload' })).toContain('Noted by GET');
    expect(site.received('/noted', 'POST')).toHaveLength(1);
  });

  test('says when a window does not open, or a download does not begin', async () => {
    shared.ride.site.route('/stalled', () => undefined);
    const { act } = await open(`<button onclick="window.open('')">Window</button><a download href=/stalled>File</a>`, {
      trusted: false,
      foreground: false,
    });
    expect(await act('click', { target: 'button' })).toContain('tried to open a window');
    expect(await act('click', { target: 'a' })).toContain('none has begun');
  });

  test('goes back to a form that it has sent, out of the back/forward cache', async () => {
    const { act } = await open('<form><input name=q><button>Go</button></form>');
    for (const text of ['tea', 'pot', 'cup', 'tray']) {
      expect(await act('type', { target: 'input', text, submit: true })).toContain(`?q=${text}`);
      expect(await act('navigate', { url: 'back' })).toContain('button "Go"');
    }
  });

  test('waits for an app that starts with several queries to one address', async () => {
    shared.ride.site.route('/query', () => new Promise((resolve) => setTimeout(resolve, 80, 'Answer')));
    const { text } =
      await open(`<p id=out>Loading</p><script>const ask = () => fetch('/query', { method: 'POST' }).then((r) => r.text());
      ask().then(ask).then(ask).then(ask).then((answer) => (out.textContent = answer))</script>`);
    expect(text).toContain('Answer');
  });

  test('leaves the view out when asked to, or when a batch goes on from it', async () => {
    const { site } = shared.ride;
    const { act, fail } = await open('<h1>Start</h1>');
    const url = site.page('<title>Teas</title><p>Assam</p><p>Lapsang</p>');
    expect(await act('navigate', { url, view: false })).toMatch(/^laptop\/\d+ "Teas" \S+$/);
    expect(await act('navigate', { url: site.url('/missing'), view: false })).toContain('status 404');
    expect(await fail('navigate', { url: 'http://nowhere.invalid/', view: false })).toMatch(/^navigation_failed/);
    const steps = [
      { tool: 'navigate', url },
      { tool: 'find', text: 'lapsang' },
    ];
    const found = await act('batch', { steps });
    expect(found).toContain('Lapsang');
    expect(found).not.toContain('Assam');
  });

  test('follows redirects, and names a load that failed', async () => {
    const { site, agent } = shared.ride;
    const end = site.page('<h1>Arrived</h1>');
    site.route(
      '/moved',
      (_request, response) =>
        void response.writeHead(302, { location: site.page(`<script>location.replace('${end}')</script>`) }).end(),
    );
    site.route('/empty', (_request, response) => void response.writeHead(204).end());
    site.route('/broken', (_request, response) => void response.destroy());
    const { act, fail } = await open('<h1>Start</h1>');
    expect(await act('navigate', { url: site.url('/moved') })).toContain('Arrived');
    expect(await act('navigate', { url: site.url('/empty') })).toContain('stays where it was');
    expect(await act('navigate', { url: site.url('/missing') })).toContain('status 404');
    expect(await fail('navigate', { url: site.url('/broken') })).toMatch(/^navigation_failed.*ERR_EMPTY_RESPONSE/);
    expect(await act('navigate', { url: end })).toContain('Arrived');
    expect(await agent.error('browser_tab_open', { url: site.url('/broken') })).toMatch(/^navigation_failed/);
    expect(await tabUrls()).not.toContain(site.url('/broken'));
  });

  test.each(MODES.slice(1, 3))('neither follows nor names a denied site ($name)', async (mode) => {
    const { site, browser, agent } = shared.ride;
    const bank = site.page('<h1>Balance</h1>', 'bank.test');
    const { fail } = await open(
      `<a href="${bank}">Out</a><form action="${bank}"><input><button>Look</button></form>`,
      mode,
    );
    const refusals = [
      await fail('click', { target: 'a' }),
      await fail('click', { target: 'button' }),
      await fail('type', { target: 'input', text: 'x', submit: true }),
    ];
    for (const refusal of refusals) expect(refusal).toMatch(/^not_allowed(?!.*bank)/);
    expect(site.received(new URL(bank).pathname)).toEqual([]);

    const after = site.page('<h1>After</h1>');
    await browser.open(bank, true);
    await until('the denied page', () => browser.evaluate(bank, 'document.querySelector("h1") !== null'));
    expect(await browser.evaluate(bank, 'String(fetch)')).toContain('function fetch');
    await browser.evaluate(bank, `void setTimeout(() => (location.href = '${after}'))`);
    const tab = await until(
      'its handle',
      async () =>
        (await shared.ride.call('tabs_list', { deviceId: browser.deviceId })).find(({ url }) => url === after)?.handle,
    );
    expect(await agent.error('browser_navigate', { tab, url: 'back' })).toMatch(/^no_history(?!.*bank)/);
  });

  test.each(MODES.slice(1, 3))('reports downloads ($name)', async (mode) => {
    const { site, browser } = shared.ride;
    await browser.cdp.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: downloads });
    const name = `report-${mode.trusted}.txt`;
    site.route(
      '/report',
      (_request, response) =>
        void response.writeHead(200, { 'content-disposition': `attachment; filename=${name}` }).end('Figures'),
    );
    const { act } = await open('<a href=/report>Report</a>', mode);
    expect(await act('click', { target: 'a' })).toMatch(new RegExp(`download.*${name}`, 'i'));
    await expect.poll(() => readFileSync(join(downloads, name), 'utf8')).toBe('Figures');
  });

  test('a page that objects to being left is asked about, not overruled', async () => {
    const { act, fail, url } = await open(
      `<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`,
    );
    await act('click', { target: 'button' });
    const next = shared.ride.site.page(
      '<h1>Next</h1><button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>',
    );
    expect(await act('navigate', { url: next })).toContain('beforeunload');
    await act('handle_dialog', { accept: false });
    expect(await tabUrls()).toContain(url);
    await act('navigate', { url: next });
    expect(await act('handle_dialog', { accept: true })).toContain('Next');
    await act('click', { target: 'button' });
    expect(await fail('tab_close')).toMatch(/^dialog_open/);
    await act('handle_dialog', { accept: true });
    await expect.poll(tabUrls).not.toContain(next);
  });
});

describe('the debugger', () => {
  const BUTTON = '<button onclick="this.after(event.isTrusted ? `Real` : `Imitated`)">Look</button>';

  test("does without it beside another extension's frame, and says why when it cannot", async () => {
    const { act, fail, state } = await open(`<input type=password>${BUTTON}`);
    await expect.poll(() => state('document.title')).toBe('Managed');
    expect(await act('click', { target: 'button' })).toMatch(/synthetic.*Imitated/s);
    expect(await fail('click', { target: 'button', trusted: true })).toMatch(
      /^debugger_unavailable.*another extension/,
    );
  });

  test('is never attached on a device set to "no banner"', async () => {
    const { call, browser } = shared.ride;
    await call('device_update', { id: browser.deviceId, noBanner: true });
    const { act, fail } = await open(BUTTON);
    expect(await act('click', { target: 'button' })).toContain('Imitated');
    expect(await fail('console_messages')).toMatch(/no banner/);
    expect(await fail('press_key', { key: 'Control+c' })).toMatch(/^needs_trusted_input/);
    await call('device_update', { id: browser.deviceId, noBanner: false });
  });

  test('keeps a dialog and refs across a restart of the worker', async () => {
    const { browser } = shared.ride;
    const { act, text, state } = await open(
      `<button onclick="answer = confirm('Turn the page?')">Flip</button>${BUTTON}`,
    );
    await act('click', { target: refIn(text, 'button "Flip"') });
    await browser.stopWorker();
    await browser.open(shared.ride.site.page('A new tab wakes the worker'), true);
    const answered = await act('handle_dialog', { accept: true });
    if (answered.includes('queued')) await shared.ride.agent.settle(answered);
    expect(await state('answer')).toBe(true);
    expect(await act('click', { target: refIn(text, 'button "Look"') })).toContain('Real');
  });
});

describe('settling', () => {
  test('says still_busy past its cap, and reports later effects with the next result', async () => {
    const { site } = shared.ride;
    site.route('/hang', () => undefined);
    site.route('/later', () => 'OK');
    const { act } = await open(`<button id=a onclick="fetch('/hang')">Load</button>
      <button id=b onclick="setTimeout(() => fetch('/later?token=1', { method: 'PUT' }), 1000)">Soon</button>`);
    const steps = ['#a', '#b'].map((target) => ({ tool: 'click', target }));
    expect(await act('batch', { steps })).toMatch(/steps from 2 on did not run.*still_busy/s);
    const first = await act('click', { target: '#b' });
    let seen = first;
    await expect.poll(async () => (seen += await act('snapshot'))).toMatch(/PUT.*\/later/);
  });

  test('waits for a script that a click imports', async () => {
    shared.ride.site.route('/lazy.js', async (_request, response) => {
      await new Promise((resolve) => setTimeout(resolve, 700));
      response.writeHead(200, { 'content-type': 'text/javascript' }).end('document.body.append("Lazy part")');
    });
    const { act } = await open(`<button onclick="import('/lazy.js'); setTimeout(() => {}, 400)">More</button>`);
    expect(await act('click', { target: 'button' })).toContain('Lazy part');
  });

  test('follows a page that was open before the probe was registered', async () => {
    const { call, site, browser, agent } = shared.ride;
    site.route('/answer', () => 'Late answer');
    await call('denylist_update', { category: 'own', add: 'late.test' });
    await until('the rule', () =>
      browser.inWorker(
        `chrome.scripting.getRegisteredContentScripts().then((all) => JSON.stringify(all).includes('late.test'))`,
      ),
    );
    const url = site.page(
      `<button onclick="fetch('/answer').then((r) => r.text()).then((t) => this.after(t))">Load</button>`,
      'late.test',
    );
    const tab = await shared.ride.openAsPerson(url, true);
    await call('denylist_update', { category: 'own', remove: 'late.test' });
    expect(await agent.ok('browser_click', { tab, target: 'button' })).toContain('Late answer');
  });
});
