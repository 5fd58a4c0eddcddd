import { z } from 'zod';
import { defineCommand } from './define.ts';
import { device, once, onTab, tab, url } from './parameters.ts';
import { actionReport, nothing } from './results.ts';

const changesTabs = { group: 'core', runs: 'device', effect: 'write', capability: 'tabs' } as const;

const view = z.boolean().optional().describe('false: no snapshot');

export const HISTORY_MOVES = ['back', 'forward', 'reload'];

export const tabCommands = {
  browser_tab_open: defineCommand({
    ...changesTabs,
    description: 'Open a URL in a new background tab. Returns its handle and first snapshot.',
    input: z.strictObject({ url, device, view, ...once }),
    output: actionReport.extend({ tabId: z.number().optional(), tab: z.string().optional() }),
    touches: 'device',
    returns: 'page',
    visits: (input) => [input.url],
    say: () => 'Open a tab',
  }),
  browser_tab_close: defineCommand({
    ...changesTabs,
    description: 'Close a tab.',
    input: z.strictObject({ tab, ...once }),
    output: nothing,
    touches: 'tab',
    returns: 'status',
    overtakes: true,
    say: () => 'Close the tab',
  }),
  browser_tab_activate: defineCommand({
    ...changesTabs,
    description: 'Show a tab to the person. No other tool needs it.',
    input: z.strictObject({ tab, ...once }),
    output: nothing,
    touches: 'tab',
    returns: 'status',
    say: () => 'Bring the tab to the front',
  }),
  browser_navigate: defineCommand({
    ...changesTabs,
    description: 'Go to a URL, or "back", "forward" or "reload". Returns the new page\'s snapshot.',
    input: z.strictObject({ ...onTab, ...once, url, view }),
    output: actionReport,
    touches: 'tab',
    returns: 'page',
    visits: (input) => (HISTORY_MOVES.includes(input.url) ? [] : [input.url]),
    say: (input) => (HISTORY_MOVES.includes(input.url) ? `Navigate: ${input.url}` : 'Go to an address'),
  }),
};
