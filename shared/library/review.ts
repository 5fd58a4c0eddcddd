import { z } from 'zod';
import type { Proposal } from './proposal.ts';
import { bookmarksIn, foldersIn, pathKey, urlKey, type Library } from './tree.ts';

const page = z.strictObject({ url: z.string(), title: z.string() });
const path = z.array(z.string());

/** A proposal, with all that the person needs to judge it. The panel and the console show the same one. */
export const review = z.strictObject({
  id: z.string(),
  proposer: z.enum(['builtin', 'agent', 'chat']),
  /** The agent's or the model's name. */
  by: z.string(),
  folders: z.array(
    z.strictObject({
      path,
      note: z.string(),
      exists: z.boolean(),
      tabs: z.array(
        page.extend({
          /** Against the proposal before this one. */
          change: z.enum(['new', 'moved']).optional(),
          /** The person put it in another folder, so applying skips it. */
          staysPut: z.boolean(),
        }),
      ),
    }),
  ),
  questions: z.array(page.extend({ question: z.string() })),
  removals: z.array(page.extend({ reason: z.string(), isManual: z.boolean(), change: z.literal('new').optional() })),
  isRevision: z.boolean(),
  /** The library's folders, for filing a question's page. */
  existing: z.array(path),
  /** The person has asked the agent for changes, and awaits its next proposal. */
  isAnswered: z.boolean().optional(),
});
export type Review = z.infer<typeof review>;

export const counts = z.strictObject({
  created: z.number(),
  moved: z.number(),
  removed: z.number(),
  skipped: z.number(),
});
export type Counts = z.infer<typeof counts>;

/** The last apply that changed something. */
export const applied = z.strictObject({ id: z.string(), counts, isUndone: z.boolean() });
export type Applied = z.infer<typeof applied>;

const id = z.string().max(100);
const feedback = z.strictObject({
  request: z.string().max(4000),
  answers: z.array(z.strictObject({ url: z.string(), answer: z.string().max(1000) })),
});
type Feedback = z.infer<typeof feedback>;

/** What the person can do about a proposal. `id` ties each to the one that they saw. */
export const reviewAction = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('apply'),
    id,
    /** What is ticked: addresses to file, the path keys of empty folders, and addresses to remove. */
    filed: z.array(z.string()),
    removed: z.array(z.string()),
  }),
  z.strictObject({ kind: z.literal('answer'), id, feedback }),
  z.strictObject({ kind: z.literal('file'), id, url: z.string(), path }),
  z.strictObject({ kind: z.enum(['dismiss', 'withdraw', 'undo', 'redo', 'forget']), id }),
]);
export type ReviewAction = z.infer<typeof reviewAction>;

/** How an agent's proposal ended. */
export const verdict = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('applied'), counts }),
  z.strictObject({ kind: z.literal('answered'), text: z.string() }),
  z.strictObject({ kind: z.enum(['open', 'dismissed', 'replaced', 'lost']) }),
]);
export type Verdict = z.infer<typeof verdict>;

/** The ticked part of a proposal. */
export interface Plan {
  folders: Proposal['folders'];
  removals: string[];
}

export function reviewOf(
  about: Pick<Review, 'id' | 'proposer' | 'by'>,
  proposal: Proposal,
  library: Library,
  previous: Review | undefined,
): Review {
  const existing = foldersIn(library.tree).map((folder) => folder.path);
  const existingKeys = new Set(existing.map(pathKey));
  const copies = Map.groupBy(bookmarksIn(library.tree), ({ url }) => urlKey(url));
  const isManual = (url: string): boolean => library.placements[urlKey(url)]?.source === 'manual';
  const earlier = new Map(
    previous?.folders.flatMap((folder) => folder.tabs.map(({ url }) => [urlKey(url), pathKey(folder.path)])),
  );
  const earlierRemovals = new Set(previous?.removals.map(({ url }) => url));
  const folders = proposal.folders.map((folder) => {
    const here = pathKey(folder.path);
    const tabs = folder.tabs.map(({ url, title }) => {
      const was = earlier.get(urlKey(url));
      const change = was === undefined ? ('new' as const) : ('moved' as const);
      const staysPut = isManual(url) && !copies.get(urlKey(url))?.some((copy) => pathKey(copy.path) === here);
      return { url, title, change: previous && was !== here ? change : undefined, staysPut };
    });
    return { ...folder, exists: existingKeys.has(here), tabs };
  });
  const removals = proposal.removals.map((removal) => ({
    ...removal,
    // A removal takes every bookmark of the page, and only the person makes a second one.
    isManual: isManual(removal.url) || (copies.get(urlKey(removal.url))?.length ?? 0) > 1,
    change: previous && !earlierRemovals.has(removal.url) ? ('new' as const) : undefined,
  }));
  return { ...about, folders, questions: proposal.questions, removals, isRevision: previous !== undefined, existing };
}

export function planOf({ folders, removals }: Review, ticked: { filed: string[]; removed: string[] }): Plan {
  const filed = new Set(ticked.filed);
  const removed = new Set(ticked.removed);
  return {
    folders: folders.flatMap((folder) => {
      const tabs = folder.tabs.filter(({ url }) => filed.has(url)).map(({ url, title }) => ({ url, title }));
      const isWanted = folder.tabs.length === 0 ? filed.has(pathKey(folder.path)) : tabs.length > 0;
      return isWanted ? [{ path: folder.path, note: folder.note, tabs }] : [];
    }),
    removals: removals.map(({ url }) => url).filter((url) => removed.has(url)),
  };
}

export function describeCounts(done: Counts): string {
  return `${done.created} created, ${done.moved} moved, ${done.removed} removed, ${done.skipped} skipped`;
}

/** For the person, who needs no zeros. */
export function briefCounts(done: Counts): string {
  const parts = (['created', 'moved', 'removed', 'skipped'] as const).filter((verb) => done[verb] > 0);
  return parts.map((verb) => `${done[verb].toLocaleString('en')} ${verb}`).join(', ') || 'no bookmark changed';
}

/** The person's answers as a message. It holds real addresses, which are redacted on the way out. */
export function describeFeedback({ request, answers }: Feedback): string {
  return [...answers.map(({ url, answer }) => `About ${url} : ${answer}`), request].filter(Boolean).join('\n');
}
