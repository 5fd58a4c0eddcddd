import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request, type RequestOptions } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { isIsolated, TESTNET } from './isolation.ts';

export type Testnet = Awaited<ReturnType<typeof startTestnet>>;

/** The flags are those of testnet/main.go. */
export async function startTestnet(...flags: string[]) {
  if (!isIsolated()) throw new Error('Tailscale must not run where it has a route out. Use "npm run test:tailnet".');
  const dir = mkdtempSync(join(tmpdir(), 'pillion-testnet-'));
  const child = spawn(TESTNET, ['-dir', dir, ...flags], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { TS_PANIC_IF_HIT_MAIN_CONTROL: '1' },
  });
  const [url] = (await once(createInterface(child.stdout), 'line')) as [string];

  async function order(name: string, fields: Record<string, string>): Promise<any> {
    return (await fetch(`${url}/test/${name}`, { method: 'POST', body: new URLSearchParams(fields) })).json();
  }

  return {
    url,
    order,
    /** A new node, as the `host:port` of a SOCKS5 proxy whose connections come from it. */
    addNode: (name: string): Promise<string> => order('proxy', { name }),
    async close() {
      child.stdin.end();
      await once(child, 'close');
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** Does for the kernel device what tailscaled's router would. */
export function setDeviceAddress(ip: string) {
  const commands = ['addr flush dev tailscale0', `addr add ${ip}/10 dev tailscale0`, 'link set tailscale0 up'];
  execFileSync('ip', ['-batch', '-'], { input: commands.join('\n') });
}

/** A TCP connection from the node behind `proxy` to an IPv4 address on the tailnet. */
export async function dialFrom(proxy: string, { hostname, port }: URL) {
  const socket = connect({ host: '127.0.0.1', port: Number(proxy.split(':')[1]), noDelay: true });
  async function exchange(...bytes: number[]) {
    socket.write(Buffer.from(bytes));
    const [reply] = (await once(socket, 'data')) as [Buffer];
    if (reply[1] !== 0) throw new Error(`Nothing answers at ${hostname}:${port}.`);
  }
  await exchange(5, 1, 0);
  await exchange(5, 1, 0, 1, ...hostname.split('.').map(Number), Number(port) >> 8, Number(port) & 255);
  return socket;
}

export async function requestFrom(proxy: string, url: string, options: RequestOptions = {}, body?: string) {
  const socket = await dialFrom(proxy, new URL(url));
  const [response] = await once(request(url, { ...options, createConnection: () => socket }).end(body), 'response');
  const answer = { status: response.statusCode as number, body: await text(response) };
  socket.destroy();
  return answer;
}
