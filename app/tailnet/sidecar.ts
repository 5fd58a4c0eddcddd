import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TailnetPeer } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';

// These shapes mirror the structs in sidecar/*.go, which document their fields.

export interface NodeStatus {
  state: 'NoState' | 'InUseOtherUser' | 'NeedsLogin' | 'NeedsMachineAuth' | 'Stopped' | 'Starting' | 'Running';
  authUrl?: string;
  ips?: string[];
  dnsName?: string;
  tailnet?: string;
  self?: TailnetPeer;
  keyExpiry?: number;
  warnings?: string[];
  error?: string;
}

export interface SidecarConfig {
  node?: Record<'dir' | 'hostname' | 'controlUrl' | 'authKey' | 'handoff' | 'secret', string> & { port: number };
  socket?: string;
}

interface Reply {
  id: number;
  peer?: TailnetPeer;
  error?: string;
}

const GRACE_MS = 3000;

/** A program cannot be run from inside Electron's archive, so the packaged app keeps it beside that. */
export function sidecarPath(packageRoot: string): string {
  const name = process.platform === 'win32' ? 'pillion-tailnet.exe' : 'pillion-tailnet';
  const root = packageRoot.replace(/\.asar$/, '.asar.unpacked');
  return join(root, 'out', 'sidecar', `${process.platform}-${process.arch}`, name);
}

/** Tailscale takes keys, servers and debug switches from variables such as TS_AUTHKEY, which are not meant for us. */
function cleanEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(TS|TSNET|TAILSCALE)_/i.test(name)));
}

/** One run of the Go sidecar. */
export class Sidecar {
  /** Resolves with the cause. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;

  constructor(program: string, config: SidecarConfig, onStatus: (status: NodeStatus) => void) {
    this.#child = spawn(program, { env: cleanEnvironment(), windowsHide: true });
    // A write to a sidecar that has ended is reported through `ended`.
    this.#child.stdin.on('error', () => {});
    // Secrets go through stdin, as other users can read a command line.
    this.#send(config);

    createInterface(this.#child.stdout).on('line', (line) => {
      // A sidecar that is killed can leave half a line.
      if (!line.endsWith('}')) return;
      const message = JSON.parse(line) as Reply | { status: NodeStatus };
      if ('status' in message) onStatus(message.status);
      else this.#waiting.get(message.id)?.(message);
    });

    let lastWords = '';
    createInterface(this.#child.stderr).on('line', (line) => {
      if (!/^(panic|fatal error):/.test(lastWords)) lastWords = line.slice(0, 300);
    });
    this.#child.on('error', (error) => (lastWords = error.message));
    this.ended = new Promise((resolve) => {
      this.#child.on('close', (code, signal) => {
        for (const [id, settle] of this.#waiting) settle({ id, error: 'the sidecar stopped' });
        resolve(signal ?? (lastWords || `exit code ${code}`));
      });
    });
  }

  /** Only `whois` takes an address, as `ip:port`, and gives a peer. */
  async ask(action: 'whois' | 'login' | 'logout', address?: string): Promise<TailnetPeer | undefined> {
    if (!this.#child.stdin.writable) throw new Failure('tailnet_failed', 'The sidecar has stopped. Try again.');
    const id = ++this.#lastId;
    this.#send({ id, action, address });
    const { peer, error } = await new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    this.#waiting.delete(id);
    if (error) throw new Failure('tailnet_failed', `Tailscale could not ${action}: ${error}. Check the connection.`);
    return peer;
  }

  async stop(): Promise<void> {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
