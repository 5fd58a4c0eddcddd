import type { Matches } from '../../../../shared/library/proposal.ts';
import type { OpenPage } from '../../../../shared/library/tabs.ts';
import { domainOf, urlKey, type LibraryNode, type Page } from '../../../../shared/library/tree.ts';

const MIN_GROUP = 3;

/** What is typed, in lower case, or what a recall found. */
export type Filter = string | Matches | undefined;

export type TabLine =
  | { key: string; page: OpenPage; group?: string }
  | { key: string; domain: string; pages: OpenPage[]; isOpen: boolean };

export interface NodeLine {
  key: string;
  node: LibraryNode;
  parent: LibraryNode;
  path: string[];
  /** For a folder: the bookmarks in it at any depth, or those of them that match. */
  total: number;
  isOpen: boolean;
}

const searchTexts = new WeakMap<object, string>();

export function isMatch(page: Partial<Page>, filter: Filter): boolean {
  if (typeof filter !== 'string') return !filter || (page.url !== undefined && filter.has(urlKey(page.url)));
  let text = searchTexts.get(page);
  if (text === undefined) searchTexts.set(page, (text = `${page.title}\n${page.url ?? ''}`.toLowerCase()));
  return text.includes(filter);
}

/** A group stands where its first tab does. Search results are not grouped. */
export function tabLines(pages: OpenPage[], filter: Filter, open: ReadonlySet<string>): TabLine[] {
  if (filter) return pages.filter((page) => isMatch(page, filter)).map((page) => ({ key: page.key, page }));
  return [...Map.groupBy(pages, ({ url }) => domainOf(url))].flatMap(([domain, own]): TabLine[] => {
    if (own.length < MIN_GROUP) return own.map((page) => ({ key: page.key, page }));
    const isOpen = open.has(domain);
    const members = isOpen ? own.map((page) => ({ key: page.key, page, group: domain })) : [];
    return [{ key: domain, domain, pages: own, isOpen }, ...members];
  });
}

/** `flipped` holds the folders that are open, or, under a filter, those that are closed. */
export function nodeLines(
  tree: LibraryNode,
  filter: Filter,
  flipped: ReadonlySet<string>,
): { lines: NodeLine[]; total: number } {
  const lines: NodeLine[] = [];
  function visit(parent: LibraryNode, path: string[], isShown: boolean, matchesAll: boolean): number {
    let found = 0;
    const children = parent.children ?? [];
    for (const node of children) {
      if (!node.children) continue;
      const isOpen = flipped.has(node.id) === !filter;
      const line = { key: node.id, node, parent, path, total: 0, isOpen };
      const start = lines.length;
      const isNamed = matchesAll || isMatch(node, filter);
      if (isShown) lines.push(line);
      line.total = visit(node, [...path, node.title], isShown && isOpen, isNamed);
      if (!isNamed && line.total === 0 && lines.length <= start + 1) lines.length = start;
      found += line.total;
    }
    for (const node of children) {
      if (node.children || !(matchesAll || isMatch(node, filter))) continue;
      found++;
      if (isShown) lines.push({ key: node.id, node, parent, path, total: 0, isOpen: false });
    }
    return found;
  }
  return { total: visit(tree, [], true, !filter), lines };
}
