import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { progress } from '../protocol/frames.ts';
import { APP_LIMITS } from './limits.ts';
import { TOOL_NAME } from './names.ts';

const text = (max: number): z.ZodString => z.string().max(max);
const words = text(APP_LIMITS.description);
const wordList = z.array(words).max(APP_LIMITS.notifications + 1);
const size = z.int().min(0).max(LIMITS.fileBytes);

const tool = z.object({
  name: z.string().regex(TOOL_NAME),
  protocol: z.enum(['ABP', 'WebMCP']),
  description: words,
  /** As JSON. */
  inputSchema: text(APP_LIMITS.schemaCharacters).optional(),
  outputSchema: text(APP_LIMITS.schemaCharacters).optional(),
  available: z.boolean(),
  experimental: z.boolean(),
  deprecated: z.boolean(),
  /** Unmet requirements, alternatives and the like. */
  remarks: words.optional(),
  /** What WebMCP's annotations claim. ABP has none. */
  claims: z.enum(['reads', 'changes', 'consequential']).optional(),
});
export type AppTool = z.infer<typeof tool>;

const app = z.object({ name: text(200), version: text(50), protocolVersion: text(20) });

const part = z.object({
  name: text(300).optional(),
  mimeType: text(200),
  size,
  reference: z.object({ address: text(8000), headers: z.record(text(100), text(8000)) }).optional(),
});
export type Part = z.infer<typeof part>;

const appError = z.object({
  code: text(100),
  message: words,
  retryable: z.boolean(),
  retryAfter: z.number().min(0).optional(),
  details: words.optional(),
});
export type AppError = z.infer<typeof appError>;

export const problem = z.object({ code: text(40), detail: text(2 * APP_LIMITS.description) });

const ending = z.discriminatedUnion('kind', [
  /** With no `text`, the page keeps the result until it is rendered. */
  z.object({
    kind: z.literal('result'),
    text: text(APP_LIMITS.inlineBytes).optional(),
    parts: z.array(part).max(APP_LIMITS.files),
    printed: z.boolean(),
  }),
  z.object({ kind: z.literal('error'), error: appError }),
  z.object({ kind: z.literal('problem'), problem }),
  z.object({ kind: z.literal('cancelled') }),
]);
export type Ending = z.infer<typeof ending>;

const question = z.object({ text: text(APP_LIMITS.schemaCharacters), destructive: z.boolean() });
export type Question = z.infer<typeof question>;

const step = z.object({
  progress: progress.optional(),
  question: question.optional(),
  end: ending.optional(),
  /** Dialogs and other native UI that were kept off the person's screen. */
  intercepted: wordList.optional(),
  notifications: wordList.optional(),
});
export type Step = z.infer<typeof step>;

const presence = z.object({
  title: text(300),
  manifestUrl: text(8000).optional(),
  /** `window.abp` has its three methods. */
  ready: z.boolean(),
  /** `lost` is a session that the app ended, or whose object it replaced. */
  session: z.enum(['none', 'open', 'lost']),
});
export type Presence = z.infer<typeof presence>;

const finding = z.object({ level: z.enum(['error', 'warning']), text: words });
export type Finding = z.infer<typeof finding>;

export const REPLIES = {
  discover: presence,
  connect: app,
  disconnect: z.object({ wasConnected: z.boolean() }),
  list: z.object({
    app: app.optional(),
    tools: z.array(tool).max(APP_LIMITS.tools),
    leftOut: z.int().min(0),
    notifications: wordList,
  }),
  /** There is no `tool` while the page's ABP app is not connected. */
  prepare: presence.extend({ tool: tool.optional(), unchecked: z.boolean().optional() }),
  put: z.null(),
  start: step,
  next: step,
  answer: z.object({ name: z.string().regex(TOOL_NAME), timeout: z.number().min(0), tooLate: z.boolean() }),
  confirm: z.null(),
  cancel: z.object({ asked: z.int().min(0), confirmed: z.int().min(0) }),
  fetch: z.object({ size }),
  read: z.string(),
  render: z.object({ text: text(APP_LIMITS.inlineBytes), overflow: part.optional() }),
  release: z.null(),
  inspect: z.object({
    findings: z.array(finding).max(500),
    /** As `listCapabilities` or `initialize` gave them. */
    names: z.array(text(200)).max(500).optional(),
    scripts: z.array(text(8000)).max(50),
  }),
};
