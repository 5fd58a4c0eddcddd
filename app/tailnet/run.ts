import { messageOf } from '../../shared/failure.ts';
import { describeBindFailure, describeEnd, describeNode, hasExpired, STARTING, type Condition } from './describe.ts';
import type { Adopt, Door } from './door.ts';
import { openHandoff } from './handoff.ts';
import { bindInstalled } from './installed.ts';
import { nodeFolder, type TailnetSettings } from './settings.ts';
import { Sidecar, type NodeStatus, type SidecarConfig } from './sidecar.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const REBIND_MS = 1000;

export interface RunOptions {
  program: string;
  folder: string;
  port: number;
  settings: TailnetSettings;
  adopt: Adopt;
  onChange: () => void;
}

/** The time from turning the tailnet on to turning it off. It keeps a sidecar running throughout. */
export class TailnetRun {
  condition: Condition = STARTING;
  node: NodeStatus | undefined;
  sidecar: Sidecar | undefined;
  readonly #options: RunOptions;
  #authKey: string;
  #door: Door | undefined;
  #boundTo: string | undefined;
  /** Status changes are handled one at a time, as binding is asynchronous. */
  #work = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #pause = FIRST_PAUSE_MS;
  #stopped = false;

  constructor(options: RunOptions, authKey: string) {
    this.#options = options;
    this.#authKey = authKey;
    this.#enqueue(() => this.#launch());
  }

  /** Where the hub answers on the tailnet. */
  get hosts(): string[] {
    if (this.condition.state !== 'running') return [];
    const ips = this.#boundTo ? [this.#boundTo] : (this.node?.ips ?? []);
    return [...ips, ...(this.node?.dnsName ? [this.node.dnsName] : [])];
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#work;
    clearTimeout(this.#timer);
    this.#closeDoor();
    await this.sidecar?.stop();
  }

  #enqueue(step: () => Promise<void> | void): void {
    this.#work = this.#work.then(async () => {
      if (this.#stopped) return;
      try {
        await step();
      } catch (error) {
        this.#onEnd(messageOf(error));
      }
      this.#options.onChange();
    });
  }

  #later(ms: number, step: () => Promise<void>): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#enqueue(step), ms);
  }

  #closeDoor(): void {
    this.#door?.close();
    this.#door = this.#boundTo = undefined;
  }

  async #configure(): Promise<SidecarConfig> {
    const { settings, folder, port, adopt } = this.#options;
    if (settings.mode === 'installed') return { socket: process.env.PILLION_TAILSCALE_SOCKET };
    const { hostname, controlUrl } = settings;
    const door = (this.#door = await openHandoff(adopt));
    const handoff = { handoff: `127.0.0.1:${door.port}`, secret: door.secret };
    return {
      node: { dir: nodeFolder(folder, controlUrl), hostname, controlUrl, authKey: this.#authKey, port, ...handoff },
    };
  }

  async #launch(): Promise<void> {
    const sidecar: Sidecar = new Sidecar(this.#options.program, await this.#configure(), (node) =>
      this.#enqueue(() => this.#onStatus(sidecar, node)),
    );
    this.sidecar = sidecar;
    const launchedAt = Date.now();
    void sidecar.ended.then((cause) => {
      if (Date.now() - launchedAt > LONGEST_PAUSE_MS) this.#pause = FIRST_PAUSE_MS;
      this.#enqueue(() => this.#onEnd(cause));
    });
  }

  #onEnd(cause: string): void {
    this.#closeDoor();
    this.sidecar = this.node = undefined;
    this.condition = describeEnd(this.#options.settings.mode, cause);
    this.#later(this.#pause, () => this.#launch());
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE_MS);
  }

  async #onStatus(sidecar: Sidecar, node: NodeStatus): Promise<void> {
    const { mode } = this.#options.settings;
    const before = this.node;
    const bindFailure = mode === 'installed' ? await this.#followAddress(sidecar, node) : undefined;
    this.node = node;
    this.condition = bindFailure ?? describeNode(mode, node);
    if (node.state === 'Running') this.#authKey = '';

    // Tailscale asks for a link by itself only when it starts with no key at all.
    const lostKey = hasExpired(node) || before?.state === 'Running';
    if (mode === 'embedded' && node.state === 'NeedsLogin' && before?.state !== 'NeedsLogin' && lostKey) {
      // A failure comes back as a warning in the next status.
      if (!node.authUrl) sidecar.ask('login').catch(() => {});
    }
  }

  async #followAddress(sidecar: Sidecar, node: NodeStatus): Promise<Condition | undefined> {
    clearTimeout(this.#timer);
    const host = node.state === 'Running' ? node.ips?.[0] : undefined;
    if (host === this.#boundTo) return undefined;
    this.#closeDoor();
    if (!host) return undefined;
    try {
      this.#door = await bindInstalled({ host, port: this.#options.port }, sidecar, this.#options.adopt);
      this.#boundTo = host;
      return undefined;
    } catch (error) {
      // Tailscale announces an address a moment before the system has it.
      this.#later(REBIND_MS, async () => (this.node === node ? this.#onStatus(sidecar, node) : undefined));
      return describeBindFailure(messageOf(error));
    }
  }
}
