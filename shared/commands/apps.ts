import { z } from 'zod';
import { filesIn } from '../apps/file-inputs.ts';
import { APP_TIMES } from '../apps/limits.ts';
import { isHostedHandle, TOOL_NAME } from '../apps/names.ts';
import { appReport } from '../apps/report.ts';
import { rowsOf, textsIn } from '../apps/shown.ts';
import { defineCommand, type Command } from './define.ts';
import { device, once, onTab, tab } from './parameters.ts';
import { effect, fileRef } from './results.ts';

const name = z
  .string()
  .max(128)
  .refine((given) => TOOL_NAME.test(given), "Give a tool's name as app_tools lists it");
const ticket = z.string().trim().max(100);

/** An app's calls run side by side, and a slow one does not hold up its tab. */
const inApp = {
  group: 'apps',
  runs: 'device',
  touches: 'tab',
  capability: 'scripting',
  returns: 'page',
  overtakes: true,
  output: appReport.extend({ url: z.string(), effects: z.array(effect).optional() }),
} as const;

const hostedAs =
  (twin: string) =>
  (input: { tab: string }): string | undefined =>
    isHostedHandle(input.tab) ? twin : undefined;

const inTabs = {
  app_tools: defineCommand({
    ...inApp,
    description:
      'List a page\'s own tools (ABP or WebMCP) with schemas. Calling them beats clicking. name: one in full. check: ABP conformance. tab "hosted" lists apps in extensions.',
    input: z.strictObject({ ...onTab, name: name.optional(), check: z.boolean().optional() }),
    effect: 'read',
    variant: (input) => hostedAs('hosted_tools')(input) ?? (input.check ? 'app_check' : undefined),
    say: ({ check }) => (check ? 'Check the app against ABP' : "List the app's tools"),
  }),
  app_call: defineCommand({
    ...inApp,
    description: 'Call a page\'s own tool. In input, {"$file": path or file id} passes a file.',
    input: z.strictObject({
      ...onTab,
      ...once,
      name,
      input: z.record(z.string(), z.unknown()).optional(),
      timeout: z
        .number()
        .positive()
        .max(APP_TIMES.longestCall / 1000)
        .optional()
        .describe('seconds, default 60'),
    }),
    effect: 'write',
    variant: hostedAs('hosted_call'),
    types: ({ input }) => textsIn(input),
    uploads: ({ input }) => filesIn(input),
    shows: ({ input }) => rowsOf(input),
    say: (input) => `Call the app tool ${input.name}`,
  }),
  app_answer: defineCommand({
    ...inApp,
    description: "Answer an app's question, and get the call's result. No value declines.",
    input: z.strictObject({ tab, ticket, value: z.unknown().optional() }),
    effect: 'write',
    variant: hostedAs('hosted_answer'),
    types: ({ value }) => textsIn(value),
    uploads: ({ value }) => filesIn(value),
    shows: ({ value }) => rowsOf(value),
    say: () => "Answer the app's question",
  }),
  app_cancel: defineCommand({
    ...inApp,
    description: 'Cancel an app call, or all in the tab.',
    input: z.strictObject({ tab, ticket: ticket.optional() }),
    effect: 'write',
    variant: hostedAs('hosted_cancel'),
    say: () => 'Cancel an app call',
  }),
  app_disconnect: defineCommand({
    ...inApp,
    description: "End the session with a tab's app.",
    input: z.strictObject({ tab }),
    effect: 'write',
    variant: hostedAs('hosted_disconnect'),
    say: () => 'Disconnect from the app',
  }),
};

/** The same command for an app in the browser that the hub starts, where there is neither a device nor a tab. */
function hosted<Input extends z.ZodObject, Output extends z.ZodType>(
  command: Command<Input, Output>,
): Command<Input, typeof appReport> & { runs: 'hub' } {
  return {
    ...command,
    group: 'internal',
    runs: 'hub',
    touches: 'nothing',
    capability: undefined,
    variant: undefined,
    output: appReport,
  };
}

const printing = { runs: 'device', effect: 'read', returns: 'status', capability: 'debugger' } as const;
const pdfInput = z.strictObject({ ...onTab, tab: tab.optional(), html: z.string().min(1).optional(), device });

export const appCommands = {
  ...inTabs,
  /** The check ends the app's session, which may be another agent's. */
  app_check: defineCommand({ ...inTabs.app_tools, group: 'internal', variant: undefined, disturbs: true }),
  hosted_tools: hosted(inTabs.app_tools),
  hosted_call: hosted(inTabs.app_call),
  hosted_answer: hosted(inTabs.app_answer),
  hosted_cancel: hosted(inTabs.app_cancel),
  hosted_disconnect: hosted(inTabs.app_disconnect),
  browser_pdf: defineCommand({
    ...printing,
    group: 'files',
    description: 'Print a tab, or self-contained html, to an A4 PDF file.',
    input: pdfInput.refine(
      (input) => (input.tab === undefined) !== (input.html === undefined),
      'Give either tab or html',
    ),
    output: z.strictObject({ url: z.string(), file: fileRef }),
    touches: 'tab',
    variant: ({ html }) => (html === undefined ? undefined : 'html_pdf'),
    say: () => 'Print the page to a PDF',
  }),
  html_pdf: defineCommand({
    ...printing,
    group: 'internal',
    description: 'Prints HTML in a blank tab of its own, with no scripts and no network.',
    input: pdfInput,
    output: z.strictObject({ file: fileRef }),
    touches: 'device',
    say: () => 'Print HTML to a PDF',
  }),
};
