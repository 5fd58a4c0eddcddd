import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { DISCONNECTED } from '../../../shared/apps/problems.ts';
import { RUNTIME_GLOBAL } from '../../../shared/apps/runtime.ts';
import type { HostedApp } from '../../../shared/console/apps.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import { installedBrowser } from './installed.ts';
import { NetworkGuard, type NetworkRules } from './network.ts';
import { DevToolsPipe } from './pipe.ts';

const START_MS = 30_000;
const QUIT_MS = 5000;
const PAGE_GONE = new Set(['Inspector.targetCrashed', 'Inspector.detached']);

interface Options extends NetworkRules {
  profile: string;
  runtimePath: string;
}

function flagsFor({ visible }: HostedApp, profile: string): string[] {
  return [
    `--user-data-dir=${profile}`,
    '--remote-debugging-pipe',
    // It lets the pipe, and nothing else, load an extension. Branded Chrome ignores --load-extension.
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-background-timer-throttling',
    ...(visible ? [] : ['--headless']),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    'about:blank',
  ];
}

/** A browser of its own for one extension, with the extension's ABP page open. It quits when its pipe closes. */
export class HostedBrowser {
  /** Rejects with a `Failure`. */
  readonly ready: Promise<void>;
  readonly exited: Promise<unknown>;
  readonly network: NetworkGuard;
  readonly #child: ChildProcess;
  readonly #pipe: DevToolsPipe;
  readonly #options: Options;
  #session: string | undefined;
  #runtime = '';

  constructor(app: HostedApp, options: Options) {
    this.#options = options;
    this.#child = spawn(app.browser || installedBrowser(), flagsFor(app, options.profile), {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    });
    this.exited = once(this.#child, 'exit').catch(() => undefined);
    this.#pipe = new DevToolsPipe(this.#child.stdio[3] as Writable, this.#child.stdio[4] as Readable);
    this.network = new NetworkGuard(this.#pipe, options);
    this.#pipe.on('event', (method, _params, session) => void this.#hear(method, session).catch(() => undefined));
    const tooSlow = setTimeout(() => void this.close(), START_MS);
    this.ready = this.#open(app)
      .catch(async (error: unknown) => {
        await this.close();
        throw new Failure(
          'hosted_app_failed',
          `The app could not be started: ${messageOf(error)}. Ask the person to check its folder, page and browser under Apps.`,
        );
      })
      .finally(() => clearTimeout(tooSlow));
  }

  /** One DevTools command to the app's page. */
  readonly send = <Result>(method: string, params: object = {}): Promise<Result> =>
    this.#pipe.send(method, params, this.#session);

  async sendToRuntime(request: string): Promise<unknown> {
    const call = `globalThis.${RUNTIME_GLOBAL}?.(${JSON.stringify(request)}).then((reply) => reply.length <= ${APP_LIMITS.replyCharacters} ? reply : '') ?? false`;
    try {
      const reply = await this.#evaluate(call);
      if (reply !== false) return reply;
      await this.#evaluate(this.#runtime);
      return await this.#evaluate(call);
    } catch {
      throw DISCONNECTED;
    }
  }

  async close(): Promise<void> {
    const stuck = setTimeout(() => this.#child.kill('SIGKILL'), QUIT_MS);
    this.#pipe.send('Browser.close').catch(() => undefined);
    await this.exited;
    clearTimeout(stuck);
  }

  async #evaluate(expression: string): Promise<unknown> {
    return (await this.send<{ result: { value?: unknown } }>('Runtime.evaluate', { expression, awaitPromise: true }))
      .result.value;
  }

  async #open({ folder, page }: HostedApp): Promise<void> {
    const pipe = this.#pipe;
    await once(this.#child, 'spawn');
    this.#runtime = await readFile(this.#options.runtimePath, 'utf8');
    await pipe.send('Browser.setDownloadBehavior', { behavior: 'deny' });
    const { targetId } = await pipe.send<{ targetId: string }>('Target.createTarget', { url: 'about:blank' });
    this.#session = (
      await pipe.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true })
    ).sessionId;
    await this.network.start(this.#session);
    const { id } = await pipe.send<{ id: string }>('Extensions.loadUnpacked', { path: folder });
    await Promise.all([this.send('Page.enable'), this.send('Inspector.enable')]);
    const { errorText } = await this.send<{ errorText?: string }>('Page.navigate', {
      url: `chrome-extension://${id}/${page}`,
    });
    if (errorText) throw new Error(`its page did not load (${errorText})`);
  }

  async #hear(method: string, session: string | undefined): Promise<void> {
    if (PAGE_GONE.has(method) && session === this.#session) return this.close();
    // Only a page that kept the original function gets this far, and nobody is there to answer it.
    if (method === 'Page.javascriptDialogOpening') return this.send('Page.handleJavaScriptDialog', { accept: false });
  }
}
