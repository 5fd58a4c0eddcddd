import { getDomain } from 'tldts';
import { hostOf } from '../../../shared/consent/sites.ts';
import type { AuditEvent, AuditFacet, AuditFilter } from '../../../shared/console/audit.ts';
import type { Store } from '../store/store.ts';

// Filters are indexed as made-up words beside the row's own, so that one index answers any mix of them quickly.

const FACETS = ['kind', 'agent', 'device', 'site', 'tool', 'ticket'] as const;
type Facet = (typeof FACETS)[number];
const INDEXED_PREFIX = 3;
const MAX_COMPLETIONS = 64;
const MAX_CHOICES = 100;
const FINE = new Set(['ok', 'allowed', 'asked', 'approved', 'granted']);
/** A private-use character: part of a word to SQLite, and never in a search. */
const MARK = '\uE000';
const PROBLEM = `${MARK}problem`;
const UNSPACED_SCRIPTS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

export function isProblem({ outcome }: AuditEvent): boolean {
  return outcome !== undefined && !FINE.has(outcome);
}

function siteIn(text: string): string {
  const host = hostOf(text.includes('://') ? text : `http://${text.trim()}`);
  return host.replace(/^www\.(?=.+\.)/, '') || text;
}

/** A row is also found by the sites above its own: `docs.python.org` by `python.org`. */
function sitesCovering(site: string): string[] {
  const isTop = (getDomain(site) ?? site) === site || !site.includes('.');
  return isTop ? [site] : [site, ...sitesCovering(site.slice(site.indexOf('.') + 1))];
}

function valuesOf(event: AuditEvent, facet: Facet): string[] {
  const value = event[facet];
  if (!value) return [];
  return facet === 'site' ? sitesCovering(siteIn(value)) : [value];
}

const facetWord = (facet: Facet, value: string): string =>
  `${MARK}${FACETS.indexOf(facet)}${Buffer.from(value).toString('hex')}`;

function wordsIn(text: string): string[] {
  const folded = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return folded.replace(UNSPACED_SCRIPTS, ' $& ').match(/[\p{L}\p{N}]+/gu) ?? [];
}

function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(textIn).join(' ') : '';
}

export function indexedWords(event: AuditEvent): string[] {
  const facets = FACETS.flatMap((facet) => valuesOf(event, facet).map((value) => facetWord(facet, value)));
  return [...wordsIn(textIn(event)), ...facets, isProblem(event) ? PROBLEM : ''];
}

function exactWords(filter: AuditFilter): string[] {
  const facets = FACETS.flatMap((facet) => {
    const value = filter[facet];
    return value ? [facetWord(facet, facet === 'site' ? siteIn(value) : value)] : [];
  });
  return [...facets, ...(filter.problems ? [PROBLEM] : [])];
}

/** What `matchQuery` finds, for rows that are not indexed yet. */
export function matches(event: AuditEvent, filter: AuditFilter): boolean {
  const words = indexedWords(event);
  const starts = (prefix: string): boolean => words.some((word) => word.startsWith(prefix));
  return exactWords(filter).every((word) => words.includes(word)) && wordsIn(filter.search ?? '').every(starts);
}

/** One seek in the index for each word, however many rows hold it. */
function completionsOf(store: Store, prefix: string, most: number): string[] {
  const words: string[] = [];
  for (let from = prefix; words.length < most;) {
    const word = store.get<{ term: string }>('SELECT term FROM audit_words WHERE term >= ? LIMIT 1', from)?.term;
    if (!word?.startsWith(prefix)) break;
    words.push(word);
    from = `${word}\u0001`;
  }
  return words;
}

/** The values of a filter that start with `start`, from the index and from the rows that it lacks so far. */
export function facetValues(store: Store, unindexed: AuditEvent[], facet: AuditFacet, start: string): string[] {
  // Half a name, such as "10.", must not be read as an address.
  const prefix =
    facet !== 'site' ? start : start.includes('/') ? siteIn(start) : start.toLowerCase().replace(/^www\./, '');
  const indexed = completionsOf(store, facetWord(facet, prefix), MAX_CHOICES).map((word) =>
    Buffer.from(word.slice(facetWord(facet, '').length), 'hex').toString(),
  );
  const latest = unindexed.flatMap((event) => valuesOf(event, facet)).filter((value) => value.startsWith(prefix));
  return [...new Set([...indexed, ...latest])].sort().slice(0, MAX_CHOICES);
}

/**
 * For a prefix with no index of its own, FTS5 first reads every matching row, which takes 0.1 s for a word that is in
 * a million. Whole words are read lazily, so the prefix is spelled out where it has few completions.
 */
function startingWith(store: Store, prefix: string): string {
  if (Array.from(prefix).length <= INDEXED_PREFIX) return `"${prefix}"*`;
  const words = completionsOf(store, prefix, MAX_COMPLETIONS);
  if (words.length === MAX_COMPLETIONS) return `"${prefix}"*`;
  return `(${[...new Set([prefix, ...words])].map((each) => `"${each}"`).join(' OR ')})`;
}

/** An FTS5 query in which the person's text is only ever quoted words. Empty when nothing is filtered. */
export function matchQuery(store: Store, filter: AuditFilter): string {
  const exact = exactWords(filter).map((word) => `"${word}"`);
  const searched = [...new Set(wordsIn(filter.search ?? ''))].map((word) => startingWith(store, word));
  return [...exact, ...searched].join(' AND ');
}
