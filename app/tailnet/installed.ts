import ipaddr from 'ipaddr.js';
import type { Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { TailnetPeer } from '../../shared/console/views.ts';
import { openDoor, withPort, type Adopt, type Door } from './door.ts';
import type { Sidecar } from './sidecar.ts';

const TAILSCALE_V6 = ipaddr.parseCIDR('fd7a:115c:a1e0::/48');

/** Whether an installed Tailscale is connected. It reads the network interfaces, so it starts and contacts nothing. */
export function hasInstalledTailscale(): boolean {
  return Object.entries(networkInterfaces()).some(([name, addresses = []]) =>
    addresses.some(({ address, family }) =>
      family === 'IPv6'
        ? ipaddr.parse(address).match(TAILSCALE_V6)
        : // Carriers use the same IPv4 range, so there the interface's name must agree.
          /^(tailscale|utun)/i.test(name) && ipaddr.parse(address).range() === 'carrierGradeNat',
    ),
  );
}

/** Binds one address of the installed Tailscale, and asks it who each caller is. */
export function bindInstalled(at: { host: string; port: number }, sidecar: Sidecar, adopt: Adopt): Promise<Door> {
  const identify = ({ remoteAddress = '', remotePort = 0 }: Socket): Promise<TailnetPeer | undefined> =>
    sidecar.ask('whois', withPort(remoteAddress, remotePort));
  return openDoor(at, identify, adopt);
}
