import { declaredEncoding, decodeText } from '../../../shared/archive/decoding.ts';
import type { Fetched } from '../../../shared/commands/data.ts';
import type { Gate } from '../../../shared/consent/categories.ts';
import { isPrivateHost } from '../../../shared/consent/private-host.ts';
import { siteOf } from '../../../shared/consent/registrable.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { scrubHtml } from '../../../shared/privacy/markup.ts';
import { percentDecoded, redactUrl } from '../../../shared/privacy/urls.ts';
import type { Job } from '../job.ts';
import { addressOf } from '../mirror.ts';
import { fromExtension, sendHop, type Hop, type Send } from './hops.ts';

const MB = 1024 * 1024;
const MAX_REDIRECTS = 10;
const PAGE_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const PRIVATE: Gate = {
  category: 'fetch',
  subject: 'private',
  reason: 'That host is on your own machine or network, where services often trust whoever can reach them.',
};
const NO_TAB: Gate = {
  category: 'fetch',
  reason: 'You have no tab open on that site, and your cookies would go to it.',
};
const WITHOUT_COOKIES = 'A redirect to a site with no open tab was followed without cookies.';
const SCRUBBED = "The file leaves out the page's scripts and secret fields.";

interface Request {
  url: string;
  maxMb?: number;
  /** Sends from a page, for as long as the fetch stays on its first origin. */
  send?: Send;
  /** The address is what a tab shows now, so it needs no approval, and the file has this name. */
  shownAs?: string;
}

function nameOf(url: string, headers: Headers): string {
  const disposition = headers.get('content-disposition') ?? '';
  const named = /filename\*=[^']*'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  return percentDecoded(named?.[1] ?? new URL(url).pathname.split('/').findLast(Boolean) ?? 'index');
}

/** Gathers small pieces into whole chunks, each of which costs a trip to the hub. */
async function* limited(body: Hop['body'], maxBytes: number, tooLarge: Failure): AsyncIterable<Uint8Array> {
  let pieces: Uint8Array[] = [];
  let [total, sent] = [0, 0];
  const gathered = (): Promise<Uint8Array> => new Blob(pieces as BlobPart[]).bytes();
  try {
    for await (const piece of body) {
      if ((total += piece.length) > maxBytes) throw tooLarge;
      pieces.push(piece);
      if (total - sent < LIMITS.chunkBytes) continue;
      yield await gathered();
      [pieces, sent] = [[], total];
    }
  } catch (error) {
    throw error instanceof TypeError ? new Failure('fetch_failed', 'The connection broke off. Try again.') : error;
  }
  yield await gathered();
}

/** A page loses what an archived one does. The byte order mark outranks the encoding that it still declares. */
async function scrubbed(job: Job, body: AsyncIterable<Uint8Array>, contentType: string): Promise<Blob> {
  const bytes = await new Blob((await Array.fromAsync(body)) as BlobPart[]).bytes();
  const html = decodeText(bytes, declaredEncoding(contentType, bytes));
  return new Blob(['\ufeff', scrubHtml(html, { secrets: [], allows: (url) => job.allows(url) })]);
}

async function save(job: Job, hop: Hop, url: string, request: Request, notes: string[]): Promise<Fetched> {
  const { maxMb = LIMITS.fetchBytes / MB, shownAs } = request;
  const headers = new Headers(hop.headers);
  const contentType = headers.get('content-type') || 'application/octet-stream';
  const tooLarge = new Failure('too_large', `It is larger than ${maxMb} MB. Raise maxMb, or use browser_download.`);
  try {
    if (Number(headers.get('content-length')) > maxMb * MB) throw tooLarge;
    const mimeType = /^[\w.+-]+\/[\w.+-]+/.exec(contentType)?.[0].toLowerCase() ?? 'application/octet-stream';
    const body = limited(hop.body, maxMb * MB, tooLarge);
    const isPage = PAGE_TYPE.test(mimeType) && !/^attachment/i.test(headers.get('content-disposition') ?? '');
    const bytes = isPage ? await scrubbed(job, body, contentType) : body;
    const file = await job.saveFile(shownAs ?? nameOf(url, headers), mimeType, bytes);
    return { url, status: hop.status, contentType, file, notes: isPage ? [...notes, SCRUBBED] : notes };
  } finally {
    hop.close();
  }
}

/** A GET with the person's cookies. Each redirect is decided on before it is followed. */
export async function fetchToFile(job: Job, request: Request): Promise<Fetched> {
  const first = new URL(request.url);
  const tabs = (await chrome.tabs.query({})).filter(({ incognito }) => !incognito).map(addressOf);
  const openSites = new Set(tabs.filter((url) => job.allows(url)).map(siteOf));
  const firstGate = isPrivateHost(hostOf(first.href))
    ? PRIVATE
    : openSites.has(siteOf(first.href))
      ? undefined
      : NO_TAB;
  if (firstGate && !request.shownAs) job.clearGate(firstGate, { url: first.href, binding: null });
  // One call raises one card, and an archive none.
  let mayAsk = !firstGate && !request.shownAs;
  const clearedHosts = new Set([first.host]);
  const notes = new Set<string>();

  for (let [url, hops] = [first, 0]; hops <= MAX_REDIRECTS; hops++) {
    const site = siteOf(url.href);
    const cookies = clearedHosts.has(url.host) || site === siteOf(first.href) || openSites.has(site);
    if (!cookies) notes.add(WITHOUT_COOKIES);
    const send = (url.origin === first.origin && request.send) || fromExtension(job);
    const hop = await sendHop(url.href, () => send(url.href, cookies));
    if (hop.next === undefined) return save(job, hop, url.href, request, [...notes]);

    if (hop.next === 'about:blank' || !job.allows(hop.next))
      throw new Failure('site_refused', 'The address redirects to one that agents may not use. Ask the person.');
    url = new URL(hop.next);
    if (!isPrivateHost(hostOf(url.href)) || clearedHosts.has(url.host)) continue;
    if (!mayAsk)
      throw new Failure('redirected', `It redirects to a private host. Fetch ${redactUrl(url.href)} by itself.`);
    job.clearGate(PRIVATE, { url: url.origin + url.pathname, label: redactUrl(url.href), binding: first.href });
    clearedHosts.add(url.host);
    mayAsk = false;
  }
  throw new Failure('fetch_failed', `The address redirects more than ${MAX_REDIRECTS} times. Open it in a tab.`);
}
