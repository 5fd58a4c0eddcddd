import { z } from 'zod';
import { effect } from '../commands/results.ts';
import { approval } from '../consent/approval.ts';
import { category, gate } from '../consent/categories.ts';
import { actionFacts } from '../consent/facts.ts';
import { failureData } from '../failure.ts';
import { LIMITS } from '../limits.ts';

const id = z.string().max(100);
const sites = z.array(z.string());

export const tabState = z.strictObject({
  id: z.number(),
  windowId: z.number(),
  index: z.number(),
  url: z.string().max(4000),
  title: z.string().max(1000),
  active: z.boolean(),
  pinned: z.boolean(),
  /** Discarded or frozen. */
  asleep: z.boolean(),
  group: z.string().max(300).optional(),
  openerId: z.number().optional(),
  lastAccessedAt: z.number().optional(),
});
export type TabState = z.infer<typeof tabState>;

/** The hub's decision, as conditions that the device verifies just before it acts. */
export const permit = z.strictObject({
  /** By the hub's clock. */
  expiresAt: z.number(),
  /** The browser run that `tabId` belongs to. */
  session: id,
  /** The top-level origin that the hub decided on. Absent when the command names no tab. */
  origin: z.string().optional(),
  /** The agent's scope, which frames must pass too. Absent means every site that is not denied. */
  readSites: sites.optional(),
  changeSites: sites.optional(),
  /** The device may act on facts that this revision of the classifier finds harmless, given `flow`. */
  classifier: z.string(),
  flow: z.array(category),
  /** Digests of facts, or of gates that the device raised, that a person or a grant has allowed. */
  cleared: z.array(z.string()),
  /** Digests of the facts that a person was shown. The action is void without them, even if it now looks harmless. */
  approved: z.array(z.string()).optional(),
});
export type Permit = z.infer<typeof permit>;

export const commandFrame = z.strictObject({
  type: z.literal('command'),
  id,
  /** Rises each time the hub decides again. The device runs each attempt at most once. */
  attempt: z.number(),
  /** The hub has sent this attempt before and only wants its result, so an unknown one must not start. */
  recall: z.boolean().optional(),
  name: z.string(),
  input: z.unknown(),
  tabId: z.number().optional(),
  /** For the tab group and the outline. Empty when the person sent the command. */
  agent: z.string(),
  files: z.array(z.strictObject({ name: z.string(), mimeType: z.string(), size: z.number() })).optional(),
  permit,
});
export type CommandFrame = z.infer<typeof commandFrame>;

/** Something that a device will not do on its present permit. */
export const question = z.strictObject({
  /** What `permit.cleared` must hold for it to go ahead. */
  digest: z.string().max(100),
  /** The site that it would happen on. */
  url: z.string().max(4000),
  facts: actionFacts.optional(),
  /** For risks that are no gesture on a page, such as an app tool. */
  gate: gate.optional(),
  /** The page's own words for it, where there are no `facts`. */
  label: z.string().max(2000).optional(),
});
export type Question = z.infer<typeof question>;

export const deviceResult = z.discriminatedUnion('status', [
  z.strictObject({ status: z.literal('done'), output: z.unknown(), acted: z.array(actionFacts).max(400) }),
  /** `landed` says that some input had reached the page first. */
  z.strictObject({ status: z.literal('failed'), failure: failureData, landed: z.boolean().optional() }),
  /** Nothing has happened, and the hub decides again. With no questions, the tab had moved to another origin. */
  z.strictObject({
    status: z.literal('undecided'),
    questions: z.array(question).max(400),
    /** A data URL of the viewport with the target outlined. */
    picture: z.string().max(2_000_000).optional(),
  }),
  /** The attempt never started here, and now never will. */
  z.strictObject({ status: z.literal('not_started') }),
]);
export type DeviceResult = z.infer<typeof deviceResult>;

/** What the hub wants a device to know. It is sent whole, after the handshake and on each change. */
export const hubRules = z.strictObject({
  name: z.string(),
  denied: sites,
  addresses: z.array(z.string()),
  addressesSignature: z.string(),
  stopped: z.boolean(),
  noBanner: z.boolean(),
  mayApprove: z.boolean(),
  /** The build stamp of the extension that the hub serves. */
  build: z.string(),
});
export type HubRules = z.infer<typeof hubRules>;

export const hubFrame = z.discriminatedUnion('type', [
  commandFrame,
  z.strictObject({ type: z.literal('ack'), id, attempt: z.number() }),
  z.strictObject({ type: z.literal('cancel'), id }),
  z.strictObject({ type: z.literal('rules'), rules: hubRules }),
  z.strictObject({ type: z.literal('approvals'), approvals: z.array(approval) }),
  z.strictObject({ type: z.literal('pong'), sentAt: z.number(), now: z.number() }),
  z.strictObject({ type: z.literal('partial'), id, data: z.unknown() }),
  z.strictObject({ type: z.literal('answer'), id, output: z.unknown().optional(), failure: failureData.optional() }),
  z.strictObject({ type: z.literal('bad_frame'), message: z.string() }),
]);
export type HubFrame = z.infer<typeof hubFrame>;

export const progress = z.strictObject({
  progress: z.number(),
  total: z.number().optional(),
  message: z.string().max(500).optional(),
});
export type Progress = z.infer<typeof progress>;

export const tabsFrame = z.strictObject({
  type: z.literal('tabs'),
  /** `tabs` is every tab, so any other is gone. */
  complete: z.boolean(),
  tabs: z.array(tabState).max(LIMITS.tabsPerDevice),
  removed: z.array(z.number()).max(LIMITS.tabsPerDevice),
  /** Pairs of old and new ids: discarding can change a tab's id. */
  replaced: z.array(z.tuple([z.number(), z.number()])).max(LIMITS.tabsPerDevice),
  /** The window that the person used last. */
  focusedWindowId: z.number().optional(),
});
export type TabsFrame = z.infer<typeof tabsFrame>;

export const deviceFrame = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('result'), id, attempt: z.number(), result: deviceResult }),
  z.strictObject({ type: z.literal('progress'), id, progress }),
  /** Effects that came after the command's result. */
  z.strictObject({ type: z.literal('effects'), id, effects: z.array(effect).max(100) }),
  tabsFrame,
  z.strictObject({ type: z.literal('paused'), paused: z.boolean() }),
  z.strictObject({ type: z.literal('ping'), sentAt: z.number() }),
  z.strictObject({ type: z.literal('request'), id, name: z.string().max(100), input: z.unknown() }),
  z.strictObject({ type: z.literal('abort'), id }),
]);
export type DeviceFrame = z.infer<typeof deviceFrame>;
