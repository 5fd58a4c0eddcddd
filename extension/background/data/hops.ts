import { Failure } from '../../../shared/failure.ts';
import { fetchOptions, type FetchedHead } from '../../../shared/page/capture.ts';
import { callCapture, TIDYING } from '../capture/call.ts';
import type { Job } from '../job.ts';
import type { Frame } from '../pages/frames.ts';

/** The browser reports a redirect on another channel than the response, a moment sooner or later. */
const REDIRECT_REPORT_MS = 3000;

/** One request of a fetch, and its answer. */
export interface Hop extends FetchedHead {
  body: AsyncIterable<Uint8Array> | Uint8Array[];
  /** Drops whatever is left of the body. */
  close(): void;
}

export type Send = (url: string, cookies: boolean) => Promise<Hop>;

export function fromExtension(job: Job): Send {
  return async (url, cookies) => {
    const closing = new AbortController();
    const signal = AbortSignal.any([job.signal, closing.signal]);
    const { status, type, headers, body } = await fetch(url, { ...fetchOptions(cookies), signal }).catch(() => {
      throw new Failure('fetch_failed', 'The browser could not reach that address. Check it, or open it in a tab.');
    });
    const isRedirect = type === 'opaqueredirect';
    return { status, isRedirect, headers: [...headers], body: body ?? [], close: () => closing.abort() };
  };
}

export function fromPage(job: Job, frame: Frame): Send {
  async function* chunks(id: string): AsyncIterable<Uint8Array> {
    for (let chunk; (chunk = await callCapture(job, frame, 'fetchChunk', { id })) !== null;)
      yield Uint8Array.fromBase64(chunk);
  }
  return async (url, cookies) => {
    const id = crypto.randomUUID();
    const head = await callCapture(job, frame, 'fetchStart', { id, url, cookies });
    const close = (): void => void callCapture(TIDYING, frame, 'fetchEnd', { id }).catch(() => undefined);
    return { ...head, body: chunks(id), close };
  };
}

/** Sends one request. `fetch` hides where a redirect leads, so that is read from the browser's own record of it. */
export async function sendHop<Sent extends { isRedirect: boolean; close?(): void }>(
  url: string,
  send: () => Promise<Sent>,
): Promise<Sent & { next?: string }> {
  const redirect = Promise.withResolvers<string | undefined>();
  const onRedirect = (details: { url: string; redirectUrl: string }): void => {
    if (details.url.split('#')[0] === url.split('#')[0]) redirect.resolve(details.redirectUrl);
  };
  chrome.webRequest.onBeforeRedirect.addListener(onRedirect, { urls: ['<all_urls>'], types: ['xmlhttprequest'] });
  try {
    const hop = await send();
    if (!hop.isRedirect) return hop;
    hop.close?.();
    setTimeout(() => redirect.resolve(undefined), REDIRECT_REPORT_MS);
    const next = await redirect.promise;
    if (next) return { ...hop, next };
    throw new Failure('fetch_failed', 'The address redirects, and the browser does not say where. Open it in a tab.');
  } finally {
    chrome.webRequest.onBeforeRedirect.removeListener(onRedirect);
  }
}
