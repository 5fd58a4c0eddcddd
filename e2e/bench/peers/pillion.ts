import { connectAgent, handleIn } from '../../harness/agent.ts';
import { startBrowser, type BrowserOptions } from '../../harness/browser.ts';
import { connectOverStdio, pillionJson, startHubProcess } from '../../harness/cli.ts';
import { until } from '../../harness/util.ts';
import { escaped, recording, type Action, type Contender } from './contender.ts';

function stepOf(action: Action) {
  if ('goTo' in action) return { tool: 'browser_navigate', url: action.goTo, view: action.bare && false };
  if ('click' in action) return { tool: 'browser_click', target: action.click };
  if ('type' in action) return { tool: 'browser_type', target: action.type, text: action.text, submit: action.submit };
  return { tool: 'browser_fill_form', fields: action.fill.map(({ ref, text }) => ({ target: ref, value: text })) };
}

/** The headless hub with its defaults, and a paired Chromium whose one tab shows `url`. */
export async function pillion(
  transport: 'stdio' | 'HTTP',
  home: string,
  url: string,
  options: BrowserOptions,
): Promise<Contender> {
  const hub = await startHubProcess(home);
  const access = await pillionJson(home, 'agent', 'add', 'bench');
  const pairing = await pillionJson(home, 'pair');
  const browser = await startBrowser({ ...options, url: pairing.url, extensionDirs: [pairing.extensionDir] });
  const { call: send, ...session } = recording(
    transport === 'HTTP' ? await connectAgent(access) : await connectOverStdio(home, { PILLION_TOKEN: access.token }),
  );
  await until('pairing', async () => (await send('browser_devices')).text.includes(' live'));
  await browser.evaluate('/pair', `location.replace('${url}')`);
  const tab = await until('the tab', async () => handleIn((await send('browser_tabs')).text));
  const call = (name: string, input = {}) => send(name, { tab, ...input });
  const act = (action: Action) => {
    const { tool, ...input } = stepOf(action);
    return call(tool, input);
  };
  return {
    ...session,
    name: `Pillion ${transport}`,
    browser,
    act,
    actAll: (actions) =>
      actions.length === 1 ? act(actions[0]!) : call('browser_batch', { steps: actions.map(stepOf) }),
    actAndLook: (actions, [first]) =>
      call('browser_batch', { steps: [...actions.map(stepOf), { tool: 'browser_find', text: first!.text }] }),
    goAndSee: (goTo) => act({ goTo }),
    listTabs: () => send('browser_tabs'),
    wholePage: () => call('browser_snapshot', { full: true }),
    screenshot: () => call('browser_take_screenshot'),
    clickAndSee: (click) => act({ click }),
    looks: ([first]) => [() => call('browser_find', { text: first!.text }), () => call('browser_snapshot')],
    refIn: (seen, { role, name }) =>
      new RegExp(
        role === 'link'
          ? `(?:link "|\\[)${escaped(name)}[^\\n]*?\\b(e\\d+)`
          : `${role} "${escaped(name)}[^\\n]*?" (e\\d+)`,
      ).exec(seen)?.[1],
    async close() {
      await session.agent.close();
      await hub.close();
    },
  };
}
