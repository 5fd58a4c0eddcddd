import { folded } from '../../../shared/page/wording.ts';
import { redactUrlsIn } from '../../../shared/privacy/text.ts';
import { describe, refOf } from '../core/refs.ts';
import { roleOf } from '../core/roles.ts';
import { blockAround } from '../core/seen.ts';
import { closest, isElement, matches } from '../core/tree.ts';
import { formatted, isPageText, wordsOf, type Line, type Piece } from './lines.ts';

const LONG_LINE = 300;
const AROUND = 100;
const MOST_EXCERPTS = 3;

/** What a search may see of a line. Tokens in addresses are redacted later, and must not be guessable meanwhile. */
export function searchable(line: Line): string {
  return folded(redactUrlsIn(wordsOf(line)));
}

/** Where a text holds the wanted words, leaving out those that the excerpt before already shows. */
function placesOf(all: string, wanted: string): number[] {
  const lower = all.toLowerCase();
  const text = lower.includes(wanted) ? lower : folded(all);
  const places = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + AROUND + 1)) places.push(at);
  return places.length > 0 ? places : [0];
}

/** The pieces around the first few matches in a long line. */
function excerpts(line: Line, wanted: string): string {
  const texts = line.pieces.map((piece) =>
    isPageText(piece) ? redactUrlsIn(piece.text).replace(/\s+/g, ' ') : (piece.words ?? ' '),
  );
  const all = texts.join('');
  const places = placesOf(all, wanted);
  let to = 0;
  const shown = places.slice(0, MOST_EXCERPTS).map((at) => {
    const from = at - AROUND;
    to = at + Math.min(wanted.length, LONG_LINE) + AROUND;
    let start = 0;
    const pieces = line.pieces.flatMap((piece, index): Piece[] => {
      const text = texts[index] ?? '';
      const offset = start;
      start += text.length;
      if (start <= from || offset >= to) return [];
      if (!isPageText(piece)) return [piece];
      return [{ ...piece, text: text.slice(Math.max(0, from - offset), to - offset).toWellFormed() }];
    });
    return `${from > 0 ? '…' : ''}${formatted({ prefix: '', pieces })}`;
  });
  const rest = places.length > MOST_EXCERPTS ? '\n[That text has more matches. Read its ref, or find more words.]' : '';
  return `${shown.join(' ')}${to < all.length ? '…' : ''}${rest}`;
}

/** A match as a line of the result. One that is no control starts with a ref to the block that holds it. */
export function matchLine(line: Line, text: string, wanted: string): string {
  const shown = text.length > LONG_LINE ? excerpts(line, wanted) : text;
  const first = line.pieces.find(({ kind }) => kind !== 'markup');
  const isRow = line.cells;
  if (!first || (first.kind === 'control' && !isRow)) return shown;
  if (first.part === 1 && isElement(first.node)) return `${describe(first.node)}: ${shown}`;
  const block = isRow ? closest(first.node, (element) => matches(element, 'tr,[role=row]')) : blockAround(first.node);
  if (!block) return shown;
  const role = roleOf(block);
  return `${role || 'text'} "" ${refOf(block, role)}${isRow ? ' |' : ':'} ${shown}`;
}

/** A filter that keeps the lines that hold a text, whatever its case, accents and spacing. */
export function finding(text: string): (line: Line, text: string) => string | undefined {
  const wanted = folded(text);
  const role = /^[a-z]+$/.test(wanted) ? `${wanted} "` : undefined;
  return (line, written) => {
    const isOfRole = role && line.pieces.some((piece) => piece.kind === 'control' && piece.text.startsWith(role));
    return isOfRole || searchable(line).includes(wanted) ? matchLine(line, written, wanted) : undefined;
  };
}
