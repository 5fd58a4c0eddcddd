import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { HOSTED } from '../../../shared/apps/names.ts';
import { APP_TIMES } from '../../../shared/apps/limits.ts';
import { RUNTIME_SCRIPT } from '../../../shared/apps/runtime.ts';
import type { HostedApp, hostedRegistration } from '../../../shared/console/apps.ts';
import { Failure } from '../../../shared/failure.ts';
import { PERSON } from '../agents.ts';
import type { Services } from '../services.ts';
import { HostedBrowser } from './browser.ts';
import { register } from './registration.ts';

const STORE_KEY = 'hostedApps';

interface Running {
  browser: HostedBrowser;
  users: number;
  idle?: NodeJS.Timeout;
  closing?: Promise<void>;
}

export const handleOf = ({ name }: Pick<HostedApp, 'name'>): string => `${HOSTED}:${name}`;

/** The extensions that the person has registered, and the browsers that run them while agents use them. */
export class HostedApps {
  /** Apps whose session an agent believes to be open. */
  readonly connected = new Set<string>();
  readonly #services: Services;
  readonly #running = new Map<string, Running>();

  constructor(services: Services) {
    this.#services = services;
    services.stop.on('change', () => services.stop.stopped && void this.closeAll());
    services.denylist.on('change', () => {
      for (const [name, { browser }] of this.#running) {
        if (browser.network.isBreached()) void this.close(name);
        else browser.network.update();
      }
    });
  }

  list(): HostedApp[] {
    return this.#services.store.read<HostedApp[]>(STORE_KEY) ?? [];
  }

  isRunning(name: string): boolean {
    return this.#running.has(name);
  }

  find(handle: string): HostedApp {
    const app = this.list().find((each) => handleOf(each) === handle.trim());
    if (app) return app;
    throw new Failure('no_such_app', `There is no such hosted app. app_tools with tab "${HOSTED}" lists them.`);
  }

  add(given: z.infer<typeof hostedRegistration>): HostedApp {
    const app = register(given, this.list());
    this.#save([...this.list(), app], `Registered the hosted app in ${app.folder}`, app);
    return app;
  }

  async remove(name: string): Promise<void> {
    const { grants, tabUse } = this.#services;
    const app = this.find(handleOf({ name }));
    // Another extension may get this name later.
    for (const { id, site } of grants.list()) if (site === handleOf(app)) grants.revoke(id);
    tabUse.release((key) => key === handleOf(app));
    this.#save(
      this.list().filter((each) => each.name !== name),
      'Removed a hosted app',
      app,
    );
    this.connected.delete(name);
    await this.close(name);
    await rm(this.#profileOf(app), { recursive: true, force: true, maxRetries: 5 });
  }

  /** Starts the app's browser if need be. It closes once it has been idle for a while. */
  async use<Result>(
    app: HostedApp,
    signal: AbortSignal,
    work: (browser: HostedBrowser) => Promise<Result>,
  ): Promise<Result> {
    // Two browsers cannot share a profile.
    await this.#running.get(app.name)?.closing;
    signal.throwIfAborted();
    const running = this.#running.get(app.name) ?? this.#start(app);
    clearTimeout(running.idle);
    running.users += 1;
    try {
      await running.browser.ready;
      return await work(running.browser);
    } finally {
      const close = (): void => void (this.#running.get(app.name) === running && this.#letGo(app.name));
      if (--running.users === 0) running.idle = setTimeout(close, APP_TIMES.abandoned).unref();
    }
  }

  async close(name: string): Promise<void> {
    const running = this.#running.get(name);
    if (running) await (running.closing ??= running.browser.close());
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((name) => this.#letGo(name)));
  }

  /** The next call starts afresh, with no error about the session that ended. */
  #letGo(name: string): Promise<void> {
    this.connected.delete(name);
    return this.close(name);
  }

  #start(app: HostedApp): Running {
    const { packageRoot, policy, denylist, changes } = this.#services;
    const browser = new HostedBrowser(app, {
      profile: this.#profileOf(app),
      runtimePath: join(packageRoot, 'out/extension', RUNTIME_SCRIPT),
      allows: (url) => !policy.accessOf(PERSON).refusal(url, 'read'),
      denied: () => denylist.sites,
    });
    const running = { browser, users: 0 };
    this.#running.set(app.name, running);
    changes.announce('apps');
    void browser.exited.then(() => {
      this.#running.delete(app.name);
      changes.announce('apps');
    });
    return running;
  }

  #profileOf({ name }: HostedApp): string {
    return join(this.#services.home, 'hosted', name);
  }

  #save(apps: HostedApp[], summary: string, app: HostedApp): void {
    const { audit, store, changes } = this.#services;
    audit.recordChange({ summary, site: handleOf(app) }, () => store.write(STORE_KEY, apps));
    changes.announce('apps');
  }
}
