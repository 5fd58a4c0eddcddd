import { z } from 'zod';

/** What an archive can take, with the depth that adds it. */
const CAPTURE_DEPTHS = { text: 1, html: 2, screenshot: 3, mhtml: 4, history: 5, profile: 5 } as const;
export type CaptureKind = keyof typeof CAPTURE_DEPTHS;
export const captureKind = z.enum(Object.keys(CAPTURE_DEPTHS) as CaptureKind[]);

export function kindsAt(depth: number): CaptureKind[] {
  return captureKind.options.filter((kind) => CAPTURE_DEPTHS[kind] <= depth);
}

export const PAGE_STATUSES = ['ok', 'partial', 'failed', 'skipped', 'not_found', 'pending'] as const;
export type PageStatus = (typeof PAGE_STATUSES)[number];

/** What a model says of one tab. */
export const catalogueNote = z.object({
  what: z.string().min(1).max(1000),
  who: z.string().max(500),
  why_kept: z.string().max(1000),
  topics: z.array(z.string().max(100)).max(20),
  value: z.enum(['high', 'medium', 'low']),
});
export type CatalogueNote = z.infer<typeof catalogueNote>;

export interface SavedPage {
  id: number;
  archive: string;
  /** The handle that its tab had. */
  tab: string;
  /** The real address, for reopening. Whatever leaves for a model is redacted. */
  url: string;
  title: string;
  /** Of the page, and of every frame that was saved with it. */
  origins: string[];
  /** From 1, in the order of the browser's windows. */
  window: number;
  group?: string;
  pinned: boolean;
  asleep: boolean;
  lastAccessedAt?: number;
  status: PageStatus;
  reason?: string;
  /** Names in the page's folder. */
  files: string[];
  /** Whether its tab was closed afterwards, or why it was left open. */
  closing?: 'closed' | 'unsaved_input' | 'moved' | 'refused';
  note?: CatalogueNote | 'no_content' | 'failed';
  /** A digest of the model and instructions that made `note`. */
  describedWith?: string;
}

export interface Archive {
  /** Also the name of its folder. */
  id: string;
  folder: string;
  ownerId: string;
  owner: string;
  shared: boolean;
  ticket: string;
  deviceId: string;
  device: string;
  createdAt: number;
  kinds: CaptureKind[];
  state: 'running' | 'done' | 'stopped';
  /** Handles that were asked for and named no tab. */
  missing: string[];
  /** Names in its folder, apart from the pages' own. */
  files: string[];
  notes: string[];
  /** Of what the person last allowed to go to the model. */
  approvedSending?: string;
}

export interface ArchiveSummary extends Archive {
  counts: Record<PageStatus, number>;
  listed: number;
  /** Tabs of which more than the address was saved. */
  captured: number;
}

export interface SearchHit extends Pick<SavedPage, 'id' | 'archive' | 'url' | 'title'> {
  savedAt: number;
  snippet: string;
}

/** `capture.json`: what a device read from one tab. It travels as a file, so that no other command waits for it. */
export const capture = z.strictObject({
  url: z.string(),
  title: z.string(),
  /** Of the page and of every frame that is part of it. */
  origins: z.array(z.string()),
  text: z.string().optional(),
  markdown: z.string().optional(),
  state: z
    .strictObject({
      scroll: z.strictObject({ x: z.number(), y: z.number() }),
      fields: z.array(z.strictObject({ name: z.string(), value: z.string() })),
    })
    .optional(),
  history: z.array(z.strictObject({ url: z.string(), title: z.string(), current: z.boolean() })).optional(),
});
export type Capture = z.infer<typeof capture>;
