import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { defineCommand, TOOL_GROUPS, type ToolGroup } from './define.ts';
import { cursor, device, once, tab } from './parameters.ts';
import { plainText } from './results.ts';

export const tier = z.enum(['live', 'intermittent', 'dormant']);
export type Tier = z.infer<typeof tier>;

export const toolGroup = z.enum(Object.keys(TOOL_GROUPS) as ToolGroup[]);

const onHub = { group: 'core', runs: 'hub', effect: 'read', returns: 'status' } as const;
const names = z.array(z.string().min(1).max(300)).max(500).optional();

/** Commands that the hub answers from its own state. */
export const sessionCommands = {
  browser_devices: defineCommand({
    ...onHub,
    description: "List the person's paired browsers and whether each is live.",
    input: z.strictObject({}),
    output: z.strictObject({
      devices: z.array(
        z.strictObject({
          name: z.string(),
          tier,
          browser: z.string(),
          platform: z.string(),
          tabs: z.number(),
          lastSeenAt: z.number(),
          paused: z.boolean(),
          trustedInput: z.boolean(),
        }),
      ),
    }),
    touches: 'nothing',
    say: () => 'List devices',
  }),
  browser_tabs: defineCommand({
    ...onHub,
    description:
      'List open tabs with their handles, and which one the person is viewing. query: words in title or URL.',
    input: z.strictObject({ device, query: z.string().max(500).optional(), cursor }),
    output: z.strictObject({
      tabs: z.array(
        z.strictObject({
          tab: z.string(),
          title: z.string(),
          url: z.string(),
          viewing: z.boolean(),
          asleep: z.boolean(),
          holder: z.string().optional(),
        }),
      ),
      total: z.number(),
      offline: z.array(z.strictObject({ device: z.string(), lastSeenAt: z.number() })),
      cursor: z.string().optional(),
    }),
    touches: 'nothing',
    returns: 'page',
    say: () => 'List tabs',
  }),
  browser_batch: defineCommand({
    ...onHub,
    description:
      'Run several tools on one tab in one call. Each step is {tool, ...parameters}. Name a target that appears later as role "name", such as button "Save". Stops at the first failure or approval.',
    input: z.strictObject({
      tab,
      ...once,
      steps: z
        .array(z.looseObject({ tool: z.string().max(100) }))
        .min(1)
        .max(LIMITS.batchSteps),
    }),
    output: z.strictObject({
      total: z.number(),
      /** Each step that started, with an outcome that has passed its own filter. */
      steps: z.array(z.unknown()),
    }),
    touches: 'tab',
    effect: 'write',
    say: ({ steps }) => `Run ${steps.length} ${steps.length === 1 ? 'step' : 'steps'}`,
  }),
  browser_poll: defineCommand({
    ...onHub,
    description:
      'Wait for the result of a ticket (queued, needs_approval or running), or cancel it. Never repeat the call.',
    input: z.strictObject({ ticket: z.string().max(100), cancel: z.boolean().optional() }),
    /** The ticket's own outcome. */
    output: z.unknown(),
    touches: 'nothing',
    say: ({ cancel }) => (cancel ? 'Cancel a ticket' : 'Check a ticket'),
  }),
  browser_ask_user: defineCommand({
    ...onHub,
    description: 'Hand a tab to the person for a login, a CAPTCHA or a choice, and wait for their answer.',
    input: z.strictObject({
      tab,
      message: z.string().min(1).max(1000),
      choices: z.array(z.string().min(1).max(100)).max(8).optional(),
    }),
    output: plainText,
    // The handler checks the tab itself: the point is to hand over a tab that is on a sign-in page.
    touches: 'nothing',
    say: () => 'Ask for your help',
  }),
  browser_narrow_scope: defineCommand({
    ...onHub,
    description: 'Shrink your own access to these devices, sites or tool groups. Only the person can widen it again.',
    input: z.strictObject({
      devices: names,
      readSites: names,
      changeSites: names,
      groups: z.array(toolGroup).optional(),
      readOnly: z.literal(true).optional(),
    }),
    output: plainText,
    touches: 'nothing',
    say: () => 'Narrow its own scope',
  }),
  site_visits: defineCommand({
    description: 'When the browser first visited a site, for the carry-out gate.',
    input: z.strictObject({ device, site: z.string().max(300) }),
    output: z.strictObject({ firstVisitAt: z.number().optional() }),
    group: 'internal',
    runs: 'device',
    touches: 'device',
    effect: 'read',
    returns: 'status',
    capability: 'history',
    say: () => 'Check whether a site is new to you',
  }),
};
