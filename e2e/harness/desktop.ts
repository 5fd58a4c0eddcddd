import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { _electron, type Page } from 'playwright';
import type { CallOperation } from '../../shared/console/operations.ts';
import { launchFused } from './fused-app.ts';
import { ROOT, scratchFolder, scratchUser } from './util.ts';

export interface DesktopOptions {
  /** A packaged app to run instead of this checkout. It defaults to PILLION_TEST_APP. */
  executable?: string;
  env?: Record<string, string>;
  args?: string[];
}

export type Desktop = Awaited<ReturnType<typeof startDesktop>>;

/** The real tray app in a data folder of its own, cut off from the desktop of whoever runs the tests. */
export async function startDesktop({ executable = process.env.PILLION_TEST_APP, ...options }: DesktopOptions = {}) {
  const scratch = scratchFolder('desktop');
  const home = join(scratch, 'home');
  const env = {
    ...process.env,
    PILLION_HOME: home,
    PILLION_PORT: '0',
    ...scratchUser(scratch),
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    ...options.env,
  };
  const executablePath: string = executable ?? createRequire(import.meta.url)('electron');
  const args = [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    '--ozone-platform=x11',
    ...(options.args ?? []),
    ...(executable ? [] : [ROOT]),
  ];
  /** The console's uncaught errors and CSP violations. */
  const errors: string[] = [];
  let stderr = '';

  function watch(opened: Page) {
    opened.setDefaultTimeout(60_000);
    opened.on('pageerror', (error) => errors.push(error.message));
    opened.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    return opened;
  }
  async function launch() {
    const launched = executable
      ? await launchFused(executable, args, env)
      : await _electron.launch({ executablePath, args, env, colorScheme: null, timeout: 90_000 });
    launched.process().stderr!.on('data', (data) => (stderr += data));
    return { app: launched, page: watch(await launched.firstWindow({ timeout: 90_000 })) };
  }
  let { app, page } = await launch();

  const call = (async (name, input) => {
    await page.waitForLoadState();
    const reply = await page.evaluate(([op, value]) => (globalThis as any).pillion.call(op, value), [
      name,
      input,
    ] as const);
    if (reply.failure) throw new Error(`${reply.failure.code}: ${reply.failure.message}`);
    return reply.output;
  }) as CallOperation;

  async function runToEnd(program: string, words: string[]) {
    const child = spawn(program, words, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    const [stdout, errorText, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { stdout, stderr: errorText, code: code as number };
  }

  return {
    scratch,
    home,
    errors,
    get app() {
      return app;
    },
    /** The console. */
    get page() {
      return page;
    },
    stderr: () => stderr,
    /** The console's operations, through its own bridge. */
    call,
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    async goTo(screen: string) {
      await page.getByRole('navigation').getByRole('link', { name: screen }).click();
      await page.getByRole('heading', { level: 1, name: screen }).waitFor();
    },
    cli: (...words: string[]) => runToEnd(process.execPath, [join(ROOT, 'out/cli/pillion.js'), ...words]),
    launchAgain: () => runToEnd(executablePath, args),
    /** Does something that opens a closed console, and follows the new window. */
    async reopenBy(opening: () => unknown) {
      const [opened] = await Promise.all([app.waitForEvent('window', { timeout: 60_000 }), opening()]);
      page = watch(opened);
    },
    /** On the same port, so that browsers and agents find it again. */
    async restart(meanwhile?: () => unknown) {
      env.PILLION_PORT = new URL((await call('status', {})).mcpUrl).port;
      await app.close();
      await meanwhile?.();
      ({ app, page } = await launch());
    },
    async close() {
      await app.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
