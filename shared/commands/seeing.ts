import { z } from 'zod';
import { defineCommand } from './define.ts';
import { cursor, onTab, tab, target } from './parameters.ts';
import { pageText, picture } from './results.ts';

const readsPage = { runs: 'device', touches: 'tab', effect: 'read', returns: 'page', capability: 'scripting' } as const;

export const seeingCommands = {
  browser_snapshot: defineCommand({
    ...readsPage,
    group: 'core',
    description:
      'See a page as text and controls with refs, from where the person is looking, with an outline of the rest. target: one subtree. cursor: continue ("top" starts at the top). full: no budget.',
    input: z.strictObject({ ...onTab, target: target.optional(), cursor, full: z.boolean().optional() }),
    output: pageText,
    say: () => 'Look at the page',
  }),
  browser_read: defineCommand({
    ...readsPage,
    group: 'core',
    description: 'Read a page, or one part, as Markdown. Best for articles and documents.',
    input: z.strictObject({ ...onTab, target: target.optional(), cursor }),
    output: pageText,
    say: () => 'Read the page',
  }),
  browser_find: defineCommand({
    ...readsPage,
    group: 'core',
    description: 'Find text or controls anywhere on a page, with refs. Cheaper than a snapshot.',
    input: z.strictObject({ ...onTab, text: z.string().min(1).max(1000), cursor }),
    output: pageText,
    say: () => 'Search the page',
  }),
  browser_selection: defineCommand({
    ...readsPage,
    group: 'core',
    description: 'Read the text that the person has selected in a tab.',
    input: z.strictObject({ tab }),
    output: pageText,
    say: () => 'Read your selection',
  }),
  browser_wait_for: defineCommand({
    ...readsPage,
    group: 'core',
    description: 'Wait for text or a target to appear, or text to go. Actions already wait for their own work.',
    input: z.strictObject({
      ...onTab,
      text: z.string().min(1).max(1000).optional(),
      textGone: z.string().min(1).max(1000).optional(),
      target: target.optional(),
      timeout: z.number().positive().max(35).optional().describe('seconds'),
    }),
    output: pageText,
    say: () => 'Wait for the page',
  }),
  browser_take_screenshot: defineCommand({
    ...readsPage,
    group: 'core',
    description: 'Picture of the viewport, a target or the full page. labels: draw refs on it.',
    input: z.strictObject({
      ...onTab,
      target: target.optional(),
      fullPage: z.boolean().optional(),
      labels: z.boolean().optional(),
    }),
    output: picture,
    say: () => 'Take a screenshot',
  }),
};
