import { z } from 'zod';
import { fileRef } from '../commands/results.ts';

/** What every app tool comes to, wherever the app runs. */
export const appReport = z.strictObject({
  /** The page's words: a result, a question or a list of tools. */
  text: z.string(),
  notes: z.array(z.string()),
  files: z.array(fileRef).optional(),
  /** The ticket of a call that waits for `app_answer`. */
  question: z.string().optional(),
  notifications: z.array(z.string()).optional(),
  intercepted: z.array(z.string()).optional(),
  /** Set by a listing. */
  app: z
    .strictObject({ name: z.string(), version: z.string(), protocols: z.array(z.string()), tools: z.array(z.string()) })
    .optional(),
  /** Set by a check. */
  errors: z.number().optional(),
});
export type AppReport = z.infer<typeof appReport>;
