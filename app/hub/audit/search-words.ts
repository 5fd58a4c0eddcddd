import type { AuditEvent, AuditFilter } from '../../../shared/console/audit.ts';
import type { Store } from '../store/store.ts';

// Filters are indexed as made-up words beside the row's own, so that one index answers any mix of them quickly.

const FACETS = ['kind', 'agent', 'device', 'site', 'tool', 'ticket'] as const;
const INDEXED_PREFIX = 3;
const MAX_COMPLETIONS = 64;
const FINE = new Set(['ok', 'allowed', 'asked', 'approved', 'granted']);
/** A private-use character: part of a word to SQLite, and never in a search. */
const MARK = '\uE000';
const PROBLEM = `${MARK}problem`;
const UNSPACED_SCRIPTS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

export function isProblem({ outcome }: AuditEvent): boolean {
  return outcome !== undefined && !FINE.has(outcome);
}

function facetWords(source: AuditEvent | AuditFilter): string[] {
  return FACETS.flatMap((facet, index) => {
    const value = source[facet];
    return value ? [`${MARK}${index}${Buffer.from(value).toString('hex')}`] : [];
  });
}

function wordsIn(text: string): string[] {
  const folded = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return folded.replace(UNSPACED_SCRIPTS, ' $& ').match(/[\p{L}\p{N}]+/gu) ?? [];
}

function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(textIn).join(' ') : '';
}

export function indexedWords(event: AuditEvent): string[] {
  return [...wordsIn(textIn(event)), ...facetWords(event), isProblem(event) ? PROBLEM : ''];
}

function exactWords(filter: AuditFilter): string[] {
  return [...facetWords(filter), ...(filter.problems ? [PROBLEM] : [])];
}

/** What `matchQuery` finds, for rows that are not indexed yet. */
export function matches(event: AuditEvent, filter: AuditFilter): boolean {
  const words = indexedWords(event);
  const starts = (prefix: string): boolean => words.some((word) => word.startsWith(prefix));
  return exactWords(filter).every((word) => words.includes(word)) && wordsIn(filter.search ?? '').every(starts);
}

/**
 * For a prefix with no index of its own, FTS5 first reads every matching row, which takes 0.1 s for a word that is in
 * a million. Whole words are read lazily, so the prefix is spelled out where it has few completions.
 */
function startingWith(store: Store, prefix: string): string {
  const words: string[] = [];
  for (let from = prefix; Array.from(prefix).length > INDEXED_PREFIX && words.length < MAX_COMPLETIONS;) {
    const word = store.get<{ term: string }>('SELECT term FROM audit_words WHERE term >= ? LIMIT 1', from)?.term;
    if (!word?.startsWith(prefix))
      return `(${[...new Set([prefix, ...words])].map((each) => `"${each}"`).join(' OR ')})`;
    words.push(word);
    from = `${word}\u0001`;
  }
  return `"${prefix}"*`;
}

/** An FTS5 query in which the person's text is only ever quoted words. Empty when nothing is filtered. */
export function matchQuery(store: Store, filter: AuditFilter): string {
  const exact = exactWords(filter).map((word) => `"${word}"`);
  const searched = [...new Set(wordsIn(filter.search ?? ''))].map((word) => startingWith(store, word));
  return [...exact, ...searched].join(' AND ');
}
