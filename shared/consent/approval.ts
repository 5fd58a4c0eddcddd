import { z } from 'zod';
import { Failure } from '../failure.ts';
import { category } from './categories.ts';

const remember = z.enum(['hour', 'always']);

/** One card that waits for a person. */
export const approval = z.strictObject({
  id: z.string(),
  /** A gated `action`, an agent's `question` or hand-over, or a `cli` command that widens something. */
  kind: z.enum(['action', 'question', 'cli']),
  agent: z.string(),
  device: z.string().optional(),
  tab: z.string().optional(),
  /** The browser's id for `tab`, so that its device can show it. */
  tabId: z.number().optional(),
  site: z.string().optional(),
  /** Our own words: what would happen, and why it waits. */
  action: z.string(),
  reason: z.string(),
  category: category.optional(),
  /** The page's words. Show them as plain, quoted text. */
  pageWords: z.strictObject({ target: z.string().optional(), around: z.string().optional() }).optional(),
  /** The agent's words, for a question. */
  message: z.string().optional(),
  choices: z.array(z.string()).optional(),
  /** What is about to be sent, with secrets masked. Labels and values come from the page or the agent. */
  values: z.array(z.strictObject({ label: z.string(), value: z.string() })),
  files: z.array(z.string()),
  /** A data URL. */
  picture: z.string().optional(),
  /** The grants on offer. */
  remember: z.array(remember),
  createdAt: z.number(),
  expiresAt: z.number(),
});
export type Approval = z.infer<typeof approval>;

export const decision = z.strictObject({
  id: z.string().max(100),
  approve: z.boolean(),
  /** For the agent: why it was denied, or the answer to its question. */
  message: z.string().max(2000).optional(),
  remember: remember.optional(),
});
export type Decision = z.infer<typeof decision>;

export const APPROVAL_VOID = new Failure(
  'approval_void',
  'The page changed after the person saw it, so nothing was done. Look again, then ask again.',
);
