import ipaddr from 'ipaddr.js';

const PRIVATE_SUFFIX = /\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa|ts\.net)$/;

/** Whether a host from `hostOf` is, by its spelling, on this machine, its network or its tailnet. */
export function isPrivateHost(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(address)) return ipaddr.process(address).range() !== 'unicast';
  return !host.includes('.') || PRIVATE_SUFFIX.test(host);
}
