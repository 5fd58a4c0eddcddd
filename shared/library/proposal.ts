import { z } from 'zod';
import { pathKey, urlKey, type Page } from './tree.ts';

const MAX_NOTE = 120;
const MAX_NAME = 100;
const MAX_SENTENCE = 300;
const MAX_DEPTH = 8;

/** A proposal as a model writes it, with addresses as they were sent. */
export const submitted = z.strictObject({
  folders: z.array(
    z.strictObject({
      path: z.array(z.string()),
      tabs: z.array(z.strictObject({ url: z.string(), title: z.string() })),
      note: z.string(),
    }),
  ),
  questions: z.array(z.strictObject({ url: z.string(), question: z.string() })),
  removals: z.array(z.strictObject({ url: z.string(), reason: z.string() })),
});

/** A proposal with real addresses and titles. A folder with no tabs is meant to be empty. */
export interface Proposal {
  folders: { path: string[]; note: string; tabs: Page[] }[];
  questions: (Page & { question: string })[];
  removals: (Page & { reason: string })[];
}

/** Finds what the names in a reply stood for. */
export interface Origins {
  page(alias: string): (Page & { isBookmark: boolean }) | undefined;
  path(sent: string[]): string[];
}

const list = z.array(z.unknown()).catch([]);
const sentence = (max: number): z.ZodType<string> =>
  z.string().transform((text) => text.replace(/\s+/g, ' ').trim().slice(0, max).toWellFormed());
const lists = z.object({ folders: list, questions: list, removals: list });
const entry = z.object({ url: z.string().trim() });
const folderEntry = z.object({
  path: z.array(sentence(MAX_NAME).refine(Boolean)).min(1).max(MAX_DEPTH),
  tabs: z.array(z.unknown()),
  note: sentence(MAX_NOTE).catch(''),
});
const questionEntry = entry.extend({ question: sentence(MAX_SENTENCE).refine(Boolean) });
const removalEntry = entry.extend({ reason: sentence(MAX_SENTENCE) });
const matchEntry = entry.extend({ why: sentence(MAX_SENTENCE) });

/** Keeps the good entries of what a model wrote. A page counts once, and filing it outweighs removing it. */
export function readProposal(input: unknown, origins: Origins): { proposal: Proposal; dropped: number } {
  const given = lists.safeParse(input).data;
  const used = new Set<string>();
  let dropped = 0;
  function take<Entry extends { url: string }>(
    schema: z.ZodType<Entry>,
    entries: unknown[] = [],
    onlyBookmarks = false,
  ): (Entry & Page)[] {
    const kept = entries.flatMap((each) => {
      const parsed = schema.safeParse(each).data;
      const page = parsed && origins.page(parsed.url);
      if (!page || used.has(urlKey(page.url)) || (onlyBookmarks && !page.isBookmark)) return [];
      used.add(urlKey(page.url));
      return [{ ...parsed, url: page.url, title: page.title }];
    });
    dropped += entries.length - kept.length;
    return kept;
  }

  const folders = new Map<string, Proposal['folders'][number]>();
  for (const each of given?.folders ?? []) {
    const parsed = folderEntry.safeParse(each).data;
    if (!parsed) dropped++;
    const tabs = take(entry, parsed?.tabs);
    if (!parsed || (tabs.length === 0 && parsed.tabs.length > 0)) continue;
    const path = origins.path(parsed.path);
    const earlier = folders.get(pathKey(path));
    if (earlier) earlier.tabs.push(...tabs);
    else folders.set(pathKey(path), { path, note: parsed.note, tabs });
  }
  const removals = take(removalEntry, given?.removals, true);
  // A model may file a page and ask about it too.
  used.clear();
  const questions = take(questionEntry, given?.questions);
  return { proposal: { folders: [...folders.values()], questions, removals }, dropped };
}

export function isEmpty({ folders, questions, removals }: Proposal): boolean {
  return folders.length + questions.length + removals.length === 0;
}

export const MAX_MATCHES = 10;

/** The reasons for recalled pages, by URL key. */
export type Matches = Map<string, string>;

export function readMatches(input: unknown, origins: Origins): Matches {
  const found = (z.object({ matches: list }).safeParse(input).data?.matches ?? []).flatMap((each) => {
    const match = matchEntry.safeParse(each).data;
    const page = match && origins.page(match.url);
    return page ? [[urlKey(page.url), match.why] as const] : [];
  });
  return new Map([...new Map(found)].slice(0, MAX_MATCHES));
}
