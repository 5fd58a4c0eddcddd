import { costOf } from '../../../shared/page/cost.ts';
import { defused, defusedLine, printable, singleSpaced } from '../../../shared/page/wording.ts';

/** A place in the walk. An element's own line is its part 0, and a long value or list of options its part 1. */
export interface Position {
  node: Node;
  part: number;
  offset: number;
}

export interface Piece extends Position {
  /** `prose` and `exact` are the page's words; `exact` keeps its spacing. `markup` is ours, and belongs to no place. */
  kind: 'prose' | 'exact' | 'control' | 'markup';
  text: string;
  /** What a search sees of a control. */
  words?: string;
}

export interface Line {
  prefix: string;
  pieces: Piece[];
  verbatim?: boolean;
  /** It is a table row, where a bar would pass for the end of a cell. */
  cells?: boolean;
}

export function isPageText({ kind }: Piece): boolean {
  return kind === 'prose' || kind === 'exact';
}

export function endOf(piece: Piece): Position {
  return { node: piece.node, part: piece.part, offset: piece.offset + (isPageText(piece) ? piece.text.length : 1) };
}

/** Runs of page text are defused as a whole, so that splitting an imitation across elements does not help. */
export function formatted({ prefix, pieces, verbatim, cells }: Line): string {
  let text = '';
  let run = '';
  /** The last character, kept apart because reading it from `text` would flatten the string each time. */
  let tail = '';
  let exact = false;
  let afterControl = false;
  const endRun = (): void => {
    if (!run) return;
    let words = exact ? printable(run).replace(/[\r\v\f\u2028\u2029]/g, ' ') : singleSpaced(printable(run));
    if (!exact && (!text || tail === ' ')) words = words.trimStart();
    if (cells) words = words.replaceAll('|', '\\|');
    if (!text && !verbatim) words = defusedLine(words);
    if (afterControl && /^(?:[^\s.,;:)]|\S\w)/.test(words)) text += ' ';
    text += defused(words);
    tail = words.at(-1) ?? tail;
    afterControl &&= !words;
    run = '';
    exact = false;
  };
  for (const piece of pieces) {
    if (isPageText(piece)) {
      run += piece.text;
      exact ||= piece.kind === 'exact';
      continue;
    }
    endRun();
    const control = piece.kind === 'control' && piece.words !== undefined;
    if (piece.text.startsWith(' ')) text = text.trimEnd();
    else if (control && text && !/[\s(]/.test(tail)) text += ' ';
    text += piece.text;
    tail = piece.text.at(-1) ?? tail;
    afterControl = control;
  }
  endRun();
  return prefix + text.trimEnd();
}

/** The line as a person would read it. */
export function wordsOf({ pieces }: Line): string {
  return pieces.map((piece) => (isPageText(piece) ? piece.text : (piece.words ?? ' '))).join('');
}

/** As much of the start of a line as fits, cut between words where it has any. */
export function fitted(line: Line, budget: number): Line {
  const pieces: Piece[] = [];
  let room = budget - costOf(line.prefix);
  for (const piece of line.pieces) {
    const cost = (text: string): number => costOf(isPageText(piece) ? defused(text) : text) + 0.5;
    let { text } = piece;
    if (isPageText(piece)) {
      text = text.slice(0, Math.max(0, room) * 10);
      while (text && cost(text) > room) text = text.slice(0, Math.floor(text.length * 0.9));
      if (text !== piece.text) text = text.replace(/\s\S{0,200}$|[\ud800-\udbff]$/, '');
    }
    room -= cost(text);
    if (room >= 0 && text) pieces.push({ ...piece, text });
    if (room < 0 || text !== piece.text) break;
  }
  return { ...line, pieces };
}
