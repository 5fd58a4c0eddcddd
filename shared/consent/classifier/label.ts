import { fold } from './fold.ts';
import { riskIn, words, type Risk } from './lexicon.ts';

/** What a control's name says by itself. */
export type Label =
  | { kind: 'commits' | 'leads'; risk: Risk }
  | { kind: 'looks' | 'confirms' | 'saves' | 'advances' | 'other' | 'unnamed' };

const PICTURES: [RegExp, Risk][] = [
  [/🗑/u, 'delete'],
  [/[➤📤📨]/u, 'send'],
  [/💳/u, 'purchase'],
];
export const PRICE = /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|[円元]|(?:USD|EUR|GBP|CHF)\b)|\b(?:USD|EUR|GBP|CHF)\s?\d/u;

export function readLabel(name: string): Label {
  const text = fold(name);
  if (!/\p{L}{2}|[^ -~]|\d/u.test(text)) {
    const risk = PICTURES.find(([picture]) => picture.test(name))?.[1];
    return risk ? { kind: 'commits', risk } : { kind: 'unnamed' };
  }
  // "View orders" only looks, but "View and pay" does more.
  const looks = words.looks.test(text) || /[?？]\s*$/.test(name);
  if (looks && !words.joiners.test(text) && !/[&+]/.test(name)) return { kind: 'looks' };
  const verbs = text.replace(words.nouns, '_');
  const commits = riskIn.commits(verbs);
  if (commits) return { kind: 'commits', risk: commits };
  if (words.removes.test(verbs))
    return words.trivial.test(text) ? { kind: 'looks' } : { kind: 'commits', risk: 'delete' };
  const leads = riskIn.leads(text);
  if (leads) return { kind: 'leads', risk: leads };
  if (looks || verbs !== text) return { kind: 'looks' };
  return { kind: (['confirms', 'advances', 'saves'] as const).find((kind) => words[kind].test(text)) ?? 'other' };
}

/** Longer than a command: a headline, a row or a card. Each Chinese or Japanese character counts as half a word. */
export function isProse(name: string): boolean {
  return name.split(/\s+/).length + (name.match(/[\u3040-\u30ff\u3400-\u9fff]/g)?.length ?? 0) / 2 > 8;
}
