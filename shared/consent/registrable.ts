import ipaddr from 'ipaddr.js';
import { getDomain } from 'tldts';
import { hostOf } from './sites.ts';

const PRIVATE_SUFFIX = /\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa|ts\.net)$/;

/** The registrable domain, so that `a.github.io` and `b.github.io` are different sites. */
export function siteOf(url: string): string {
  const host = hostOf(url);
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** Whether a host from `hostOf` is, by its spelling, on this machine, its network or its tailnet. */
export function isPrivateHost(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(address)) return ipaddr.process(address).range() !== 'unicast';
  return !host.includes('.') || PRIVATE_SUFFIX.test(host);
}
