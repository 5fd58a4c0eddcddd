import ipaddr from 'ipaddr.js';
import { SiteSet } from './sites.ts';

const PRIVATE_SUFFIX = /\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa|ts\.net)$/;
/** Public names that lead to loopback, or that home routers answer for themselves. */
const LEAD_INWARD = new SiteSet([
  ...'localtest.me lvh.me vcap.me localhost.direct lndo.site ddev.site'.split(' '),
  ...'fritz.box speedport.ip routerlogin.net routerlogin.com tplinkwifi.net asusrouter.com router.asus.com'.split(' '),
]);
/** These resolve to whichever address the name spells, in any of several notations. */
const SPELL_AN_ADDRESS = new SiteSet(['nip.io', 'sslip.io', 'xip.io', 'traefik.me', 'plex.direct']);

/** Whether a host from `hostOf` can only be on this machine, its network or its tailnet. */
export function isSurelyPrivate(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(address)) return ipaddr.process(address).range() !== 'unicast';
  return !host.includes('.') || PRIVATE_SUFFIX.test(host);
}

/** The same, or a public name that is made to lead there. An extension cannot look a name up before it connects. */
export function isPrivateHost(host: string): boolean {
  return isSurelyPrivate(host) || [LEAD_INWARD, SPELL_AN_ADDRESS].some((names) => names.match(host));
}
