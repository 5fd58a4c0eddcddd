import { offsetOf } from '../../../../shared/archive/paging.ts';
import { pageKey } from '../../../../shared/archive/overview.ts';
import type { SavedPage, SearchHit } from '../../../../shared/archive/records.ts';
import { indexable, snippetOf, wordsOf } from '../../../../shared/archive/words.ts';
import { textOf } from './folders.ts';
import type { ArchiveIndex } from './index-db.ts';
import { sightOf, type Viewer } from './viewer.ts';

/** Ranking reads every position of every word, so a word that is everywhere ranks only its newest pages. */
const RANKED = 1000;
const TITLE_WEIGHT = 8;
/** They say nothing about a page, and are the slowest to match. */
const FILLERS = new Set(
  'a about an and are as at be by for from i in is it of on or that the this to was what with'.split(' '),
);

/** From the strictest reading of the words to the loosest. A later one is tried only while nothing is found. */
function readingsOf(words: string[]): string[] {
  const telling = words.filter((word) => !FILLERS.has(word.toLowerCase()));
  const terms = [...new Set(telling.length > 0 ? telling : words)].map((word) => `"${indexable(word)}"`);
  const isWorthCompleting = (words.at(-1)?.length ?? 0) >= 3;
  return [terms.join(' '), ...(isWorthCompleting ? [`${terms.join(' ')}*`] : [])];
}

interface Match {
  id: number;
  archive: string;
  origins: string;
  score: number;
}

/** Ids of the pages that hold all the words, best first. */
function ranked(index: ArchiveIndex, words: string[], isVisible: (match: Match) => boolean): number[] {
  const matching = (query: string, score: string): Match[] => {
    const sql = `SELECT id, archive, origins, ${score} AS score FROM words CROSS JOIN pages ON id = words.rowid
                 WHERE words MATCH ? ORDER BY words.rowid DESC`;
    return Iterator.from(index.store.db.prepare<[string], Match>(sql).iterate(query))
      .filter(isVisible)
      .take(RANKED)
      .toArray();
  };
  for (const reading of readingsOf(words)) {
    const matches = matching(reading, `bm25(words, ${TITLE_WEIGHT}, 1)`);
    if (matches.length === 0) continue;
    const isPhrase = words.length > 1 && matches.length > 1;
    const phrased = new Set(isPhrase ? matching(`"${indexable(words.join(' '))}"`, '0').map(({ id }) => id) : []);
    const best = matches.sort((a, b) => a.score - b.score).map(({ id }) => id);
    const found = new Set(best);
    return [...new Set([...best.filter((id) => phrased.has(id)), ...phrased.difference(found), ...best])];
  }
  return [];
}

/** A copy that is only an address is the shortest, and so ranks first. One that has content takes its place. */
function withContent(index: ArchiveIndex, pages: SavedPage[], among: number[]): SavedPage[] {
  const hasContent = ({ files }: SavedPage): boolean => files.length > 0;
  if (pages.every(hasContent)) return pages;
  const copies = index.pagesNumbered(among.toSorted((a, b) => a - b)).filter(hasContent);
  const newest = new Map(copies.map((copy) => [pageKey(copy.url), copy]));
  return pages.map((page) => (hasContent(page) ? page : (newest.get(pageKey(page.url)) ?? page)));
}

/** Any text is a query. A page that was saved several times appears once. */
export function search(
  index: ArchiveIndex,
  viewer: Viewer,
  { query, cursor, limit }: { query: string; cursor?: string; limit: number },
): { hits: SearchHit[]; cursor?: string } {
  const words = wordsOf(query);
  const start = offsetOf(cursor);
  if (words.length === 0) return { hits: [] };
  const open = index.openTo(viewer);
  const sees = sightOf(viewer);
  const seen = new Set<string>();
  const ids = ranked(index, words, ({ archive, origins }) => open.has(archive) && sees(origins));
  const pages = ids
    .values()
    .map((id) => index.page(id))
    .filter(({ url }) => !seen.has(pageKey(url)) && seen.add(pageKey(url)))
    .drop(start)
    .take(limit + 1)
    .toArray();
  const hits = withContent(index, pages.slice(0, limit), ids).map((page) => {
    const { id, archive, url, title } = page;
    const savedAt = open.get(archive)?.createdAt ?? 0;
    return { id, archive, url, title, savedAt, snippet: snippetOf(textOf(index, page, 'text.txt', 'whole.md'), words) };
  });
  return { hits, cursor: pages.length > limit ? String(start + limit) : undefined };
}
