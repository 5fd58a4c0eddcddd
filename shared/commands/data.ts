import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { defineCommand } from './define.ts';
import { cursor, device, once, onTab, tab, target, url } from './parameters.ts';
import { fileRef, pageText } from './results.ts';

export const dataKind = z.enum(['history', 'bookmarks', 'closed', 'top_sites', 'reading_list', 'downloads']);
export type DataKind = z.infer<typeof dataKind>;

const dataItem = z.strictObject({
  url: z.string(),
  title: z.string(),
  /** When it was last visited, added, closed or started. */
  at: z.number().optional(),
  /** Such as a bookmark's folder, or a download's state. */
  detail: z.string().optional(),
});
export type DataItem = z.infer<typeof dataItem>;

const MB = 1024 * 1024;
const maxMb = z
  .number()
  .positive()
  .max(LIMITS.fileBytes / MB)
  .optional();
const fetched = z.strictObject({
  url: z.string(),
  status: z.number(),
  /** The response's own header, with its charset. */
  contentType: z.string(),
  file: fileRef,
  notes: z.array(z.string()),
});
export type Fetched = z.infer<typeof fetched>;

const fetches = {
  description: "A GET with the person's cookies, into a file.",
  group: 'internal',
  runs: 'device',
  effect: 'read',
  returns: 'status',
  output: fetched,
  visits: (input: { url: string }) => [input.url],
  shows: (input: { url: string }) => [{ label: 'Address', value: input.url }],
  say: () => 'Fetch an address with your cookies',
} as const;

export const dataCommands = {
  browser_data: defineCommand({
    description:
      "List or search a browser's history, bookmarks, recently closed tabs and so on. query: words in title or URL. days: only the last N.",
    input: z.strictObject({
      kind: dataKind,
      query: z.string().max(500).optional(),
      days: z.number().positive().optional(),
      device,
      cursor,
    }),
    output: z.strictObject({ items: z.array(dataItem), cursor: z.string().optional() }),
    group: 'data',
    runs: 'device',
    touches: 'device',
    effect: 'read',
    returns: 'page',
    say: ({ kind }) => `Look through browser data: ${kind.replace('_', ' ')}`,
  }),
  browser_storage: defineCommand({
    description: "Read a tab's cookies, or its local or session storage. Needs approval.",
    input: z.strictObject({
      ...onTab,
      kind: z.enum(['cookies', 'local', 'session']),
      name: z.string().max(1000).optional(),
      cursor,
    }),
    output: pageText,
    group: 'data',
    runs: 'device',
    touches: 'tab',
    effect: 'ask',
    returns: 'unmasked',
    capability: 'scripting',
    gate: () => ({
      category: 'cookies',
      reason: 'Cookies and storage can hold what signs you in, and they cannot be masked.',
    }),
    shows: ({ name }) => (name === undefined ? [] : [{ label: 'Only', value: name }]),
    say: ({ kind }) => `Read this site's ${kind === 'cookies' ? kind : `${kind} storage`}`,
  }),
  browser_fetch: defineCommand({
    description:
      "GET a URL with the person's cookies into a file. Returns the text of PDFs, pages and text files. tab: send from that page, with its Referer. maxMb: default 25.",
    input: z.strictObject({ url, tab: tab.optional(), device, maxMb, cursor }),
    output: z.strictObject({
      url: z.string(),
      status: z.number().optional(),
      files: z.array(fileRef),
      text: z.string(),
      notes: z.array(z.string()),
      cursor: z.string().optional(),
    }),
    group: 'files',
    runs: 'hub',
    touches: 'device',
    effect: 'read',
    returns: 'page',
    say: () => 'Fetch an address',
  }),
  fetch_from_extension: defineCommand({ ...fetches, input: z.strictObject({ url, device, maxMb }), touches: 'device' }),
  fetch_from_tab: defineCommand({
    ...fetches,
    input: z.strictObject({ url, tab, maxMb }),
    touches: 'tab',
    capability: 'scripting',
  }),
  browser_download: defineCommand({
    description:
      "Download url to the device's own disk and wait for it. With no url, wait for the download that your last action caused.",
    input: z.strictObject({ url: url.optional(), device, ...once }),
    output: z.strictObject({
      url: z.string(),
      device: z.string(),
      path: z.string(),
      mimeType: z.string(),
      size: z.number(),
      complete: z.boolean(),
    }),
    group: 'files',
    runs: 'device',
    touches: 'device',
    effect: 'write',
    returns: 'status',
    capability: 'downloads',
    visits: (input) => (input.url === undefined ? [] : [input.url]),
    say: (input) => (input.url === undefined ? 'Wait for a download' : 'Download a file'),
  }),
  browser_long_screenshot: defineCommand({
    description: 'Save screenshots page by page through a scrolling element, such as a canvas document viewer.',
    input: z.strictObject({
      ...onTab,
      target: target.optional(),
      pages: z.int().min(1).max(LIMITS.longScreenshotPages).optional(),
    }),
    output: z.strictObject({
      url: z.string(),
      title: z.string(),
      files: z.array(fileRef),
      stopped: z.enum(['end', 'limit', 'stuck']),
    }),
    group: 'files',
    runs: 'device',
    touches: 'tab',
    effect: 'read',
    disturbs: true,
    returns: 'page',
    capability: 'scripting',
    say: () => 'Take screenshots through the page',
  }),
  browser_vision_read: defineCommand({
    description: "Have the person's configured model read a screenshot, if you cannot see images.",
    input: z.strictObject({
      ...onTab,
      question: z.string().min(1).max(2000).optional(),
      target: target.optional(),
      fullPage: z.boolean().optional(),
    }),
    output: pageText,
    group: 'data',
    runs: 'hub',
    touches: 'tab',
    effect: 'read',
    returns: 'page',
    say: () => 'Have the model read a screenshot',
  }),
};
