import { z } from 'zod';
import type { ArchiveSummary, SavedPage, SearchHit } from '../archive/records.ts';
import { archiveCommands } from '../commands/archive.ts';
import { operation } from '../operation.ts';
import type { KeptBackReason } from '../privacy/library-exclusion.ts';

/** A saved page with all that showing it takes. */
export interface PageView {
  page: SavedPage;
  folder: string;
  text: string;
  isMarkdown: boolean;
  isCut: boolean;
  /** Data URLs, by the address that `text` gives. */
  images: Record<string, string>;
  screenshot?: string;
}

/** What a catalogue would send to the model, one request for each item. */
export interface Sending {
  host: string;
  model: string;
  instructions: string;
  items: { page: SavedPage; sentTitle: string; sentUrl: string; text: string }[];
  keptBack: { page: SavedPage; reason: KeptBackReason }[];
  /** Pages of which nothing was captured. */
  empty: number[];
  fingerprint: string;
}

const id = z.string().max(200);
const reviewed = archiveCommands.catalogue_reviewed.input;

export const archiveOperations = {
  /** Newest first. */
  archives_list: operation<ArchiveSummary[]>()(z.strictObject({})),
  archive_open: operation<{ archive: ArchiveSummary; pages: SavedPage[] }>()(z.strictObject({ id })),
  archive_view: operation<PageView>()(z.strictObject({ page: z.int() })),
  archive_find: operation<SearchHit[]>()(z.strictObject({ query: z.string().max(2000) })),
  /** These three are jobs, which the queue shows. Each answers when it has ended or been cancelled. */
  archive_start: operation()(archiveCommands.archive_create.input),
  archive_reopen: operation()(archiveCommands.archive_reopen.input),
  archive_describe: operation()(reviewed),
  archive_preview: operation<Sending>()(reviewed.omit({ fingerprint: true })),
  /** Lets every agent read it, within each one's scope. */
  archive_share: operation()(z.strictObject({ id, shared: z.boolean() })),
  archive_delete: operation()(z.strictObject({ id })),
};
