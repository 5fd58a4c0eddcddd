import type { Box } from './core.ts';

/** In estimated tokens. The estimate errs high, and leaves room for the hub's own lines within 4,000. */
export const BUDGETS = { view: 3850, firstView: 1800, find: 1500, changes: 1200, whole: 2_000_000 } as const;

export interface ViewRequest {
  form: 'snapshot' | 'markdown';
  /** Keep only the lines that hold this text. */
  find?: string;
  /** `looking` starts where the person is, `after` below a child frame, and a number at that cursor. */
  start: 'looking' | 'top' | { after: number } | number;
  target?: string;
  budget: number;
  /** No list of options is cut short. */
  full?: boolean;
  /** The same call has already written the lines that lead up to the start. */
  continues?: boolean;
  indent: string;
}

/** A stretch of one frame's content. It ends at a child frame, at the budget, or at the end. */
export interface Stretch {
  url: string;
  title: string;
  text: string;
  cost: number;
  notes: string[];
  /** Where to go on. */
  cursor?: number;
  /** It stopped at a frame, whose content belongs here. */
  atFrame?: { indent: string };
  /** Content above the viewport was passed over. */
  skipped?: boolean;
}

export interface Condition {
  text?: string;
  textGone?: string;
  target?: string;
}

/** What a screenshot needs to know of one frame, in the CSS pixels of its viewport. */
export interface Scene {
  url: string;
  title: string;
  viewport: { width: number; height: number };
  /** The whole document. */
  page: Box;
  /** The part on the screen after a pinch, and the device pixels for each CSS pixel. */
  screen: { x: number; y: number; scale: number };
  secrets: Box[];
  /** The screen lags behind the page. False only where it can show nothing to blank, however far behind it is. */
  mayLag: boolean;
  frames: { box: Box; number?: number }[];
  labels: { box: Box; ref: string }[];
  target?: Box;
}

export interface SeeOps {
  view(input: ViewRequest): Stretch;
  /** The number of the frame at which a stretch stopped. */
  frameAt(input: { cursor: number }): number | null;
  outline(input: { budget: number }): string;
  selection(input: { budget: number }): { url: string; title: string; text: string; cut: boolean };
  /** Lines that meet each part of a condition. The first call with an id starts to watch for changes. */
  check(input: Condition & { watch: string }): Condition;
  nextMutation(input: { watch: string }): null;
  endWatch(input: { watch: string; report: boolean }): { url: string; title: string; text: string };
  /** Scrolls a target into view, and says whether it had to. */
  reveal(input: { target: string }): boolean;
  scene(input: { target?: string; labels?: 'viewport' | 'page' }): Scene;
  /** Answers once what the page holds now is on the screen. */
  painted(input: null): null;
  /** Stops drawing secret fields and every frame but these, and holds the page's width. Null undoes it. */
  conceal(input: { except: number[] } | null): null;
}
