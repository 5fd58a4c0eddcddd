import { MAX_MATCHES, type Matches } from '../proposal.ts';
import { urlKey, type Page } from '../tree.ts';
import { wordsOf } from './terms.ts';

/** Recall without a model: the pages that hold the rarest of a description's words, in any form and order. */
export function recallByWords(description: string, pages: Page[]): Matches {
  const texts = [
    ...new Map(
      pages.map(({ url, title }) => [
        urlKey(url),
        `${title} ${url}`
          .toLowerCase()
          .normalize('NFD')
          .replace(/[\u0300-\u036f]/g, ''),
      ]),
    ),
  ];
  const found = new Map<string, { score: number; words: string[] }>();
  for (const { stem, written } of new Map(wordsOf(description).map((word) => [word.stem, word])).values()) {
    // "city" must find "cities", whose stem it is.
    const start = stem.replace(/(?<=...)y$/, '');
    const holders = texts.filter(([, text]) => text.includes(start));
    for (const [key] of holders) {
      const { score, words } = found.get(key) ?? { score: 0, words: [] };
      found.set(key, { score: score + Math.log(1 + texts.length / holders.length), words: [...words, written] });
    }
  }
  const best = [...found].sort(([, a], [, b]) => b.score - a.score).slice(0, MAX_MATCHES);
  return new Map(best.map(([key, { words }]) => [key, `Mentions ${words.join(', ')}`]));
}
