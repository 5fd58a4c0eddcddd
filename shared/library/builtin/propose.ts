import type { Proposal } from '../proposal.ts';
import type { OpenPage } from '../tabs.ts';
import { foldersIn, pathKey, type Library, type Page } from '../tree.ts';
import { clustersOf } from './clusters.ts';
import { namesFor, stemsOf } from './names.ts';
import { describePages, wordsOf, type Described } from './terms.ts';
import { comparer, dropBoilerplate, featuresOf, usesOf, normalised, sumOf, weighted, type Vector } from './vectors.ts';

/** Clustering takes memory by the square. Tabs past this many wait for the next round. */
const MAX_SORTED_AT_ONCE = 3000;
/** How alike, on average, the pages of a folder are, and those of a subfolder. */
const ALIKE = 0.16;
const ALIKE_WITHIN = 0.2;
/** Two pages are weak evidence of a subject, so a pair must be much more alike. */
const ALIKE_PAIR = 0.3;
/** How like an existing folder a group must be, and a page on its own. */
const FITS = 0.3;
const FITS_ALONE = 0.35;
const ROOMY_FOLDER = 30;
const SAMPLE_PER_FOLDER = 12;

interface Tab extends Described {
  page: OpenPage;
  features: Vector;
}

type Folder = Proposal['folders'][number];

function likenessOf(a: Vector, b: Vector): number {
  return a.entries().reduce((sum, [feature, weight]) => sum + weight * (b.get(feature) ?? 0), 0);
}

function groupsOf(tabs: Tab[], threshold: number): Tab[][] {
  const vectors = weighted(tabs.map(({ features }) => features));
  return clustersOf(vectors, threshold).flatMap((members) => {
    const group = members.map((index) => tabs[index] as Tab);
    const [a, b] = members.map((index) => vectors[index]);
    return a && b && members.length === 2 && likenessOf(a, b) < ALIKE_PAIR ? group.map((tab) => [tab]) : [group];
  });
}

/** A site about one thing, most of whose pages share nothing else, is a group after all. */
function withSiteGroups(groups: Tab[][]): Tab[][] {
  const sizes = usesOf(groups.flat().map(({ site }) => new Set([site])));
  const isLoose = ([tab, other]: Tab[]): boolean => !other && !tab?.isGeneral;
  const bySite = Map.groupBy(groups.filter(isLoose).flat(), ({ site }) => site);
  const regrouped = [...bySite].flatMap(([site, loose]) =>
    loose.length >= 3 && loose.length > (sizes.get(site) ?? 0) * 0.6 ? [loose] : loose.map((tab) => [tab]),
  );
  return [...groups.filter((group) => !isLoose(group)), ...regrouped];
}

/** Finds the existing folder, if any, that is about the same thing as a group: by its name, note and latest pages. */
function folderFinder({ tree, notes }: Library, tabs: Tab[]): (group: Tab[]) => string[] | undefined {
  const folders = foldersIn(tree).map(({ node: { id, title, children = [] }, path }) => ({
    path,
    words: wordsOf(`${title} ${notes[id] ?? ''}`),
    pages: children.filter((child): child is typeof child & Page => child.url !== undefined).slice(-SAMPLE_PER_FOLDER),
  }));
  const vectors = weighted([
    ...tabs.map(({ features }) => features),
    ...describePages(folders.flatMap(({ pages }) => pages)).map((page) => featuresOf(page)),
  ]);
  const ofTab = new Map(tabs.map((tab, index) => [tab, vectors[index] as Vector]));
  let next = tabs.length;
  const compare = comparer(
    folders.map(({ words, pages }) => {
      const content = normalised(sumOf(vectors.slice(next, (next += pages.length))));
      return normalised(sumOf([content, normalised(new Map(words.map(({ stem }) => [stem, 1])))]));
    }),
  );
  return (group) => {
    const scores = new Float32Array(folders.length);
    compare(normalised(sumOf(group.map((tab) => ofTab.get(tab) as Vector))), scores);
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    return best >= (group.length > 1 ? FITS : FITS_ALONE) ? folders[scores.indexOf(best)]?.path : undefined;
  };
}

const usesIn = (tabs: Tab[]): Map<string, number> => usesOf(tabs.map(stemsOf));

/** Turns groups into folders under `parent`. A group that no shared word or site can name is left out. */
function named(groups: Tab[][], parent: string[], uses: Map<string, number>, taken: Set<string>): Folder[] {
  return groups.flatMap((group) => {
    const { names, note } = namesFor(group, uses);
    const name = names.find((each) => each !== parent.at(-1) && !taken.has(pathKey([...parent, each])));
    if (name === undefined) return [];
    const path = [...parent, name];
    taken.add(pathKey(path));
    const parts = parent.length === 0 && group.length > ROOMY_FOLDER ? groupsOf(group, ALIKE_WITHIN) : [];
    const large = parts.filter(({ length }) => length >= 4);
    const inner = large.length > 1 ? named(large, path, usesIn(group), taken) : [];
    const placed = new Set(inner.flatMap((folder) => folder.tabs));
    const tabs = group.map(({ page }) => page).filter((page) => !placed.has(page));
    return [...(tabs.length > 0 ? [{ path, note, tabs }] : []), ...inner];
  });
}

/**
 * Sorts open pages with no model and no network. Pages that are kept back from models are grouped among themselves,
 * so that their words never name a folder that a model is shown.
 */
export function proposeFolders(pages: OpenPage[], library: Library, isKeptBack: (url: string) => boolean): Proposal {
  const sortable = pages
    .filter(({ key }) => !library.placements[key] && !library.removals[key])
    .slice(0, MAX_SORTED_AT_ONCE);
  const tabs = describePages(sortable).map((described, index): Tab => {
    const page = sortable[index] as OpenPage;
    const links = [
      ...[page.openerId ?? [], page.tabs[0]?.id ?? []].flat().map(String),
      ...(page.group ? [`group ${page.group.id}`] : []),
    ];
    return { ...described, page, features: featuresOf(described, links) };
  });
  const findFolder = folderFinder(library, tabs);
  dropBoilerplate(tabs.filter(({ isGeneral }) => !isGeneral));
  const reused = new Map<string, Folder>();
  const fileIn = (path: string[], group: Tab[], note = ''): void => {
    const folder = reused.get(pathKey(path)) ?? { path, note, tabs: [] };
    folder.tabs.push(...group.map(({ page }) => page));
    reused.set(pathKey(path), folder);
  };

  // A tab group that the person has named is already a folder in all but fact.
  const byTitle = Map.groupBy(tabs, ({ page }) => page.group?.title.trim() ?? '');
  const existing = foldersIn(library.tree).map(({ path }) => path);
  for (const [title, group] of byTitle) {
    if (title) fileIn(existing.find((path) => pathKey(path.slice(-1)) === pathKey([title])) ?? [title], group);
  }
  const taken = new Set([...reused.keys(), ...existing.map(pathKey)]);
  const fresh = [...Map.groupBy(byTitle.get('') ?? [], ({ page }) => isKeptBack(page.key)).values()].flatMap((part) => {
    const homeless = withSiteGroups(groupsOf(part, ALIKE)).filter((group) => {
      const path = findFolder(group);
      if (path) fileIn(path, group);
      return !path && group.length > 1;
    });
    return named(
      homeless.sort((a, b) => b.length - a.length),
      [],
      usesIn(part),
      taken,
    );
  });
  const folders = [...reused.values(), ...fresh].map((folder) => ({
    ...folder,
    tabs: folder.tabs.map(({ url, title }) => ({ url, title })),
  }));
  return { folders, questions: [], removals: [] };
}
