// Scores the built-in proposer against grouping by site: node e2e/bench/proposer.ts [tuning]
import { proposeFolders } from '../../shared/library/builtin/propose.ts';
import { domainOf, NO_LIBRARY } from '../../shared/library/tree.ts';
import { HELD_OUT, pagesOf, pairScores, tabSet, TUNING, type ManualPage } from '../library/manuals.ts';

const SETS = 20;
const manuals = (process.argv[2] === 'tuning' ? TUNING : HELD_OUT).map(pagesOf);

function builtIn(pages: ManualPage[]) {
  const open = pages.map(({ url, title }, id) => ({
    url,
    title,
    key: url,
    tabs: [{ id, windowId: 1, pinned: false }],
  }));
  const { folders } = proposeFolders(open, NO_LIBRARY, () => false);
  const folderOf = new Map(folders.flatMap(({ path, tabs }) => tabs.map(({ url }) => [url, path.join('/')])));
  return pairScores(pages, ({ url }) => folderOf.get(url));
}

/** Section numbers give a chapter away, and most of the web has none. */
const unnumbered = (pages: ManualPage[]) =>
  pages.map((page) => ({
    ...page,
    title: page.title.replace(/^(?:Chapter |Appendix )?(?:\d+|[A-Z](?=\.))(?:\.\d+)*\.?\s/, ''),
  }));

const methods = {
  'by site': (pages: ManualPage[]) => pairScores(pages, ({ url }) => domainOf(url)),
  'built in': builtIn,
  'built in, no section numbers': (pages: ManualPage[]) => builtIn(unnumbered(pages)),
};

const mean = (values: number[]) => Number((values.reduce((sum, value) => sum + value) / values.length).toFixed(2));
console.table(
  [2, 4, 10].flatMap((chapters) => {
    const sets = Array.from({ length: SETS }, (_, seed) => tabSet(manuals, chapters, seed + 1));
    const baseline = sets.map(methods['by site']);
    return Object.entries(methods).map(([method, score]) => {
      const scores = sets.map(score);
      const [precision, recall, f1, sorted] = (['precision', 'recall', 'f1', 'sorted'] as const).map((name) =>
        mean(scores.map((each) => each[name])),
      );
      const wins = scores.filter((each, index) => each.f1 > baseline[index]!.f1).length;
      return {
        'chapters a site': chapters,
        tabs: Math.round(mean(sets.map(({ length }) => length))),
        method,
        precision,
        recall,
        f1,
        sorted,
        wins,
      };
    });
  }),
);
