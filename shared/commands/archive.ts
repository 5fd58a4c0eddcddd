import { z } from 'zod';
import { captureKind, catalogueNote, PAGE_STATUSES } from '../archive/records.ts';
import { LIMITS } from '../limits.ts';
import { defineCommand } from './define.ts';
import { cursor, device, once, tab, url } from './parameters.ts';
import { fileRef, nothing } from './results.ts';

const onHub = { group: 'archive', runs: 'hub', touches: 'nothing', effect: 'read', returns: 'page' } as const;
const internal = { group: 'internal', runs: 'device', effect: 'read', returns: 'status' } as const;

const archive = z.string().min(1).max(200);
const page = z.int().min(1);
const pages = z.array(page).min(1).max(LIMITS.tabsPerDevice);
const interests = z.string().max(2000).optional();
const next = z.string().optional();

const summary = z.strictObject({
  id: z.string(),
  folder: z.string(),
  device: z.string(),
  state: z.string(),
  kinds: z.array(captureKind),
  counts: z.record(z.enum(PAGE_STATUSES), z.number()),
  listed: z.number(),
  captured: z.number(),
  files: z.array(z.string()),
  notes: z.array(z.string()),
});
export type ListedArchive = z.infer<typeof summary>;

const listedPage = z.strictObject({
  id: z.number(),
  tab: z.string(),
  url: z.string(),
  title: z.string(),
  status: z.enum(PAGE_STATUSES),
  reason: z.string().optional(),
  note: z.union([catalogueNote, z.enum(['no_content', 'failed'])]).optional(),
});
export type ListedPage = z.infer<typeof listedPage>;

const tally = z.array(z.tuple([z.string(), z.number()]));
/** Ids of the files that a device has sent, and what it could not take. */
const captured = z.strictObject({ files: z.array(z.string()).max(200), problems: z.array(z.string()) });

export const archiveCommands = {
  archive_create: defineCommand({
    ...onHub,
    description:
      "Save a browser's tabs. depth: 0 the list (default), 1 +text, 2 +HTML, 3 +screenshot, 4 +MHTML, 5 +history and profile. only: just these. wake: true saves sleeping tabs too. close: close the tabs that were saved.",
    input: z.strictObject({
      device,
      depth: z.int().min(0).max(5).optional(),
      tabs: z.array(tab).min(1).max(LIMITS.tabsPerDevice).optional(),
      only: z.array(captureKind).min(1).max(20).optional(),
      wake: z.boolean().optional(),
      cookies: z.boolean().optional(),
      close: z.boolean().optional(),
      ...once,
    }),
    output: z.strictObject({
      archive: summary,
      /** The first few tabs that did not end `ok`. */
      troubled: z.array(listedPage),
      missing: z.array(z.string()),
      closing: tally.optional(),
    }),
    touches: 'device',
    disturbs: true,
    gate: ({ cookies }) =>
      cookies
        ? {
            category: 'cookies',
            reason: 'The archive would hold the cookies that sign you in to every site it may read, unmasked.',
          }
        : undefined,
    say: ({ tabs, close }) =>
      `Archive ${tabs ? `${tabs.length} of the` : 'all'} tabs${close ? ', then close them' : ''}`,
  }),
  archive_search: defineCommand({
    ...onHub,
    description: 'Full-text search of archived pages.',
    input: z.strictObject({ query: z.string().max(2000), cursor }),
    output: z.strictObject({
      hits: z.array(
        z.strictObject({
          id: z.number(),
          archive: z.string(),
          url: z.string(),
          title: z.string(),
          savedAt: z.number(),
          snippet: z.string(),
        }),
      ),
      cursor: next,
    }),
    say: () => 'Search the archives',
  }),
  archive_read: defineCommand({
    ...onHub,
    description: "List archives, or an archive's pages, or read a page as Markdown. file: get that file of it instead.",
    input: z.strictObject({
      archive: archive.optional(),
      page: page.optional(),
      file: z.string().max(100).optional(),
      cursor,
    }),
    output: z.strictObject({
      archives: z.array(summary).optional(),
      pages: z.array(listedPage).optional(),
      url: z.string().optional(),
      title: z.string().optional(),
      text: z.string().optional(),
      names: z.array(z.string()).optional(),
      file: fileRef.optional(),
      cursor: next,
    }),
    say: () => 'Read an archive',
  }),
  archive_catalogue: defineCommand({
    ...onHub,
    description:
      "Count an archive's tabs by site and age, with duplicates. model: have the person's model describe and rate each, by their interests (needs approval).",
    input: z.strictObject({ archive, model: z.boolean().optional(), interests }),
    output: z.strictObject({
      tallies: z.array(z.strictObject({ name: z.string(), tally })),
      duplicates: z.array(z.strictObject({ url: z.string(), pages: z.array(z.number()) })),
      stale: z.array(z.number()),
      notes: z.array(z.string()),
    }),
    disturbs: true,
    say: () => 'Catalogue an archive',
  }),
  archive_reopen: defineCommand({
    ...onHub,
    description: 'Open archived pages as background tabs.',
    input: z.strictObject({ pages, device, ...once }),
    output: z.strictObject({
      opened: z.array(z.strictObject({ page: z.number(), tab: z.string() })),
      failed: z.array(z.strictObject({ page: z.number(), reason: z.string() })),
    }),
    touches: 'device',
    effect: 'write',
    returns: 'status',
    say: (input) => `Reopen ${input.pages.length} archived ${input.pages.length === 1 ? 'tab' : 'tabs'}`,
  }),

  catalogue_reviewed: defineCommand({
    ...onHub,
    description: 'Send what the person has just reviewed in the console to the model.',
    input: z.strictObject({ archive, interests, skipped: z.array(page), fingerprint: z.string() }),
    output: nothing,
    group: 'internal',
    disturbs: true,
    say: () => 'Have the model describe archived tabs',
  }),
  capture_tab: defineCommand({
    ...internal,
    description: 'Save what one tab holds into files.',
    // It wakes the tab itself, as it must put it back to sleep whatever happens.
    input: z.strictObject({ tab, kinds: z.array(captureKind), mayWake: z.boolean() }),
    output: captured,
    touches: 'tab',
    say: () => 'Save the page',
  }),
  capture_profile: defineCommand({
    ...internal,
    description: "Save the browser's lists, and its cookies once the archive has been approved for them.",
    input: z.strictObject({ device, lists: z.boolean(), cookies: z.boolean() }),
    output: captured,
    touches: 'device',
    say: ({ cookies }) => (cookies ? 'Save browser data and cookies' : 'Save browser data'),
  }),
  restore_tab: defineCommand({
    ...internal,
    description: 'Open a saved address in the background.',
    input: z.strictObject({ device, url, pinned: z.boolean(), asleep: z.boolean() }),
    output: nothing.extend({ tabId: z.number().optional(), tab: z.string().optional() }),
    touches: 'device',
    effect: 'write',
    visits: (input) => [input.url],
    say: () => 'Reopen a saved tab',
  }),
};
