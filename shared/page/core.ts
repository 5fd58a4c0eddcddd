import type { FailureData } from '../failure.ts';

export const PAGE_PORT = 'page';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A table of operations is an interface whose methods take one JSON argument. */
export type InputOfOp<Op> = Op extends (input: infer Input) => unknown ? Input : never;
export type OutputOfOp<Op> = Op extends (input: never) => infer Output ? Awaited<Output> : never;

/** `signal` aborts when the worker stops waiting. */
export type PageHandlers<Ops> = {
  [Name in keyof Ops]: (
    input: InputOfOp<Ops[Name]>,
    signal: AbortSignal,
  ) => OutputOfOp<Ops[Name]> | Promise<OutputOfOp<Ops[Name]>>;
};

export type ToPage =
  | {
      type: 'call';
      id: number;
      op: string;
      input: unknown;
      /** A page that was frozen or blocked gets its messages late, and must not start them after this time. */
      startBy: number;
      frame: number;
      /** Lower numbers have been used by this tab's earlier documents. */
      nextRef: number;
    }
  | { type: 'cancel'; id: number }
  | { type: 'ping' };

export type FromPage =
  | { type: 'answer'; id: number; output?: unknown; failure?: FailureData; nextRef: number }
  | { type: 'pong' };

export interface CoreOps {
  /** Describes the one element here that the target names, or throws. */
  checkTarget(input: { target: string }): string;
  /** No API says which element holds a frame, so the frame posts a token that its parent expects. */
  expectFrame(input: { token: string; frame: number }): null;
  /** Returns the frame's origin. */
  greetParent(input: { token: string }): string;
  awaitFrame(input: { token: string }): null;
  seenFrames(input: null): number[];
  /** Where a child frame's viewport is, in this frame's viewport. */
  frameBox(input: { frame: number }): Box;
}

/** Frame 0 is the top of the tab. */
function parseRef(target: string): { frame: number; node: number } | undefined {
  const match = /^\[?(?:ref=|@)?(?:f(\d{1,9}))?e(\d{1,9})\]?$/.exec(target.trim());
  return match ? { frame: Number(match[1] ?? 0), node: Number(match[2]) } : undefined;
}

/** A whole control line, as pasted from a snapshot, stands for its ref. */
export function refIn(target: string): ReturnType<typeof parseRef> {
  return parseRef(/^\s*[a-z]+ "(?:[^"\\]|\\.)*" (\S+)/.exec(target)?.[1] ?? target);
}
