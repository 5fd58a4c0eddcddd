import type { SentState } from '../privacy/library-state.ts';

/** About 8,000 tokens. Some MCP clients cut a result at 10,000. */
const PAGE_CHARACTERS = 24_000;

/** The entries of a state from the `start`th on, as many as fit one result. Each page is JSON of the same shape. */
export function pageOfState(
  state: SentState,
  start: number,
  isShown: (url: string) => boolean,
): { text: string; next?: number } {
  const entries = Object.entries(state).flatMap(([list, items = []]: [string, object[] | undefined]) =>
    items.map((item: { url?: string }) => ({ list, item })),
  );
  const lists = start === 0 ? Object.entries(state).filter(([, items]) => items) : [];
  const page: Record<string, object[]> = Object.fromEntries(lists.map(([list]) => [list, []]));
  let size = 0;
  let next = start;
  for (const { list, item } of entries.slice(start)) {
    size += JSON.stringify(item).length;
    if (size > PAGE_CHARACTERS && next > start) break;
    if (item.url === undefined || isShown(item.url)) (page[list] ??= []).push(item);
    next++;
  }
  const isCut = next < entries.length;
  // A list that has yet to come must not look empty.
  const shown = Object.entries(page).filter(([, items]) => !isCut || items.length > 0);
  return { text: JSON.stringify(Object.fromEntries(shown)), next: isCut ? next : undefined };
}
