import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type ElectronApplication } from 'playwright';
import { until } from './util.ts';

/** Playwright's Electron driver needs `--inspect`, which the release fuses turn off. This reaches only the windows. */
export async function launchFused(executable: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(executable, [...args, '--remote-debugging-port=0'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (data) => (said += data));
  const address = await until('the packaged app to start', () => /DevTools listening on (\S+)/.exec(said)?.[1]);
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return {
    process: () => child,
    firstWindow: () => until('the console', () => context!.pages()[0]),
    evaluate: () => Promise.reject(new Error('The fuses keep tests out of the main process of a packaged app.')),
    async close() {
      child.kill('SIGTERM');
      await exited;
    },
  } as unknown as ElectronApplication;
}
