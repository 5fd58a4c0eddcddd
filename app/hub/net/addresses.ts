import { EventEmitter } from 'node:events';
import { isIPv6 } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** The `host:port` pairs by which the hub may be addressed. */
export class Addresses extends EventEmitter<{ change: [] }> {
  port = 0;
  #tailnetHosts: string[] = [];

  get loopback(): string {
    return `${LOOPBACK}:${this.port}`;
  }

  get tailnet(): string[] {
    return this.#tailnetHosts.map((host) => `${isIPv6(host) ? `[${host}]` : host}:${this.port}`);
  }

  get all(): string[] {
    return [this.loopback, ...this.tailnet];
  }

  get mcpUrl(): string {
    return `http://${this.loopback}/mcp`;
  }

  /** IP addresses first: some devices cannot resolve MagicDNS names. */
  setTailnet(hosts: string[]): void {
    this.#tailnetHosts = hosts.map((host) => host.toLowerCase().replace(/\.$/, ''));
    this.emit('change');
  }

  /** Refusing every other Host is what stops DNS rebinding. */
  includes(address: string): boolean {
    const lower = address.toLowerCase();
    return lower === this.loopback || lower === `localhost:${this.port}` || this.tailnet.includes(lower);
  }
}
