import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { isPrivateHost } from '../../../shared/consent/private-host.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { Failure } from '../../../shared/failure.ts';
import { sendHop } from '../data/hops.ts';
import type { Job } from '../job.ts';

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
    const credentials = url.origin === origin && first.origin === origin ? 'include' : 'omit';
    const init = { signal, credentials, headers: url.origin === first.origin ? headers : {} } as const;
    const { href } = url;
    const { response, next } = await sendHop(href, async () => {
      const sent = await fetch(href, { ...init, redirect: 'manual', cache: 'no-store' });
      return { response: sent, isRedirect: sent.type === 'opaqueredirect' };
    });
    if (next === undefined) return response;
    url = new URL(next);
  }
  throw new Error(`it redirects more than ${APP_LIMITS.redirects} times`);
}
