import type { AuditEvent, AuditFilter } from '../../../shared/console/audit.ts';

// Filters are indexed as made-up words beside the row's own, so that one index answers any mix of them quickly.

const FACETS = ['kind', 'agent', 'device', 'site', 'tool', 'ticket'] as const;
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
  return (
    text
      .normalize('NFKC')
      .replace(UNSPACED_SCRIPTS, ' $& ')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(textIn).join(' ') : '';
}

export function indexedWords(event: AuditEvent): string {
  return [...wordsIn(textIn(event)), ...facetWords(event), isProblem(event) ? PROBLEM : ''].join(' ');
}

/** An FTS5 query in which the person's text is only ever quoted words. Empty when nothing is filtered. */
export function matchQuery(filter: AuditFilter): string {
  const exact = [...facetWords(filter), ...(filter.problems ? [PROBLEM] : [])].map((word) => `"${word}"`);
  return [...exact, ...new Set(wordsIn(filter.search ?? '').map((word) => `"${word}"*`))].join(' ');
}
