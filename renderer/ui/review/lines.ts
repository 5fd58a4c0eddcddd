import type { Review } from '../../../shared/library/review.ts';
import { pathKey } from '../../../shared/library/tree.ts';

type Proposed = Review['folders'][number];

/** `ticks` are what a line's checkbox stands for: addresses, or the path key of a folder that is to be empty. */
export type Line = { key: string; depth: number; ticks: string[] } & (
  | { kind: 'folder'; name: string; pages: number; folder?: Proposed; isOpen: boolean }
  | { kind: 'tab'; tab: Proposed['tabs'][number] }
  | { kind: 'removals'; isOpen: boolean }
  | { kind: 'removal'; removal: Review['removals'][number] }
);

export function ticksOf({ path, tabs }: Proposed): string[] {
  return tabs.length > 0 ? tabs.map(({ url }) => url) : [pathKey(path)];
}

/** The proposal as a tree, with a line for each parent folder that it only implies. */
export function linesOf(review: Review, closed: Set<string>, onlyChanges: boolean): Line[] {
  const isShown = ({ change }: { change?: string }): boolean => !onlyChanges || change !== undefined;

  function level(folders: Proposed[], depth: number): Line[] {
    const branches = Map.groupBy(folders, ({ path }) => pathKey(path.slice(0, depth + 1)));
    return [...branches].flatMap(([key, branch]): Line[] => {
      const tabs = branch.flatMap((each) => each.tabs);
      if (onlyChanges && !tabs.some(isShown)) return [];
      const folder = branch.find(({ path }) => path.length === depth + 1);
      const name = branch[0]?.path[depth] ?? '';
      const isOpen = !closed.has(key);
      const head: Line = {
        kind: 'folder',
        key,
        depth,
        ticks: branch.flatMap(ticksOf),
        name,
        pages: tabs.length,
        folder,
        isOpen,
      };
      if (!isOpen) return [head];
      const own = (folder?.tabs ?? [])
        .filter(isShown)
        .map((tab): Line => ({ kind: 'tab', key: tab.url, depth: depth + 1, ticks: [tab.url], tab }));
      return [
        head,
        ...own,
        ...level(
          branch.filter(({ path }) => path.length > depth + 1),
          depth + 1,
        ),
      ];
    });
  }

  const removals = review.removals
    .filter(isShown)
    .map((removal): Line => ({ kind: 'removal', key: removal.url, depth: 1, ticks: [removal.url], removal }));
  const isOpen = !closed.has('removals');
  const head: Line = {
    kind: 'removals',
    key: 'removals',
    depth: 0,
    ticks: review.removals.map(({ url }) => url),
    isOpen,
  };
  // Removals come first: below hundreds of tabs, nobody would see them before applying.
  return [...(removals.length > 0 ? [head, ...(isOpen ? removals : [])] : []), ...level(review.folders, 0)];
}
