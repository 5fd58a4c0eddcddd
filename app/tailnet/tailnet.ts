import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TailnetChoice, tailnetOperations, TailnetStatus } from '../../shared/console/tailnet.ts';
import { Failure, messageOf } from '../../shared/failure.ts';
import type { OperationHandlers } from '../../shared/operation.ts';
import { OFF, UNAVAILABLE, type Condition } from './describe.ts';
import { withPort, type Adopt } from './door.ts';
import { hasInstalledTailscale } from './installed.ts';
import { TailnetRun } from './run.ts';
import {
  applyChoice,
  cleanAuthKey,
  DEFAULT_SETTINGS,
  nodeFolder,
  readSettings,
  writeSettings,
  type TailnetSettings,
} from './settings.ts';
import { sidecarPath, type Sidecar } from './sidecar.ts';

export interface TailnetOptions {
  packageRoot: string;
  home: string;
  /** The hub's port, which it has on the tailnet too. */
  port: number;
  adopt: Adopt;
  /** Called when the addresses change: IP addresses first, then names. */
  onHosts: (hosts: string[]) => void;
  onChange: () => void;
  /** Makes a change, and puts it in the audit log. */
  recordChange: (event: { summary: string; detail: TailnetSettings }, change: () => void) => void;
}

/** Keeps the hub on the tailnet that the person chose. Until they choose one, it starts nothing. */
export class Tailnet {
  readonly #options: TailnetOptions;
  readonly #folder: string;
  readonly #program: string;
  #settings = DEFAULT_SETTINGS;
  #unreadable: Condition | undefined;
  #run: TailnetRun | undefined;
  #hosts: string[] = [];
  #switching: Promise<unknown> = Promise.resolve();

  constructor(options: TailnetOptions) {
    this.#options = options;
    this.#folder = join(options.home, 'tailnet');
    this.#program = sidecarPath(options.packageRoot);
    try {
      this.#settings = readSettings(this.#folder);
    } catch (error) {
      this.#unreadable = { state: 'failed', summary: messageOf(error), remedy: 'Turn the tailnet on again.' };
    }
    this.#start('');
  }

  readonly operations: OperationHandlers<typeof tailnetOperations> = {
    tailnet_status: () => this.status(),
    tailnet_on: (choice) => this.#inTurn(() => this.#turnOn(choice)),
    tailnet_off: () => this.#inTurn(() => this.#switchTo({ ...this.#settings, mode: 'off' })),
    tailnet_renew_key: async () => {
      await this.#ownNode().ask('login');
    },
    tailnet_sign_out: () => this.#inTurn(() => this.#signOut()),
  };

  status(): TailnetStatus {
    const node = this.#run?.node;
    const [host] = this.#hosts;
    return {
      ...this.#settings,
      ...(this.#run?.condition ?? this.#unreadable ?? (existsSync(this.#program) ? OFF : UNAVAILABLE)),
      hosts: this.#hosts,
      mcpUrl: host && `http://${withPort(host, this.#options.port)}/mcp`,
      self: node?.self,
      tailnet: node?.tailnet,
      keyExpiresAt: node?.keyExpiry,
      // In the other states they only repeat the summary.
      warnings: node && ['running', 'starting'].includes(this.#run?.condition.state ?? '') ? (node.warnings ?? []) : [],
      installed: hasInstalledTailscale(),
    };
  }

  close(): Promise<void> {
    return this.#inTurn(async () => this.#run?.stop());
  }

  /** Two sidecars must never share the node's folder. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#switching.then(change);
    this.#switching = done.catch(() => {});
    return done;
  }

  #start(authKey: string): void {
    if (this.#settings.mode === 'off' || !existsSync(this.#program)) return;
    const { port, adopt } = this.#options;
    const onChange = (): void => this.#announce();
    this.#run = new TailnetRun(
      { program: this.#program, folder: this.#folder, settings: this.#settings, port, adopt, onChange },
      authKey,
    );
  }

  async #turnOn(choice: TailnetChoice): Promise<void> {
    if (!existsSync(this.#program)) {
      throw new Failure('tailnet_unavailable', `${UNAVAILABLE.summary} ${UNAVAILABLE.remedy}`);
    }
    const settings = applyChoice(this.#settings, choice);
    const authKey = cleanAuthKey(choice.authKey);
    const isSameNode = settings.mode === this.#settings.mode && settings.controlUrl === this.#settings.controlUrl;
    if (authKey && isSameNode && this.#run?.condition.state === 'running') {
      throw new Failure('tailnet_signed_in', 'The hub is signed in, so it would ignore an auth key. Sign out first.');
    }
    await this.#switchTo(settings, authKey);
  }

  async #switchTo(settings: TailnetSettings, authKey = ''): Promise<void> {
    const summary = `Turned the tailnet ${settings.mode === 'off' ? 'off' : 'on'}`;
    this.#options.recordChange({ summary, detail: settings }, () => writeSettings(this.#folder, settings));
    await this.#run?.stop();
    this.#run = this.#unreadable = undefined;
    this.#settings = settings;
    this.#start(authKey);
    this.#announce();
  }

  #announce(): void {
    const hosts = this.#run?.hosts ?? [];
    if (hosts.join() !== this.#hosts.join()) this.#options.onHosts((this.#hosts = hosts));
    this.#options.onChange();
  }

  #ownNode(): Sidecar {
    const sidecar = this.#settings.mode === 'embedded' ? this.#run?.sidecar : undefined;
    if (sidecar) return sidecar;
    throw new Failure('tailnet_off', "Pillion's built-in Tailscale node is not running. Turn the tailnet on first.");
  }

  /** A node that has signed out has forgotten its control server and would turn to Tailscale's, so it is stopped. */
  async #signOut(): Promise<void> {
    if (this.#settings.mode === 'installed') {
      throw new Failure('tailnet_installed', 'Pillion uses the installed Tailscale. Sign out in the Tailscale app.');
    }
    if (this.#run?.node?.self) await this.#ownNode().ask('logout');
    await this.#switchTo({ ...this.#settings, mode: 'off' });
    rmSync(nodeFolder(this.#folder, this.#settings.controlUrl), { recursive: true, force: true });
  }
}
