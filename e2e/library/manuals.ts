import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Parser } from 'htmlparser2';

export interface Manual {
  /** The Debian package. */
  name: string;
  folder: string;
  /** Where the same pages are published. */
  address: string;
  /** How far below the manual's front page its chapters are. */
  depth: number;
}

export interface ManualPage {
  url: string;
  title: string;
  chapter: string;
}

const doc = (path: string) => join('/usr/share/doc', path);

/** The proposer's weights were chosen on these. */
export const TUNING: Manual[] = [
  { name: 'python3.11-doc', folder: doc('python3.11/html'), address: 'https://docs.python.org/3/', depth: 2 },
  {
    name: 'postgresql-doc-15',
    folder: doc('postgresql-doc-15/html'),
    address: 'https://www.postgresql.org/docs/15/',
    depth: 2,
  },
  {
    name: 'debian-handbook',
    folder: doc('debian-handbook/html/en-US'),
    address: 'https://debian-handbook.info/browse/stable/',
    depth: 1,
  },
  { name: 'octave-doc', folder: doc('octave/octave.html'), address: 'https://docs.octave.org/v7.3.0/', depth: 1 },
  { name: 'gimp-help-en', folder: '/usr/share/gimp/2.0/help/en', address: 'https://docs.gimp.org/2.10/en/', depth: 2 },
  {
    name: 'maxima-doc',
    folder: doc('maxima-doc/html'),
    address: 'https://maxima.sourceforge.io/docs/manual/',
    depth: 1,
  },
];

/** These are only ever scored. */
export const HELD_OUT: Manual[] = [
  {
    name: 'installation-guide-amd64',
    folder: doc('installation-guide-amd64/en'),
    address: 'https://www.debian.org/releases/bookworm/amd64/',
    depth: 1,
  },
  { name: 'libfftw3-doc', folder: doc('libfftw3-dev/html'), address: 'https://www.fftw.org/fftw3_doc/', depth: 1 },
  {
    name: 'libgtk-3-doc',
    folder: doc('libgtk-3-doc/gtk3'),
    address: 'https://developer.gnome.org/gtk3/stable/',
    depth: 2,
  },
  {
    name: 'python-sqlalchemy-doc',
    folder: doc('python-sqlalchemy-doc/html'),
    address: 'https://docs.sqlalchemy.org/en/14/',
    depth: 2,
  },
];

function readPage(html: string) {
  let title = '';
  let up: string | undefined;
  let isTitle = false;
  new Parser({
    onopentag(name, { rel, accesskey, href }) {
      isTitle = name === 'title' && !title;
      if (rel === 'up' || accesskey?.toLowerCase() === 'u') up ??= href?.replace(/#.*/, '');
    },
    ontext: (text) => void (title += isTitle ? text : ''),
    onclosetag: () => void (isTitle = false),
  }).end(html);
  return { title: title.replace(/\s+/g, ' ').trim(), up };
}

/** A manual's pages, each with its chapter as the manual's own "up" links tell it. */
export function pagesOf({ name, folder, address, depth }: Manual): ManualPage[] {
  if (!existsSync(folder)) throw new Error(`Install the Debian package ${name}.`);
  const files = globSync('**/*.html', { cwd: folder }).sort();
  const pages = new Map(files.map((file) => [file, readPage(readFileSync(join(folder, file), 'utf8'))]));
  const isFront = (file: string) => /^(?:index|contents|maxima_toc|maxima)\.html$/.test(file);
  const lineOf = (file: string, below: string[] = []): string[] => {
    if (isFront(file) || below.includes(file)) return below;
    const up = pages.get(file)?.up;
    return up ? lineOf(join(dirname(file), up), [file, ...below]) : [file, ...below];
  };
  return [...pages].flatMap(([file, { title }]) => {
    const chapter = lineOf(file)[depth - 1];
    return chapter && title ? [{ url: address + file, title, chapter: `${name}/${chapter}` }] : [];
  });
}

export function seeded(seed: number) {
  let state = seed * 2654435761;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const shuffled = <Item>(items: Item[]) =>
    items
      .map((item) => ({ item, place: next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  return { next, shuffled };
}

/** Some chapters of each manual, four to twelve pages of each, shuffled. */
export function tabSet(manuals: ManualPage[][], chaptersEach: number, seed: number): ManualPage[] {
  const { next, shuffled } = seeded(seed);
  const chosen = manuals.flatMap((pages) => {
    const chapters = [...Map.groupBy(pages, ({ chapter }) => chapter).values()].filter(({ length }) => length >= 4);
    return shuffled(chapters)
      .slice(0, chaptersEach)
      .flatMap((chapter) => shuffled(chapter).slice(0, 4 + Math.floor(next() * 9)));
  });
  return shuffled(chosen);
}

/** Over pairs of pages: how many that were put together belong together, and the reverse. Unsorted pages pair with none. */
export function pairScores(pages: ManualPage[], folderOf: (page: ManualPage) => string | undefined) {
  const pairs = (keyOf: (page: ManualPage) => string | undefined) =>
    [...Map.groupBy(pages, keyOf)].reduce((sum, [key, { length }]) => sum + (key ? (length * (length - 1)) / 2 : 0), 0);
  const right = pairs((page) => folderOf(page) && `${folderOf(page)} ${page.chapter}`);
  const precision = right / (pairs(folderOf) || 1);
  const recall = right / pairs(({ chapter }) => chapter);
  const sorted = pages.filter(folderOf).length / pages.length;
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall || 1), sorted };
}
