import type { DevToolsPipe } from './pipe.ts';

export interface NetworkRules {
  /** Decides each http and https request. */
  allows(url: string): boolean;
  /** Sites, with their subdomains, that no WebSocket may reach. */
  denied(): string[];
}

/** Each event has some of these. */
interface EventFields {
  sessionId: string;
  requestId: string;
  url: string;
  request: { url: string };
}

/** Each new page, frame and worker is held until it has the rules. */
const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [...['browser', 'browser_ui', 'tab'].map((type) => ({ type, exclude: true })), {}],
};

/** DevTools cannot intercept or block a WebSocket, but it can take the addresses that match a pattern offline. */
function offlineFor(site: string): object {
  const host = site.startsWith('[') ? site.replaceAll(':', '\\:') : `{*.}?${site.replace(/\.$/, '')}{.}?`;
  return { urlPattern: `ws{s}?://${host}:*`, offline: true, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
}

/** Holds everything that runs in a hosted browser to the denylist. */
export class NetworkGuard {
  readonly #pipe: DevToolsPipe;
  readonly #rules: NetworkRules;
  /** By session, the addresses of its open WebSockets by their ids. */
  readonly #sessions = new Map<string, Map<string, string>>();

  constructor(pipe: DevToolsPipe, rules: NetworkRules) {
    this.#pipe = pipe;
    this.#rules = rules;
    // A target may close at any step.
    pipe.on('event', (method, params, session) => void this.#hear(method, params, session).catch(() => undefined));
  }

  /** Rejects in a browser that is too old to keep the rules. */
  async start(session: string): Promise<void> {
    await this.#restrict(session);
    await this.#pipe.send('Fetch.enable', { patterns: [{ urlPattern: 'http*' }] });
    await this.#pipe.send('Target.setAutoAttach', AUTO_ATTACH);
  }

  /** Whether a WebSocket is open to a site that has been denied since. Going offline would only delay its messages. */
  isBreached(): boolean {
    const urls = this.#sessions.values().flatMap((sockets) => sockets.values());
    return urls.some((url) => !this.#rules.allows(url.replace(/^ws/, 'http')));
  }

  /** Call it when the denied sites have changed. */
  update(): void {
    for (const session of this.#sessions.keys()) this.#restrict(session).catch(() => undefined);
  }

  #restrict(session: string): Promise<unknown> {
    const matchedNetworkConditions = this.#rules.denied().map(offlineFor);
    return this.#pipe.send('Network.emulateNetworkConditionsByRule', { matchedNetworkConditions }, session);
  }

  /** A worker that is held answers nothing, so the steps are sent together. They are carried out in order. */
  async #admit(session: string): Promise<void> {
    this.#sessions.set(session, new Map());
    await Promise.all([
      // The conditions apply only while the domain is on. No response is kept for it.
      this.#pipe.send(
        'Network.enable',
        { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 },
        session,
      ),
      this.#restrict(session),
      this.#pipe.send('Target.setAutoAttach', AUTO_ATTACH, session),
      this.#pipe.send('Runtime.runIfWaitingForDebugger', {}, session),
    ]);
  }

  async #hear(method: string, params: unknown, session = ''): Promise<void> {
    const { sessionId, requestId, url, request } = params as EventFields;
    if (method === 'Target.attachedToTarget') return this.#admit(sessionId);
    // A service worker that starts again is held again.
    if (method === 'Inspector.targetReloadedAfterCrash') return this.#admit(session);
    if (method === 'Target.detachedFromTarget') this.#sessions.delete(sessionId);
    if (method === 'Network.webSocketCreated') this.#sessions.get(session)?.set(requestId, url);
    if (method === 'Network.webSocketClosed') this.#sessions.get(session)?.delete(requestId);
    if (method !== 'Fetch.requestPaused') return;
    if (this.#rules.allows(request.url)) return this.#pipe.send('Fetch.continueRequest', { requestId });
    return this.#pipe.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  }
}
