import { within } from '../../../shared/apps/host.ts';
import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { isPrivateHost } from '../../../shared/consent/private-host.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';

const EVENT_MS = 2000;

/** One request. A redirect's response hides where it leads, so that comes from `webRequest`. */
async function hop(url: URL, init: RequestInit & { signal: AbortSignal }): Promise<Response | string> {
  const location = Promise.withResolvers<string | undefined>();
  const hear = (details: chrome.webRequest.OnHeadersReceivedDetails): undefined => {
    if (details.url !== url.href || details.initiator !== self.location.origin) return;
    location.resolve(details.responseHeaders?.find(({ name }) => name.toLowerCase() === 'location')?.value);
  };
  const filter = { urls: [`${url.protocol}//${url.hostname}/*`], tabId: chrome.tabs.TAB_ID_NONE };
  chrome.webRequest?.onHeadersReceived.addListener(hear, filter, ['responseHeaders']);
  try {
    const response = await fetch(url, { ...init, redirect: 'manual', cache: 'no-store' });
    if (response.type !== 'opaqueredirect') return response;
    const next = await within(location.promise, init.signal, EVENT_MS, () => undefined);
    if (next === undefined) throw new Error('the browser does not say where it redirects');
    return next;
  } finally {
    chrome.webRequest?.onHeadersReceived.removeListener(hear);
  }
}

/**
 * Fetches an address that a page has named. The worker is not held back by CORS, so each hop is checked before it is
 * made, only the page's own origin gets cookies, and only the first origin gets the headers.
 */
export async function fetchForPage(
  job: Job,
  pageUrl: string,
  address: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Response> {
  const first = new URL(address);
  const { origin } = new URL(pageUrl);
  let url = first;
  for (let redirects = 0; redirects <= APP_LIMITS.redirects; redirects++) {
    const host = hostOf(url.href);
    if (!host || !job.allows(url.href)) throw new Failure('site_refused', 'agents may not use its address');
    if (isPrivateHost(host) && host !== hostOf(pageUrl))
      throw new Failure('private_host', "it is on a private host other than the page's own");
    url.hash = '';
    const credentials = url.origin === origin && first.origin === origin ? 'include' : 'omit';
    const next = await hop(url, { signal, credentials, headers: url.origin === first.origin ? headers : {} });
    if (typeof next !== 'string') return next;
    url = new URL(next, url);
  }
  throw new Error(`it redirects more than ${APP_LIMITS.redirects} times`);
}
