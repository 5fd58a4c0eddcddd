/** Scripts that are written without spaces are indexed by the character. Korean joins particles to its nouns. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}ー]/gu;
const ACCENTED = /[\u00c0-\u024f\u1e00-\u1eff]/g;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const MAX_WORDS = 32;
const SNIPPET = { before: 70, length: 240 };

export function indexable(text: string): string {
  return text.normalize('NFKC').replace(UNSPACED, ' $& ');
}

/** The distinct words of any text that a person may search for. None holds a quote, or anything else that FTS5 reads. */
export function wordsOf(query: string): string[] {
  return (query.normalize('NFKC').match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word)).slice(0, MAX_WORDS);
}

/** Every character keeps its place. */
function withoutAccents(text: string): string {
  return text.replace(ACCENTED, (letter) => letter.normalize('NFD').charAt(0));
}

/** Where the words occur in a text, as start and end, whatever their case and accents. */
export function* occurrences(text: string, words: string[]): Generator<[number, number]> {
  if (words.length === 0) return;
  const longestFirst = words.map(withoutAccents).sort((a, b) => b.length - a.length);
  const pattern = longestFirst.map((word) => (/^\w/.test(word) ? `\\b${word}` : word)).join('|');
  for (const match of withoutAccents(text).matchAll(new RegExp(pattern, 'gi')))
    yield [match.index, match.index + match[0].length];
}

/** The passage that holds the words as a phrase, or else the longest of them. */
export function snippetOf(text: string, words: string[]): string {
  const patterns = [words.join('[^a-z0-9]{0,8}'), ...words.toSorted((a, b) => b.length - a.length)];
  const found = patterns.values().flatMap((pattern) => occurrences(text, [pattern]).take(1));
  const [at = 0] = found.next().value ?? [];
  const start = Math.max(0, at - SNIPPET.before);
  const end = start + SNIPPET.length;
  const passage = text.slice(start, end).replace(/\s+/g, ' ').toWellFormed();
  const opened = start > 0 ? `…${passage.replace(/^\S{0,20} /, '')}` : passage;
  return (end < text.length ? `${opened.replace(/ \S{0,20}$/, '')}…` : opened).trim();
}
