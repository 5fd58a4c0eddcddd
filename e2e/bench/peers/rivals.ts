import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '../../harness/browser.ts';
import { ROOT } from '../../harness/util.ts';
import { escaped, oneByOne, overStdio, type Action, type Contender } from './contender.ts';

export const PEER_VERSIONS = {
  '@playwright/mcp': '0.0.88',
  'chrome-devtools-mcp': '1.17.0',
  'agent-browser': '0.41.2',
};

const FOLDER = process.env.PILLION_BENCH_PEERS ?? join(ROOT, '.cache/peers');
const bin = (name: string) => join(FOLDER, 'node_modules/.bin', name);
const endpointOf = ({ debugPort }: Browser) => `http://127.0.0.1:${debugPort}`;

export function installPeers() {
  if (existsSync(bin('agent-browser'))) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PEER_VERSIONS }));
  execFileSync('npm', ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund'], {
    stdio: 'inherit',
  });
}

export async function playwright(browser: Browser, scratch: string): Promise<Contender> {
  const args = ['--cdp-endpoint', endpointOf(browser), '--timeout-settle', '0', '--snapshot-mode', 'none'];
  const { call, ...session } = await overStdio(bin('playwright-mcp'), args, {}, scratch);
  const act = (action: Action) => {
    if ('goTo' in action) return call('browser_navigate', { url: action.goTo });
    if ('click' in action) return call('browser_click', { target: action.click });
    if ('type' in action)
      return call('browser_type', { target: action.type, text: action.text, submit: action.submit });
    return call('browser_fill_form', {
      fields: action.fill.map(({ ref, text }) => ({ target: ref, name: ref, type: 'textbox', value: text })),
    });
  };
  return {
    ...session,
    name: 'Playwright',
    browser,
    act,
    actAll: oneByOne(act),
    goAndSee: (goTo) => act({ goTo }).then(() => call('browser_snapshot')),
    listTabs: () => call('browser_tabs', { action: 'list' }),
    wholePage: () => call('browser_snapshot'),
    screenshot: () => call('browser_take_screenshot', { type: 'jpeg' }),
    async clickAndSee(click, awaiting) {
      await act({ click });
      if (awaiting) await call('browser_wait_for', { text: awaiting });
      return call('browser_snapshot');
    },
    looks: (wanted) => [
      () => call('browser_find', { regex: wanted.map(({ text }) => escaped(text)).join('|') }),
      () => call('browser_snapshot'),
    ],
    refIn: (seen, { role, name }) =>
      new RegExp(`${role} "${escaped(name)}[^\\n]*?\\[ref=(\\w+)\\]`).exec(seen)?.[1] ??
      // It leaves out a name that the control's content repeats.
      new RegExp(`\\[ref=(\\w+)\\]: ${escaped(name)}$`, 'm').exec(seen)?.[1],
    close: () => session.agent.close(),
  };
}

export async function devTools(browser: Browser, scratch: string): Promise<Contender> {
  const args = ['--browserUrl', endpointOf(browser), '--no-usage-statistics', '--no-performance-crux'];
  const { call: send, ...session } = await overStdio(
    bin('chrome-devtools-mcp'),
    args,
    { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    scratch,
  );
  const call = (name: string, input = {}) => send(name, { pageId: 1, ...input });
  async function act(action: Action) {
    if ('goTo' in action) return call('navigate_page', { type: 'url', url: action.goTo });
    if ('click' in action) return call('click', { uid: action.click });
    if ('fill' in action)
      return call('fill_form', { elements: action.fill.map(({ ref, text }) => ({ uid: ref, value: text })) });
    const filled = await call('fill', { uid: action.type, value: action.text });
    return action.submit ? call('press_key', { key: 'Enter' }) : filled;
  }
  await send('list_pages');
  return {
    ...session,
    name: 'DevTools',
    browser,
    act,
    actAll: oneByOne(act),
    goAndSee: (goTo) => act({ goTo }).then(() => call('take_snapshot')),
    listTabs: () => send('list_pages'),
    wholePage: () => call('take_snapshot'),
    screenshot: () => call('take_screenshot', { format: 'jpeg' }),
    async clickAndSee(uid, awaiting) {
      const clicked = await call('click', { uid, includeSnapshot: !awaiting });
      return awaiting ? call('wait_for', { text: [awaiting] }) : clicked;
    },
    looks: () => [() => call('take_snapshot')],
    refIn: (seen, { role, name }) => new RegExp(`uid=(\\S+) ${role} "${escaped(name)}`).exec(seen)?.[1],
    close: () => session.agent.close(),
  };
}

export async function agentBrowser(browser: Browser, scratch: string): Promise<Contender> {
  const env = {
    AGENT_BROWSER_CDP: String(browser.debugPort),
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_IDLE_TIMEOUT_MS: '300000',
  };
  const { call: send, ...session } = await overStdio(bin('agent-browser'), ['mcp', '--tools', 'all'], env, scratch);
  const call = (name: string, input = {}) => send(`agent_browser_${name}`, input);
  function commandsOf(action: Action): string[][] {
    if ('goTo' in action) return [['open', action.goTo]];
    if ('click' in action) return [['click', action.click]];
    if ('fill' in action) return action.fill.map(({ ref, text }) => ['fill', ref, text]);
    return [['fill', action.type, action.text], ...(action.submit ? [['press', 'Enter']] : [])];
  }
  function act(action: Action) {
    if ('goTo' in action) return call('open', { url: action.goTo });
    if ('click' in action) return call('click', { selector: action.click });
    if ('type' in action && !action.submit) return call('fill', { selector: action.type, text: action.text });
    return call('batch', { commands: commandsOf(action) });
  }
  return {
    ...session,
    name: 'agent-browser',
    browser,
    act,
    actAll: (actions) =>
      actions.length === 1 ? act(actions[0]!) : call('batch', { commands: actions.flatMap(commandsOf) }),
    actAndLook(actions, [first]) {
      const look = first!.isControl ? ['snapshot', '-i'] : ['read', '--filter', first!.text];
      return call('batch', { commands: [...actions.flatMap(commandsOf), look] });
    },
    goAndSee: (url) =>
      call('batch', {
        commands: [
          ['open', url],
          ['snapshot', '-i'],
        ],
      }),
    listTabs: () => call('tab_list'),
    returnToFirstTab: () => call('batch', { commands: [['tab', 't1']] }),
    wholePage: () => call('snapshot', { interactive: false }),
    screenshot: () => call('screenshot', { format: 'jpeg' }),
    clickAndSee: (ref, awaiting) =>
      call('batch', { commands: [['click', ref], ...(awaiting ? [['wait', '--text', awaiting]] : []), ['snapshot']] }),
    looks: ([first]) => [
      () => (first!.isControl ? call('snapshot', { interactive: true }) : call('read', { filter: first!.text })),
      () => call('snapshot', { interactive: false }),
    ],
    refIn: (seen, { role, name }) =>
      new RegExp(`${role} "${escaped(name)}[^\\n]*?ref=(\\w+)`).exec(seen)?.[1]?.replace(/^/, '@'),
    async close() {
      await call('close');
      await session.agent.close();
    },
  };
}
