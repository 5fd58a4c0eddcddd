import type { Capture } from '../archive/records.ts';

/** What the page script does for archives, storage, fetches and long screenshots. */
export interface CaptureOps {
  identify(input: object): { url: string; title: string; contentType: string };
  /** The document as it is now. `secrets` is for scrubbing, and must not leave the device. */
  serialize(input: { html: boolean }): { html: string; secrets: string[] } & NonNullable<Capture['state']>;
  storageEntries(input: { kind: 'local' | 'session' }): [string, string][];
  /** Sends a GET from this document, and keeps its body for `fetchChunk`. It follows no redirect. */
  fetchStart(input: { id: string; url: string; cookies: boolean }): {
    status: number;
    isRedirect: boolean;
    headers: [string, string][];
  };
  /** Base64, and null after the last chunk. */
  fetchChunk(input: { id: string }): string | null;
  fetchEnd(input: { id: string }): null;
  /** Finds what scrolls at or around the target, and returns where it stands and a target for pictures of it. */
  scrollerFind(input: { target?: string }): { top: number; target?: string };
  /** Moves it to `top`, or else one screen on, and waits until it is drawn. */
  scrollerMove(input: { top?: number }): { moved: boolean; atEnd: boolean };
}
