import { sha256Hex } from '../digest.ts';
import { plainLetters } from './fold.ts';
import de from './languages/de.json' with { type: 'json' };
import en from './languages/en.json' with { type: 'json' };
import es from './languages/es.json' with { type: 'json' };
import fr from './languages/fr.json' with { type: 'json' };
import ja from './languages/ja.json' with { type: 'json' };
import pt from './languages/pt.json' with { type: 'json' };
import zh from './languages/zh.json' with { type: 'json' };
import letters from './letters.json' with { type: 'json' };
import markup from './markup.json' with { type: 'json' };

/** Where words fit several, the first wins. Those that offer no "always allow" lead, so no grant covers them. */
export const RISKS = ['permission', 'purchase', 'oauth', 'delete', 'account', 'send'] as const;
export type Risk = (typeof RISKS)[number];

/** docs/gates.md explains each list, and how a phrase is written. */
type Language = typeof en;
type PlainList = Exclude<keyof Language, 'commits' | 'leads' | 'about'>;

// All apply at once: pages mix languages, and declare the wrong one.
const LANGUAGES: Language[] = [en, de, fr, es, pt, ja, zh];
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/;

export const LEXICON_DIGEST = sha256Hex(JSON.stringify([LANGUAGES, markup, letters])).slice(0, 12);

function sourceOf(phrase: string): string {
  return plainLetters(phrase)
    .toLowerCase()
    .replaceAll('(', '(?:')
    .replaceAll('*', '[a-z]{0,20}')
    .replaceAll(' ~ ', ' (?:[^ ]+ ){0,4}?')
    .replaceAll('~', '.{0,12}?');
}

function compile(phrases: string[], flags = ''): RegExp {
  const spaced = phrases.filter((phrase) => !UNSPACED.test(phrase)).map(sourceOf);
  const unspaced = phrases.filter((phrase) => UNSPACED.test(phrase)).map(sourceOf);
  return new RegExp([`\\b(?=\\w)(?:${spaced.join('|')})\\b`, ...unspaced].join('|'), flags);
}

function list(name: PlainList, flags?: string): RegExp {
  const phrases = LANGUAGES.flatMap((language) => language[name]);
  return compile(phrases, flags);
}

/** Finds the first of `among` that a folded text speaks of. */
type RiskFinder = (text: string, among?: readonly Risk[]) => Risk | undefined;

function finder(tables: Record<Risk, string[]>[]): RiskFinder {
  const patterns = new Map(RISKS.map((risk) => [risk, compile(tables.flatMap((table) => table[risk]))]));
  return (text, among = RISKS) => (text ? among.find((risk) => patterns.get(risk)?.test(text)) : undefined);
}

export const riskIn = {
  commits: finder(LANGUAGES.map(({ commits }) => commits)),
  leads: finder(LANGUAGES.map(({ leads }) => leads)),
  about: finder(LANGUAGES.map(({ about }) => about)),
  markup: finder([markup]),
};

export const words = {
  roles: list('roles'),
  finality: list('finality'),
  openers: list('openers'),
  becomes: list('becomes'),
  access: list('access'),
  allows: list('allows'),
  warns: list('warns'),
  goesOn: list('goesOn'),
  tills: list('tills'),
  picks: list('picks'),
  removes: list('removes'),
  trivial: list('trivial'),
  basket: list('basket'),
  nouns: list('nouns', 'g'),
  looks: list('looks'),
  confirms: list('confirms'),
  saves: list('saves'),
  advances: list('advances'),
  joiners: list('joiners'),
  composer: list('composer'),
  letter: list('letter'),
  search: list('search'),
  cookies: list('cookies'),
  bin: list('bin'),
};
