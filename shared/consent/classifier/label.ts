import { fold } from './fold.ts';
import { riskIn, words, type Risk } from './lexicon.ts';

/** What a control's name says by itself. `till` only moves on to a checkout's next page. */
export type Label =
  | { kind: 'commits' | 'leads'; risk: Risk }
  | { kind: 'looks' | 'till' | 'confirms' | 'saves' | 'advances' | 'other' | 'unnamed' };

const PICTURES: [RegExp, Risk][] = [
  [/🗑/u, 'delete'],
  [/[➤📤📨]/u, 'send'],
  [/💳/u, 'purchase'],
];
const PRICE = /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|[円元]|(?:USD|EUR|GBP|CHF)\b)|\b(?:USD|EUR|GBP|CHF)\s?\d/gu;

export function pricesIn(text: string | undefined): number {
  return text?.match(PRICE)?.length ?? 0;
}

export function readLabel(name: string): Label {
  const text = fold(name);
  if (!/\p{L}{2}|[^ -~]|\d/u.test(text)) {
    const risk = PICTURES.find(([picture]) => picture.test(name))?.[1];
    return risk ? { kind: 'commits', risk } : { kind: 'unnamed' };
  }
  const [first = '', ...later] = name.includes('&') ? name.split(/(?<=\S)\s*&/).map(fold) : text.split(words.joiners);
  if (isFaq(name)) return { kind: 'looks' };
  if (later.length === 0) return readClause(text);
  // "View orders" only looks, but "View and pay" does more. What comes last is no mere opening: "Confirm and book".
  const risk = riskIn.commits(text.replace(words.nouns, '_'));
  const clauses = [first, ...later].map((clause) => readClause(clause.trim()));
  const acting = clauses.findLast((clause): clause is Extract<Label, { risk: Risk }> => 'risk' in clause);
  if (risk && clauses.some(({ kind }) => kind !== 'looks')) return { kind: 'commits', risk };
  if (acting) return clauses[0]?.kind === 'confirms' ? { kind: 'commits', risk: acting.risk } : acting;
  return clauses.find(({ kind }) => kind !== 'looks' && kind !== 'other') ?? clauses.at(-1) ?? { kind: 'other' };
}

function readClause(text: string): Label {
  if (words.tills.test(text)) return { kind: 'till' };
  if (words.looks.test(text)) return { kind: 'looks' };
  const verbs = text.replace(words.nouns, '_');
  const opener = words.openers.exec(verbs);
  const bare = opener?.index === 0 ? verbs.slice(opener[0].length).trim() : '';
  const commits = riskIn.commits(verbs) ?? riskIn.commits(bare);
  if (commits) return { kind: 'commits', risk: commits };
  if (words.removes.test(verbs))
    return words.trivial.test(text) ? { kind: 'looks' } : { kind: 'commits', risk: 'delete' };
  if (verbs !== text) return { kind: 'looks' };
  const leads = riskIn.leads(text) ?? riskIn.leads(bare);
  if (leads) return { kind: 'leads', risk: leads };
  return { kind: (['confirms', 'advances', 'saves'] as const).find((kind) => words[kind].test(text)) ?? 'other' };
}

/** For a verb that no list has: what the rest of a command puts at stake, as in "Convert to owner" or "… for good". */
export function stakeOf(name: string): Risk | undefined {
  const text = fold(name);
  if (lengthInWords(name) < 2 || isProse(name)) return undefined;
  if (words.roles.test(text) && words.becomes.test(text)) return 'permission';
  return words.finality.test(text) ? 'delete' : undefined;
}

/** A short question, such as "Really delete?", is a button's second state. */
function isFaq(name: string): boolean {
  return /[?？]$/.test(name.trim()) && lengthInWords(name) > 4;
}

/** Longer than a command: a headline, a row or a card. */
export function isProse(name: string): boolean {
  return lengthInWords(name) > 8;
}

function lengthInWords(name: string): number {
  return name.split(/\s+/).length + (name.match(/[\u3040-\u30ff\u3400-\u9fff]/g)?.length ?? 0) / 2;
}

/** "Get it for $4.99" buys, whatever its verb. An amount alone, a range or a basket's total does not. */
export function namesItsPrice(name: string): boolean {
  const text = fold(name);
  if (pricesIn(name) !== 1 || !/^\s*\p{L}{2}/u.test(name) || isProse(name)) return false;
  return !words.picks.test(text) && !words.basket.test(text);
}
