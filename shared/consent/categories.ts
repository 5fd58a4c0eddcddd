import { z } from 'zod';

interface CategoryInfo {
  label: string;
  /** Whether the card offers "always allow". */
  always: boolean;
}

/** The kinds of action that wait for a person. */
export const CATEGORIES = {
  purchase: { label: 'Purchase', always: false },
  send: { label: 'Send or publish', always: true },
  delete: { label: 'Delete', always: true },
  oauth: { label: 'Grant an app access', always: true },
  upload: { label: 'File upload', always: true },
  account: { label: 'Create an account', always: true },
  permission: { label: 'Permission change', always: false },
  script: { label: 'Run a script', always: false },
  cookies: { label: 'Read cookies or storage', always: false },
  unsaved: { label: 'Discard unsaved input', always: true },
  clipboard: { label: 'Paste your clipboard', always: true },
  fetch: { label: 'Fetch with your cookies', always: true },
  app: { label: 'Use an app tool', always: true },
  library: { label: 'Read your library', always: true },
  carry: { label: 'Carry data to a new site', always: true },
  unknown: { label: 'Unknown action', always: true },
} as const satisfies Record<string, CategoryInfo>;

export type Category = keyof typeof CATEGORIES;
export const category = z.enum(Object.keys(CATEGORIES) as Category[]);

export const gate = z.strictObject({
  category,
  /** One plain sentence of ours. It never quotes the page. */
  reason: z.string().max(500),
  /** Narrows a grant to one thing within the category, such as one app tool. */
  subject: z.string().max(300).optional(),
});
export type Gate = z.infer<typeof gate>;
