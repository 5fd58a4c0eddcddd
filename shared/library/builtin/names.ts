import type { Described, Word } from './terms.ts';

const MAX_NAME = 40;
/** A word names a folder only if this share of its pages has it. */
const MIN_SHARE = 0.4;

function commonest<Value>(values: Value[]): [value: Value, times: number] | undefined {
  const [top] = [...Map.groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length);
  return top && [top[0], top[1].length];
}

const capitalised = (name: string): string =>
  /\p{Lu}/u.test(name) ? name : name.replace(/^./u, (first) => first.toUpperCase());

export function stemsOf({ title, address }: Described): Set<string> {
  return new Set([...title, ...address].map(({ stem }) => stem));
}

/** The word as most titles write it, with its neighbours where most of them have the same. */
function phraseAround(stem: string, pages: Described[]): Word[] {
  const titles = pages.map(({ title }) => title).filter((title) => title.some((word) => word.stem === stem));
  const texts = titles.length > 0 ? titles : pages.map(({ address }) => address);
  const phrases = (before: number, after: number): Word[][] =>
    texts.flatMap((words) => {
      const at = words.findIndex((word) => word.stem === stem);
      const phrase = at < before ? [] : words.slice(at - before, at + after + 1);
      return phrase.length === before + after + 1 && phrase.slice(1).every(({ joins }) => joins) ? [phrase] : [];
    });
  for (const [before, after] of [
    [1, 1],
    [0, 2],
    [2, 0],
    [0, 1],
    [1, 0],
    [0, 0],
  ] as const) {
    const found = phrases(before, after);
    const keyOf = (phrase: Word[]): string => phrase.map((word) => word.stem).join(' ');
    const [key, times = 0] = commonest(found.map(keyOf)) ?? [];
    if (before + after > 0 && (times < 2 || times < titles.length * 0.6)) continue;
    const alike = found.filter((phrase) => keyOf(phrase) === key);
    const [written] = commonest(alike.map(spell)) ?? [];
    return alike.find((phrase) => spell(phrase) === written) ?? [];
  }
  return [];
}

const spell = (phrase: Word[]): string => phrase.map(({ written }) => written).join(' ');

function siteName(pages: Described[]): string | undefined {
  const [site, times = 0] = commonest(pages.flatMap((page) => (page.isGeneral ? [] : page.site))) ?? [];
  if (!site || times < pages.length * 0.8) return undefined;
  const [brand] = commonest(pages.flatMap((page) => page.brand ?? [])) ?? [];
  return brand?.replace(/\s+v?\d+(?:\.\d+)+.*/, '') ?? (site === 'file' ? 'Local files' : site);
}

/** Names for a group of pages, best first. `uses` counts each stem over all pages, so that a telling word wins. */
export function namesFor(pages: Described[], uses: Map<string, number>): { names: string[]; note: string } {
  const inTitles = new Set(pages.flatMap(({ title }) => title.map(({ stem }) => stem)));
  const shared = [
    ...Map.groupBy(
      pages.flatMap((page) => [...stemsOf(page)]),
      (stem) => stem,
    ),
  ]
    .map(([stem, { length }]) => {
      const distinctness = Math.sqrt(length / (uses.get(stem) ?? length));
      return { stem, times: length, score: (length / pages.length) * distinctness * (inTitles.has(stem) ? 1 : 0.6) };
    })
    .filter(({ times, score }) => times >= 2 && score >= 0.15)
    .sort((a, b) => b.score - a.score)
    .slice(0, 6);

  const said = new Set<string>();
  const phrases = shared.flatMap(({ stem, times }) => {
    const phrase = said.has(stem) ? [] : phraseAround(stem, pages);
    for (const word of phrase) said.add(word.stem);
    return phrase.length > 0 ? [{ text: spell(phrase), share: times / pages.length }] : [];
  });
  const [first, second] = phrases;
  const site = siteName(pages);
  const one = first && capitalised(first.text);
  const two = second && `${one} & ${capitalised(second.text)}`;
  const choices = (first?.share ?? 0) >= MIN_SHARE ? [one, one && site && `${one} (${site})`, two] : [two, site, one];
  // A chapter's own title says best what its sections share.
  const heading = pages.find(({ heading: own }) => own)?.heading;
  const topics = phrases.slice(0, 3).map(({ text }) => text);
  return {
    names: [heading, ...choices].flatMap((name) => name?.slice(0, MAX_NAME).toWellFormed().trim() || []),
    note: [topics.length > 0 && `About ${topics.join(', ')}`, site && `from ${site}`]
      .filter(Boolean)
      .join(', ')
      .replace(/^f/, 'F')
      .slice(0, 120),
  };
}
