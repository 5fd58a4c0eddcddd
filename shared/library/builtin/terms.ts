import { percentDecoded } from '../../privacy/urls.ts';
import { domainOf, type Page } from '../tree.ts';

/** Grammar, and words that tell what kind of page it is rather than what it is about. */
const COMMON = new Set(
  `a about after all an and any are as at be before best between but by can do does for from get got has have how i if
  in into is it its me more my new no not of on or other our out over so than that the their this to top up us use using
  vs was we what when where which who why will with without you your
  au aux das de del dem den der des die du ein eine el en es est et fur im la las le les los mit para por pour que un
  una und une von zu
  amp app article asp aspx blog chapter com comment doc documentation dp guide htm html http https index intro
  introduction issue item latest main manual net official org overview page php post pull question reference result review search sect
  section stable status tutorial untitled video view watch welcome wiki www`.split(/\s+/),
);
/** Sites about everything. That two pages share one says next to nothing. */
const GENERAL_SITE =
  /(?:^|\.)(?:google|bing|duckduckgo|youtube|vimeo|reddit|wikipedia|github|gitlab|stackoverflow|medium|substack|quora|amazon|ebay|etsy|x|twitter|bsky|facebook|instagram|linkedin|pinterest|tiktok|ycombinator|nytimes|theguardian|bbc|cnn|arxiv|notion|chatgpt|claude)\.(?:com?\.)?[a-z]+$/;
const SEPARATOR = /\s+[-|·•–—»:]{1,2}\s+/;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const WORD = /\p{L}[\p{L}\p{M}\d]*(?:\+\+|#)?/gu;
const SEARCH_TERMS = /[?&](?:q|k|query|search_query|search)=([^&#]*)/;
const MAX_TEXT = 200;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

export interface Word {
  /** What different forms of it share. */
  stem: string;
  written: string;
  /** It follows the word before with only a space between. */
  joins: boolean;
}

/** A page's words, without what its site adds to every title. */
export interface Described {
  site: string;
  isGeneral: boolean;
  /** The site's own name for itself. */
  brand?: string;
  title: Word[];
  address: Word[];
  /** The folders of the address, outermost first, each with all before it. */
  places: string[];
  /** The chapter number that the title starts with. */
  chapter?: string;
  /** The rest of the title, on the chapter's own first page. */
  heading?: string;
}

function stemOf(word: string): string {
  const lower = word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '');
  if (lower.length <= 3) return lower;
  const singular = lower.replace(/ies$/, 'y').replace(/(?<![isu])s$/, '');
  return COMMON.has(singular) ? singular : singular.replace(/(?<=.{4})(?:ation|ing|ion|ate|ed|e)$/, '');
}

export function wordsOf(text: string): Word[] {
  const clipped = text.slice(0, MAX_TEXT);
  const spaced = UNSPACED.test(clipped)
    ? Array.from(segmenter.segment(clipped), (each) => each.segment).join('/')
    : clipped;
  const words: Word[] = [];
  let end = -1;
  for (const { 0: written, index } of spaced.matchAll(WORD)) {
    const stem = stemOf(written);
    const isCode = /\d.*\p{L}.*\d/u.test(written) || written.length > 24;
    if (written.length < 2 || isCode || COMMON.has(stem) || COMMON.has(written.toLowerCase())) continue;
    words.push({ stem, written, joins: end >= 0 && spaced.slice(end, index) === ' ' });
    end = index + written.length;
  }
  return words;
}

/** The last piece of a title is the site's name if it resembles the host, or ends most of the site's titles. */
function brandsOf(site: string, titles: string[][]): Set<string> {
  const endings = Map.groupBy(
    titles.flatMap((pieces) => (pieces.length > 1 ? pieces.slice(-1) : [])),
    (ending) => ending,
  );
  const host = site.replace(/\W/g, '');
  const isBrand = ([ending, { length }]: [string, string[]]): boolean =>
    (length >= 3 && length >= titles.length * 0.7) || host.includes(wordsOf(ending)[0]?.stem ?? ' ');
  return new Set([...endings].filter(isBrand).map(([ending]) => ending));
}

export function describePages(pages: Page[]): Described[] {
  const split = pages.map(({ url, title }) => ({
    url,
    site: domainOf(url),
    // A page with no title is given its address as one.
    pieces: url.includes(title) && /[./]/.test(title) ? [] : title.split(SEPARATOR),
  }));
  const brands = new Map(
    Array.from(
      Map.groupBy(split, ({ site }) => site),
      ([site, own]) => [
        site,
        brandsOf(
          site,
          own.map(({ pieces }) => pieces),
        ),
      ],
    ),
  );
  return split.map(({ url, site, pieces }) => {
    const brand = pieces.length > 1 && brands.get(site)?.has(pieces.at(-1) ?? '') ? pieces.at(-1) : undefined;
    const isGeneral = GENERAL_SITE.test(site);
    const isTelling = ({ stem }: Word): boolean => !isGeneral || !site.includes(stem);
    const title = (brand ? pieces.slice(0, -1) : pieces).join(' | ');
    const segments = (/^\w+:\/\/[^/]*\/([^?#]*)/.exec(url)?.[1] ?? '').split('/').filter(Boolean);
    // No model is shown a local file's folders, so they must not come to name a library's.
    const named = site === 'file' ? segments.slice(-1) : segments;
    const searched = SEARCH_TERMS.exec(url)?.[1] ?? '';
    const chapter = /^(?:\p{Lu}\p{L}+\s)?(\d{1,2}|[A-Z])(?:\.\d+)*\.\s|^(\d{1,2})(?:\.\d+)+\s/u.exec(title);
    return {
      site,
      isGeneral,
      brand,
      title: wordsOf(title).filter(isTelling),
      address: wordsOf(percentDecoded([...named, searched].join('/'))),
      places: segments
        .slice(0, 5)
        .flatMap((segment, depth) =>
          wordsOf(segment).length > 0 ? [site, ...segments.slice(0, depth + 1)].join('/') : [],
        ),
      chapter: chapter?.[1] ?? chapter?.[2],
      heading: chapter && !/\.\d/.test(chapter[0]) ? title.slice(chapter[0].length) : undefined,
    };
  });
}
