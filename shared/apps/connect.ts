import { Failure } from '../failure.ts';
import { VERSION } from '../version.ts';
import { ask, tidy, type AppHost } from './host.ts';
import { APP_TIMES } from './limits.ts';
import { cachedManifest, versionWarning } from './manifest.ts';
import type { Presence } from './replies.ts';

const LOOK_AGAIN_MS = 25;

const NO_OBJECT = new Failure(
  'app_not_ready',
  'window.abp did not appear within 10 s, or lacks initialize, call or shutdown. Call app_tools again once the page has loaded.',
);

/** An app in an extension has no manifest. */
export function offersAbp(host: AppHost, { manifestUrl }: Presence): boolean {
  return !host.web || manifestUrl !== undefined;
}

/** The client keeps the time, because a hidden page's timers are throttled. */
export async function awaitObject(host: AppHost, presence: Presence): Promise<void> {
  const until = Date.now() + APP_TIMES.step;
  for (let { ready } = presence; !ready; { ready } = await ask(host, 'discover', null)) {
    if (Date.now() > until) throw NO_OBJECT;
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
  }
}

/** Opens an ABP session, and returns our warnings about it. A failure leaves nothing of ours installed. */
export async function connect(host: AppHost, presence: Presence): Promise<string[]> {
  const { web, signal } = host;
  host.extend(3 * APP_TIMES.step);
  const manifest = web && (await cachedManifest(web, presence.manifestUrl ?? '', signal));
  await awaitObject(host, presence);
  try {
    const app = await ask(host, 'connect', { declared: manifest?.capabilities ?? [], version: VERSION });
    host.setConnected(true);
    const warning = versionWarning(app.protocolVersion) ?? versionWarning(manifest?.abp ?? '');
    return warning ? [warning] : [];
  } catch (error) {
    await tidy(host, 'disconnect', { reason: 'Connecting failed' });
    throw error;
  }
}

export async function disconnect(host: AppHost): Promise<string> {
  host.setConnected(false);
  const ended = await tidy(host, 'disconnect', { reason: 'The agent disconnected' });
  // The runtime lets go before it waits for the app's shutdown.
  return ended?.wasConnected === false ? 'No app was connected.' : 'Disconnected.';
}
