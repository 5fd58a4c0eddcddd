import { LEAST_COST, costOf } from '../../../shared/page/cost.ts';
import { endOf, fitted, formatted, type Line, type Piece, type Position } from './lines.ts';
import { noteTold, toldOf } from './told.ts';

/** Something open around the lines being written, such as a list item or a dialog. */
export interface Level {
  /** Lines that introduce it, written only once it has content. */
  head?: () => string;
  /** Starts its first line. */
  marker?: string;
  /** Starts its other lines. */
  indent?: string;
  /** Ends it, if it had content. */
  foot?: string;
  /** Blocks inside it do not break the line, as in a table row. */
  oneLine?: boolean;
  cells?: boolean;
  /** An empty line sets it apart. */
  spaced?: boolean;
}

interface OpenLevel extends Level {
  used?: boolean;
}

interface WriterOptions {
  budget: number;
  indent?: string;
  /** Earlier lines of the same result exist, so this writer may stop without having written any. */
  continues?: boolean;
  /** The result holds no remarks of ours, so lines that look like them stay as they are. */
  verbatim?: boolean;
  /** Rewrites a line, or drops it. Heads are not written then. */
  filter?: (line: Line, text: string) => string | undefined;
}

/** Levels deeper than this share one indent. */
const DEEPEST = 40;
/** The letters of scripts that part their words with spaces, digits, and the signs around a number. */
const WORD_START = /^[\w\xc0-\u058f$£¥€−-]/;
const WORD_END = /[\w\xc0-\u058f$£¥€%]/;

/** Gathers pieces into lines until the budget is spent. */
export class Writer {
  readonly lines: string[] = [];
  cost = 0;
  stopped = false;
  /** The end of what was written, and the start of what was not. */
  last?: Position;
  next?: Position;
  /** While set, a line is dropped if the agent has had the same one and this accepts its node. */
  omitsTold?: (node: Node) => boolean;
  private readonly options: WriterOptions;
  private readonly counts: boolean;
  private readonly levels: OpenLevel[] = [];
  private pieces: Piece[] = [];
  private length = 0;
  private hasContent = false;
  private oneLine = 0;
  private gap = false;
  private from?: Position;

  constructor(options: WriterOptions) {
    this.options = options;
    this.counts = options.budget < 100_000;
  }

  get isOneLine(): boolean {
    return this.oneLine > 0;
  }

  get isInRow(): boolean {
    return this.oneLine > 0 && this.levels.at(-1)?.cells === true;
  }

  /** Whether anything but spaces follows the line's last markup. */
  get hasWordsSinceMarkup(): boolean {
    return (
      this.pieces.findLast(({ kind, text }) => kind === 'markup' || /\S/.test(text))?.kind !== 'markup' &&
      this.hasContent
    );
  }

  get isInLine(): boolean {
    return this.hasContent;
  }

  get indent(): string {
    let indent = this.options.indent ?? '';
    for (const level of this.levels) indent += level.indent ?? '';
    return indent.slice(0, DEEPEST);
  }

  /** Drops what comes before a position in its own node. */
  resumeAt(position: Position | undefined): void {
    this.from = position;
  }

  /** The open levels were introduced by an earlier writer. */
  markIntroduced(): void {
    for (const level of this.levels) level.used = true;
  }

  within(level: Level, write: () => void): void {
    if (this.oneLine > 0) {
      this.endLine();
      write();
      return this.endLine();
    }
    this.endLine();
    const open: OpenLevel = { ...level };
    this.gap ||= level.spaced === true;
    this.levels.push(open);
    if (level.oneLine) this.oneLine++;
    write();
    if (level.oneLine) this.oneLine--;
    this.endLine();
    this.levels.pop();
    if (open.used && level.foot) this.push(this.indent + level.foot);
    this.gap ||= level.spaced === true;
  }

  text(node: Node, data: string, keepsLines: boolean, part = 0): void {
    let offset = this.skippedOf(node, part);
    if (!keepsLines || this.oneLine > 0) {
      return this.add({ kind: 'prose', node, part, offset, text: offset > 0 ? data.slice(offset) : data });
    }
    while (offset < data.length && !this.stopped) {
      const end = data.indexOf('\n', offset);
      this.add({ kind: 'exact', node, part, offset, text: data.slice(offset, end < 0 ? undefined : end) });
      if (end < 0) return;
      this.gap ||= !this.hasContent && this.levels.at(-1)?.foot !== undefined && this.levels.at(-1)?.used === true;
      this.endLine();
      offset = end + 1;
    }
  }

  /** Returns false when an earlier result already held it. Without `words` it is set tight against its neighbours. */
  control(node: Node, text: string, words?: string): boolean {
    if (this.isResuming(node)) return false;
    this.add({ kind: 'control', node, part: 0, offset: 0, text, words });
    return true;
  }

