import { oncePerPass } from '../core/pass.ts';
import { drawnChildren, drawsChild, lookInside, lookOf, showsText, type Look } from '../core/seen.ts';
import { elementAt, isElement, isText, parentOf } from '../core/tree.ts';
import type { Position } from './lines.ts';
import type { Writer } from './writer.ts';

/** A part of a document: all of `root`, or what lies in it from `first` up to `until`, less `omit`. */
export interface Part {
  root: Node;
  first?: Element;
  until?: Element;
  omit?: Element;
}

/** A way of writing elements. It calls `walk.children` for what is inside them. */
export type Dialect = (walk: Walk, element: Element, look: Look, outer: Look) => void;

interface WalkOptions {
  dialect: Dialect;
  /** Pass over blocks that the person has scrolled past. */
  fromViewport?: boolean;
  stopsAtFrames?: boolean;
  full?: boolean;
  /** The levels around the starting position are already written. */
  continues?: boolean;
}

const LONG_TEXT = 4000;

/** A bar that is fixed to the top of the screen may lie in a block that has been scrolled past. */
const aroundTopEdge = oncePerPass(() => {
  const around = new Set<Element>();
  for (let element = elementAt(innerWidth / 2, 8); element; element = parentOf(element)) around.add(element);
  return around;
});

/** Where the first line starts that reaches below `ceiling`. */
function firstLineBelow(text: Text, ceiling: number): number {
  const range = new Range();
  let [low, high] = [0, text.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    range.setStart(text, middle);
    range.setEnd(text, middle + 1);
    if (range.getBoundingClientRect().bottom > ceiling) high = middle;
    else low = middle + 1;
  }
  return text.data.lastIndexOf('\n', low - 1) + 1;
}

/** Whether a margin, and no space, parts two texts, as with a number and its badge. */
function standsApart(before: Node, after: Node): boolean {
  const range = new Range();
  range.selectNodeContents(before);
  const end = [...range.getClientRects()].at(-1);
  range.selectNodeContents(after);
  const [start] = range.getClientRects();
  return end !== undefined && start !== undefined && Math.abs(start.left - end.right) >= 3;
}

/** Visits what a person can see, in reading order, from any position, at a cost that follows what it writes. */
export class Walk {
  readonly writer: Writer;
  readonly options: WalkOptions;
  part: Part = { root: document };
  /** The name of a control that already says the text here, which is therefore left out. */
  said?: string;
  skipped = false;
  /** Once the writer has spent this much, content is left out until it is raised again. */
  limit = Infinity;
  frame?: { owner: Element; indent: string };
  private ended = false;
  /** For each ancestor of the starting position, the child that leads to it. */
  private path = new Map<Node, Node>();
  private start?: Node;
  /** What ends above this has been scrolled past. */
  private ceiling = scrollY > 0 ? 0 : -Infinity;

  constructor(writer: Writer, options: WalkOptions) {
    this.writer = writer;
    this.options = options;
  }

  get isOver(): boolean {
    return this.ended || this.writer.stopped || this.frame !== undefined;
  }

  run(part: Part, from?: Position): void {
    this.part = part;
    this.ended = false;
    this.start = from?.node ?? part.first;
    this.path.clear();
    for (let node = this.start; node && node !== part.root;) {
      const parent = parentOf(node);
      if (parent) this.path.set(parent, node);
      node = parent;
    }
    this.writer.resumeAt(from);
    const parent = parentOf(part.root);
    const outer = parent && lookOf(parent);
    if (isElement(part.root)) {
      const look = lookOf(part.root);
      if (look) this.visit(part.root, look, outer ?? look);
    } else if (isText(part.root) && parent && outer && drawsChild(parent, part.root) && showsText(parent, outer)) {
      this.writer.text(part.root, part.root.data, outer.paint.keepsLines);
    }
    this.writer.endLine();
  }

  /** Whether the walk is on its way down through this element to where it starts, so its own line is written. */
  isPassingThrough(element: Element): boolean {
    return this.path.has(element);
  }

  children(element: Element, look: Look): void {
    const children = drawnChildren(element, look.tag, look.shadow);
    if (look.reversed) children.reverse();
    const lead = this.path.size > 0 ? this.path.get(element) : undefined;
    const { ceiling } = this;
    if (look.scrolls && this.options.fromViewport) {
      const { top } = element.getBoundingClientRect();
      if (look.reach.top < top - 1) this.ceiling = Math.max(ceiling, top);
    }
    let readable: boolean | undefined;
    for (let index = lead ? Math.max(0, children.indexOf(lead)) : 0; index < children.length; index++) {
      const child = children[index] as Node;
      if (this.isOver || this.writer.cost > this.limit) break;
      if (child === this.start && this.options.continues) this.writer.markIntroduced();

      if (isText(child)) {
        const { data } = child;
        if (this.said !== undefined) continue;
        if (!readable && /\S/.test(data) && !(readable ??= showsText(element, look))) continue;
        if (data.length > LONG_TEXT && look.paint.keepsLines) this.passScrolledLines(child);
        const before = this.writer.joinedBy(data);
        if (before && look.tag === 'sup' && /^[−-]?\d/.test(data)) this.writer.markup(child, '^');
        else if (before && standsApart(before, child)) this.writer.space();
        this.writer.text(child, data, look.paint.keepsLines);
      } else if (child === this.part.until) this.ended = true;
      else if (isElement(child) && child !== this.part.omit && (child === lead || !this.isScrolledPast(child))) {
        const inner = lookInside(look, child);
        if (inner) this.visit(child, inner, look);
      }
    }
    this.ceiling = ceiling;
  }

  /** Writes an element that means nothing but its layout. */
  plain(element: Element, look: Look): void {
    const { inline, display } = look.paint;
    if (look.tag === 'br') return this.writer.endLine();
    if (display === 'inline' || display === 'contents') return this.children(element, look);
    this.writer.separate(inline);
    this.children(element, look);
    this.writer.separate(inline);
  }

  /** Ends the walk at a frame, so that the worker can put the frame's content here. */
  enterFrame(owner: Element, indent: string): void {
    if (this.options.stopsAtFrames) this.frame = { owner, indent };
  }

  private visit(element: Element, look: Look, outer: Look): void {
    if (!outer.erased || element === this.part.root) this.options.dialect(this, element, look, outer);
  }

  private get maySkip(): boolean {
    return !!this.options.fromViewport && this.ceiling > -Infinity && !this.writer.isOneLine && !this.writer.isInLine;
  }

  /** A log or a plain text file is one node, however long. */
  private passScrolledLines(text: Text): void {
    const offset = this.maySkip ? firstLineBelow(text, this.ceiling) : 0;
    if (offset <= 1) return;
    this.writer.resumeAt({ node: text, part: 0, offset });
    this.skipped = true;
  }

  private isScrolledPast(element: Element): boolean {
    if (!this.maySkip) return false;
    const { bottom, height } = element.getBoundingClientRect();
    if (height <= 1 || bottom > this.ceiling || element.scrollHeight > height + 1 || !lookOf(element)?.shown)
      return false;
    if (aroundTopEdge().has(element)) return false;
    this.skipped = true;
    return true;
  }
}
