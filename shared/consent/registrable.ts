import { getDomain } from 'tldts';
import { hostOf } from './sites.ts';

/** The registrable domain, so that `a.github.io` and `b.github.io` are different sites. */
export function siteOf(url: string): string {
  const host = hostOf(url);
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}