  /** The node that this text would run into, making one word or number of two. */
  joinedBy(data: string): Node | undefined {
    const last = this.pieces.at(-1);
    return last?.kind === 'prose' && WORD_START.test(data) && WORD_END.test(last.text.slice(-1))
      ? last.node
      : undefined;
  }

  markup(node: Node, text: string): void {
    this.pieces.push({ kind: 'markup', node, part: 0, offset: 0, text });
  }

  /** A line of our own. */
  rule(text: string): void {
    this.endLine();
    if (!this.stopped && !this.options.filter) this.push(this.indent + text);
  }

  /** Whether an earlier result already held the node's own line. */
  isResuming(node: Node): boolean {
    return this.skippedOf(node, 0) > 0;
  }

  endLine(): void {
    if (this.oneLine > 0) this.space();
    else if (this.pieces.length > 0) this.flush();
  }

  separate(withinLine: boolean): void {
    if (withinLine) this.space();
    else this.endLine();
  }

  space(): void {
    const last = this.pieces.at(-1);
    if (last && this.hasContent)
      this.pieces.push({ kind: 'prose', node: last.node, part: last.part, offset: last.offset, text: ' ' });
  }

  private skippedOf(node: Node, part: number): number {
    if (node !== this.from?.node || part > this.from.part) return 0;
    return part < this.from.part ? Infinity : this.from.offset;
  }

  private add(piece: Piece): void {
    if (this.stopped || !piece.text) return;
    this.hasContent ||= /\S/.test(piece.text);
    if (!this.hasContent && piece.kind === 'prose') return;
    this.pieces.push(piece);
    this.length += piece.text.length;
    if (!this.options.filter && this.length * LEAST_COST > 2 * this.options.budget) this.flush();
  }

  private push(text: string): void {
    this.lines.push(text);
    this.cost += this.costOf(text);
  }

  private costOf(text: string): number {
    return this.counts ? costOf(text) + 1 : text.length;
  }

  private flush(): void {
    const { pieces, hasContent } = this;
    this.pieces = [];
    this.length = 0;
    this.hasContent = false;
    if (!hasContent || this.stopped) return;
    const { filter, budget, continues } = this.options;
    let prefix = this.options.indent ?? '';
    let heads = this.gap && !filter && (continues || this.lines.length > 0) ? '\n' : '';
    for (const level of this.levels) {
      if (!level.used && level.head && !filter && heads.length < 600) heads += `${prefix}${level.head()}\n`;
      if (prefix.length < DEEPEST) prefix += (level.used ? level.indent : (level.marker ?? level.indent)) ?? '';
    }
    const line = { prefix, pieces, verbatim: this.options.verbatim, cells: this.levels.at(-1)?.cells };
    const whole = formatted(line);
    const start = this.omitsTold && pieces.find(({ kind }) => kind !== 'markup')?.node;
    if (start && toldOf(start) === whole.slice(prefix.length) && this.omitsTold?.(start)) return;
    const text = filter ? filter(line, whole.slice(prefix.length)) : whole.length > prefix.length && heads + whole;
    for (const level of this.levels) level.used = true;
    this.gap = false;
    if (!text) return;
    const cost = this.costOf(text);
    const room = budget - this.cost;
    if (cost <= room) {
      this.lines.push(text);
      this.cost += cost;
      return this.wrote(line, whole.slice(prefix.length));
    }
    const isFirst = this.lines.length === 0 && !continues;
    if (isFirst || (!filter && cost > budget / 3 && room > 100))
      this.writeStart(line, filter ? '' : heads, room, isFirst);
    else this.next = pieces.find(({ kind }) => kind !== 'markup');
    this.stopped = true;
  }

  private writeStart(line: Line, heads: string, room: number, isFirst: boolean): void {
    const part = fitted(line, (room - costOf(heads)) / (this.counts ? 1 : 4));
    const first = line.pieces.find(({ kind }) => kind !== 'markup');
    // A result must move the cursor on, however little room there is.
    if (isFirst && first && part.pieces.every(({ kind }) => kind === 'markup')) {
      part.pieces.push(first.kind === 'control' ? first : { ...first, text: first.text.slice(0, 20) });
    }
    if (part.pieces.every(({ kind }) => kind === 'markup')) return void (this.next = first);
    this.push(heads + formatted(part));
    this.wrote(part, formatted({ ...part, prefix: '' }));
  }

  private wrote({ pieces }: Line, text: string): void {
    const first = pieces.find(({ kind }) => kind !== 'markup');
    const last = pieces.findLast(({ kind, text: words }) => kind !== 'markup' && words !== ' ');
    if (last) this.last = endOf(last);
    if (first?.offset === 0 && first.part === 0) noteTold(first.node, text);
  }
}
