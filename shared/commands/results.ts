import { z } from 'zod';

/** Short sentences of ours about the result, such as that the tab is hidden. */
const notes = z.array(z.string()).optional();
const page = { url: z.string(), title: z.string(), notes };

/** Something the browser saw happen because of an action. */
export const effect = z.strictObject({
  kind: z.enum(['navigation', 'request', 'download', 'new_tab']),
  url: z.string(),
  method: z.string().optional(),
  /** A download's file name. */
  name: z.string().optional(),
  /** The browser's id for a new tab. The hub replaces it with `tab`, its handle. */
  tabId: z.number().optional(),
  tab: z.string().optional(),
});
export type Effect = z.infer<typeof effect>;

/** A file in the hub's data folder. */
export const fileRef = z.strictObject({
  id: z.string(),
  name: z.string(),
  path: z.string(),
  mimeType: z.string(),
  size: z.number(),
});
export type FileRef = z.infer<typeof fileRef>;

export const pageText = z.strictObject({ ...page, text: z.string(), cursor: z.string().optional() });
export type PageText = z.infer<typeof pageText>;

export const actionReport = z.strictObject({
  ...page,
  /** What changed, in snapshot form and within budget. After a navigation, the new page's first view. */
  text: z.string(),
  cursor: z.string().optional(),
  effects: z.array(effect).optional(),
  /** A native dialog that is open now. */
  dialog: z.strictObject({ type: z.string(), message: z.string() }).optional(),
  synthetic: z.boolean().optional(),
  stillBusy: z.boolean().optional(),
});
export type ActionReport = z.infer<typeof actionReport>;

export const picture = z.strictObject({
  ...page,
  mimeType: z.enum(['image/png', 'image/jpeg', 'image/webp']),
  /** Base64, at most 2,000 pixels on a side: larger images break some clients' conversations. */
  data: z.string(),
  /** The full-size image, when `data` had to be scaled down. */
  file: fileRef.optional(),
});
export type Picture = z.infer<typeof picture>;

export const nothing = z.strictObject({});
export const plainText = z.strictObject({ text: z.string() });
