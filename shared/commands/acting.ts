import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { defineCommand } from './define.ts';
import { actionOnTab, cursor, once, onTab, tab, target, typedText } from './parameters.ts';
import { actionReport, pageText } from './results.ts';

const onPage = { runs: 'device', touches: 'tab', returns: 'page', capability: 'scripting' } as const;
const changesPage = { ...onPage, group: 'core', effect: 'write', output: actionReport } as const;

export const actingCommands = {
  browser_click: defineCommand({
    ...changesPage,
    description: 'Click a target, or viewport point x,y. Returns what changed.',
    input: z.strictObject({
      ...actionOnTab,
      target: target.optional(),
      x: z.number().optional(),
      y: z.number().optional(),
      doubleClick: z.boolean().optional(),
      button: z.enum(['left', 'right', 'middle']).optional(),
      modifiers: z.array(z.enum(['Alt', 'Control', 'ControlOrMeta', 'Meta', 'Shift'])).optional(),
    }),
    say: () => 'Click',
  }),
  browser_hover: defineCommand({
    ...changesPage,
    description: 'Move the pointer over a target.',
    input: z.strictObject({ ...actionOnTab, target }),
    say: () => 'Hover',
  }),
  browser_type: defineCommand({
    ...changesPage,
    description: "Replace a field's text. submit: then press Enter. slowly: key by key, for autocompletes.",
    input: z.strictObject({
      ...actionOnTab,
      target,
      text: typedText,
      submit: z.boolean().optional(),
      slowly: z.boolean().optional(),
    }),
    types: ({ text }) => [text],
    say: ({ submit }) => (submit ? 'Type and submit' : 'Type'),
  }),
  browser_fill_form: defineCommand({
    ...changesPage,
    description:
      'Fill many fields at once: text, select (option text), date (ISO), range, checkbox or radio (true/false).',
    input: z.strictObject({
      ...actionOnTab,
      fields: z
        .array(z.strictObject({ target, value: z.union([typedText, z.boolean(), z.number()]) }))
        .min(1)
        .max(LIMITS.formFields),
    }),
    types: ({ fields }) => fields.map(({ value }) => String(value)),
    say: ({ fields }) => `Fill ${fields.length} ${fields.length === 1 ? 'field' : 'fields'}`,
  }),
  browser_select_option: defineCommand({
    ...changesPage,
    description: 'Choose options of a select or combobox, by text or value.',
    input: z.strictObject({ ...actionOnTab, target, values: z.array(z.string().max(1000)).max(1000) }),
    say: () => 'Choose an option',
  }),
  browser_press_key: defineCommand({
    ...changesPage,
    description: 'Press a key, such as Enter, ArrowDown or Control+a, on a target or whatever has focus.',
    input: z.strictObject({ ...actionOnTab, key: z.string().min(1).max(60), target: target.optional() }),
    // A single character may be one letter of a password.
    say: ({ key }) => (/^(Shift\+)?.$/u.test(key) ? 'Press a key' : `Press ${key}`),
  }),
  browser_drag: defineCommand({
    ...changesPage,
    description: 'Drag one target onto another.',
    input: z.strictObject({ ...actionOnTab, startTarget: target, endTarget: target }),
    say: () => 'Drag and drop',
  }),
  browser_scroll: defineCommand({
    ...onPage,
    group: 'core',
    effect: 'read',
    disturbs: true,
    description: 'Scroll the page or the list holding target, to load more. With no direction, bring target into view.',
    input: z.strictObject({
      ...actionOnTab,
      target: target.optional(),
      direction: z.enum(['down', 'up', 'left', 'right', 'top', 'bottom']).optional(),
      pixels: z.number().positive().optional(),
    }),
    output: actionReport,
    say: () => 'Scroll',
  }),
  browser_handle_dialog: defineCommand({
    ...changesPage,
    description: 'Answer the alert, confirm or prompt that an action reported.',
    input: z.strictObject({ tab, ...once, accept: z.boolean(), promptText: typedText.optional() }),
    overtakes: true,
    types: ({ promptText }) => (promptText ? [promptText] : []),
    say: ({ accept }) => (accept ? 'Accept a dialog' : 'Dismiss a dialog'),
  }),
  browser_file_upload: defineCommand({
    ...changesPage,
    group: 'files',
    description: "Give files to a file input, upload button or drop zone. paths: absolute, on the hub's machine.",
    input: z.strictObject({ ...actionOnTab, target, paths: z.array(z.string().min(1).max(4096)).min(1).max(100) }),
    uploads: ({ paths }) => paths,
    say: ({ paths }) => `Upload ${paths.length} ${paths.length === 1 ? 'file' : 'files'}`,
  }),
  browser_evaluate: defineCommand({
    ...onPage,
    group: 'scripts',
    effect: 'ask',
    returns: 'unmasked',
    capability: 'debugger',
    description: 'Run a JavaScript function in the page: "() => …", or "(element) => …" with target. Needs approval.',
    input: z.strictObject({ ...onTab, ...once, function: z.string().min(1).max(20_000), target: target.optional() }),
    output: actionReport,
    gate: () => ({
      category: 'script',
      reason: 'A script can do anything that you can on this site, and its output cannot be masked.',
    }),
    shows: (input) => [{ label: 'Script', value: input.function }],
    say: () => 'Run a script',
  }),
  browser_console_messages: defineCommand({
    ...onPage,
    group: 'scripts',
    effect: 'read',
    description: "The page's console messages and errors.",
    input: z.strictObject({ tab, level: z.enum(['error', 'warning', 'info', 'debug']).optional(), cursor }),
    output: pageText,
    say: () => 'Read the console',
  }),
  browser_network_requests: defineCommand({
    ...onPage,
    group: 'scripts',
    effect: 'read',
    description: "The tab's requests. The first call starts the recording.",
    input: z.strictObject({ tab, filter: z.string().max(500).optional(), cursor }),
    output: pageText,
    say: () => 'Read the network log',
  }),
};
