import { Failure } from '../failure.ts';

/** About 3,000 tokens. */
export const TEXT_PER_PAGE = 12_000;

export function offsetOf(cursor = '0'): number {
  if (/^\d{1,12}$/.test(cursor)) return Number(cursor);
  throw new Failure('invalid_cursor', 'That cursor is not from this tool. Call it without one.');
}

export function pageOfList<Item>(
  items: Item[],
  cursor: string | undefined,
  size: number,
): { items: Item[]; cursor?: string } {
  const start = offsetOf(cursor);
  const end = start + size;
  return { items: items.slice(start, end), cursor: end < items.length ? String(end) : undefined };
}

/** Cuts after a line or a word where there is one, and never inside a character. */
export function pageOfText(text: string, cursor: string | undefined): { text: string; cursor?: string } {
  const start = offsetOf(cursor);
  const piece = text.slice(start, start + TEXT_PER_PAGE);
  if (start + piece.length >= text.length) return { text: piece };
  const breaks = [piece.lastIndexOf('\n') + 1, piece.lastIndexOf(' ') + 1];
  const length = breaks.find((at) => at > TEXT_PER_PAGE / 2) ?? piece.length - (/[\ud800-\udbff]$/.test(piece) ? 1 : 0);
  return { text: piece.slice(0, length), cursor: String(start + length) };
}
