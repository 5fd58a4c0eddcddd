import type { Capture } from '../archive/records.ts';

export interface FetchedHead {
  status: number;
  isRedirect: boolean;
  headers: [string, string][];
}

/** What the page script does for archives, storage, fetches and long screenshots. */
export interface CaptureOps {
  identify(input: null): { url: string; title: string; isPdf: boolean };
  /** All that a person can see in this frame. */
  wholeText(input: { max: number }): string;
  /** The document as it is now. `secrets` is for scrubbing, and must not leave the device. */
  serialize(input: { html: boolean }): { html: string; secrets: string[] } & NonNullable<Capture['state']>;
  storageEntries(input: { kind: 'local' | 'session' }): [string, string][];
  /** Sends a GET from this document, and keeps its body for `fetchChunk`. It follows no redirect. */
  fetchStart(input: { id: string; url: string; cookies: boolean }): FetchedHead;
  /** Base64, and null after the last chunk. */
  fetchChunk(input: { id: string }): string | null;
  fetchEnd(input: { id: string }): null;
  /** Finds what scrolls at or around the target. It has a `ref` unless it is the page itself. */
  scrollerFind(input: { target?: string }): { top: number; ref?: string };
  /** Moves it to `top`, or else one screen on, and waits until it is drawn. */
  scrollerMove(input: { top?: number }): { moved: boolean; wasAtEnd: boolean };
}

/** Every request of a fetch, from the worker or from a page. The worker checks each redirect before it follows it. */
export function fetchOptions(cookies: boolean): { redirect: 'manual'; credentials: 'include' | 'omit' } {
  return { redirect: 'manual', credentials: cookies ? 'include' : 'omit' };
}
