import type { Effect } from '../../../shared/commands/results.ts';
import { ANALYTICS } from '../../../shared/page/early.ts';
import { creditDownload } from '../data/downloads.ts';
import type { Job } from '../job.ts';
import { personActiveSince } from './person.ts';
import { addressOfNewTab, joinAgentGroup, switchBackFrom } from './placement.ts';
import { tapRequests, type RequestEnd, type RequestStart } from './requests.ts';

/** How long after its result an action is still credited with what happens in its tab. */
const LATE_MS = 5000;
const COMPILE_MS = 1000;
const MAX_EFFECTS = 20;
const MAX_ADDRESSES = 1000;
const STARTING_QUERIES = 20;
const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const ABORTED = 'net::ERR_ABORTED';

export interface Navigation {
  frameId: number;
  url: string;
  /** `dropped`: it became a download, had no content or was cancelled, and the old page stays. */
  stage: 'started' | 'committed' | 'parsed' | 'loaded' | 'dropped' | 'failed';
  error?: string;
  /** When it reached `parsed` or `dropped`. */
  since: number;
}

const watching = new Map<number, { activity: Activity; stopTap: () => void; timer?: ReturnType<typeof setTimeout> }>();

/** By tab: the address of its page, where an action's form was posted to get it. */
const posted = new Map<number, string | undefined>();

export function wasPosted(tabId: number, url = ''): boolean {
  return posted.get(tabId) === withoutHash(url);
}

export function withoutHash(url = ''): string {
  return url.split('#')[0] ?? '';
}

/** What the browser sees happen in one tab from the start of an action: its navigations, requests and effects. */
export class Activity {
  readonly effects: Effect[] = [];
  /** The frames that the action is in. Navigations and requests of the others are none of its doing. */
  readonly frameIds = new Set([0]);
  navigation?: Navigation;
  /** A frame has a new document. */
  navigated = false;
  /** The HTTP status of the page that the action led to. */
  status = 0;
  movedWithinPage = false;
  closed = false;
  openedTab = false;
  download?: { id: number; effect: Effect };
  /** New tabs that are still being put in their place. */
  placing = 0;
  readonly tabId: number;
  readonly startUrl: string;
  private readonly job: Job;
  private readonly pending = new Map<string, RequestStart>();
  private readonly scripts: (RequestStart & { endedAt: number })[] = [];
  private readonly timesAsked = new Map<string, number>();
  private postedTo?: string;
  private endedAt?: number;
  private wake?: () => void;

  constructor(job: Job, tabId: number, startUrl: string) {
    this.startUrl = startUrl;
    this.job = job;
    this.tabId = tabId;
    const earlier = watching.get(tabId);
    clearTimeout(earlier?.timer);
    const stopTap =
      earlier?.stopTap ??
      tapRequests(
        tabId,
        (request) => watching.get(tabId)?.activity.requestStarted(request),
        (request) => watching.get(tabId)?.activity.requestEnded(request),
      );
    watching.set(tabId, { activity: this, stopTap });
  }

  /** Resolves at the next event, or after this long. */
  async next(milliseconds: number): Promise<void> {
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, milliseconds);
    });
    this.job.signal.throwIfAborted();
  }

  isLoading(...types: string[]): boolean {
    return this.pending.values().some(({ type }) => types.includes(type));
  }

  /** Scripts that the network has delivered so lately that the page may still be compiling them. */
  freshScripts(frameId: number): string[] {
    const since = Date.now() - COMPILE_MS;
    return this.scripts.filter((one) => one.frameId === frameId && one.endedAt > since).map(({ url }) => url);
  }

  /** From now on, effects are reported as late ones. */
  end(): void {
    this.endedAt = Date.now();
    const entry = watching.get(this.tabId);
    if (entry?.activity !== this) return;
    entry.timer = setTimeout(() => {
      entry.stopTap();
      watching.delete(this.tabId);
    }, LATE_MS);
  }

  private get isThePersons(): boolean {
    return this.endedAt !== undefined && personActiveSince(this.tabId, this.endedAt);
  }

  add(effect: Effect): void {
    const same = ({ kind, url, method, tabId }: Effect): boolean =>
      kind === effect.kind && url === effect.url && method === effect.method && tabId === effect.tabId;
    const isFull = effect.kind === 'request' && this.effects.length >= MAX_EFFECTS;
    if (isFull || this.isThePersons || this.effects.some(same)) return;
    if (effect.url !== 'about:blank' && !this.job.allows(effect.url)) return;
    this.effects.push(effect);
    if (this.endedAt !== undefined) this.job.reportLate([effect]);
    this.wake?.();
  }

  async adoptTab(tabId: number, url: string): Promise<void> {
    if (this.isThePersons) return;
    this.placing += 1;
    // A popup may close itself at once, or be only a download.
    await switchBackFrom(tabId).catch(() => {});
    const address = await addressOfNewTab(tabId, url).catch(() => undefined);
    if (address !== undefined) this.add({ kind: 'new_tab', url: address, tabId });
    if (address !== undefined) await joinAgentGroup(tabId, this.job.agent);
    this.openedTab = true;
    this.placing -= 1;
    this.wake?.();
  }

  requestStarted(request: RequestStart): void {
    const { requestId, url, method, type, frameId } = request;
    const { origin, pathname } = new URL(url);
    const address = origin + pathname;
    // A redirect changes where the navigation is going.
    if (type.endsWith('_frame') && this.navigation?.stage === 'started' && this.navigation.frameId === frameId) {
      this.navigation.url = url;
    }
    if (type === 'main_frame') this.postedTo = method === 'POST' ? withoutHash(url) : undefined;
    if (!READ_METHODS.has(method) && type !== 'csp_report') this.add({ kind: 'request', method, url: address });
    if (this.timesAsked.size >= MAX_ADDRESSES) return;
    const times = (this.timesAsked.get(address) ?? 0) + 1;
    this.timesAsked.set(address, times);
    // What is asked for again and again is polled, but an app may start with many queries to one address.
    const isPolled = times > (this.navigated ? STARTING_QUERIES : 2);
    if (this.frameIds.has(frameId) && !isPolled && !ANALYTICS.test(address)) this.pending.set(requestId, request);
  }

  requestEnded({ requestId, type, statusCode }: RequestEnd): void {
    if (type === 'main_frame' && statusCode) this.status = statusCode;
    const request = this.pending.get(requestId);
    if (request?.type === 'script') this.scripts.push({ ...request, endedAt: Date.now() });
    if (this.pending.delete(requestId)) this.wake?.();
  }

  advance(stage: Navigation['stage'], { frameId, url, error }: { frameId: number; url: string; error?: string }): void {
    const current = this.navigation;
    if (!this.frameIds.has(frameId) || (frameId !== 0 && current?.frameId === 0)) return;
    // The old page may finish loading, or be cut short, while the new one is on its way.
    if ((stage === 'parsed' || stage === 'loaded') && current?.stage !== 'committed' && current?.stage !== 'parsed')
      return;
    if (error && !current) return;
    if (stage === 'dropped' && current?.stage === 'started' && current.url !== url) return;
    if (stage === 'committed') {
      this.navigated = true;
      if (frameId === 0) posted.set(this.tabId, this.postedTo);
      this.add({ kind: 'navigation', url });
    }
    if (stage === 'started') this.pending.clear();
    const since = stage === 'loaded' && current?.stage === 'parsed' ? current.since : Date.now();
    this.navigation = { frameId, url, stage, error, since };
    this.wake?.();
  }

  moveWithinPage({ frameId, url }: { frameId: number; url: string }): void {
    if (frameId !== 0) return;
    this.movedWithinPage = true;
    if (this.navigation?.stage === 'started' && this.navigation.url === url) this.navigation = undefined;
    this.wake?.();
  }

  close(): void {
    this.closed = true;
    this.wake?.();
  }

  /** A download does not say which tab began it. Its address does, or for a generated file its origin. */
  claimDownload({ id, url, finalUrl, referrer }: chrome.downloads.DownloadItem): void {
    const address = URL.parse(url);
    const origin = URL.parse(this.startUrl)?.origin;
    const isGenerated =
      (address?.protocol === 'data:' && !this.endedAt) || (address?.protocol === 'blob:' && address.origin === origin);
    const wasAsked = this.navigation?.url === url || this.timesAsked.has(`${address?.origin}${address?.pathname}`);
    if (!isGenerated && !wasAsked && URL.parse(referrer)?.origin !== origin && address?.origin !== origin) return;
    this.download = { id, effect: { kind: 'download', url: (isGenerated && origin) || finalUrl || url } };
    this.add(this.download.effect);
    if (!this.isThePersons) void creditDownload(this.job.agent, id);
  }

  nameDownload(id: number, path: string): void {
    if (this.download?.id !== id) return;
    this.download.effect.name = path.split(/[\\/]/).at(-1);
    this.wake?.();
  }
}

function activityOf(tabId: number): Activity | undefined {
  return watching.get(tabId)?.activity;
}

const { webNavigation } = chrome;
webNavigation.onBeforeNavigate.addListener((event) => activityOf(event.tabId)?.advance('started', event));
webNavigation.onCommitted.addListener((event) => activityOf(event.tabId)?.advance('committed', event));
webNavigation.onDOMContentLoaded.addListener((event) => activityOf(event.tabId)?.advance('parsed', event));
webNavigation.onCompleted.addListener((event) => activityOf(event.tabId)?.advance('loaded', event));
webNavigation.onErrorOccurred.addListener((event) => {
  activityOf(event.tabId)?.advance(event.error === ABORTED ? 'dropped' : 'failed', event);
});
webNavigation.onHistoryStateUpdated.addListener((event) => activityOf(event.tabId)?.moveWithinPage(event));
webNavigation.onReferenceFragmentUpdated.addListener((event) => activityOf(event.tabId)?.moveWithinPage(event));
webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
  void activityOf(sourceTabId)?.adoptTab(tabId, url);
});
chrome.tabs.onRemoved.addListener((tabId) => {
  activityOf(tabId)?.close();
  posted.delete(tabId);
});

chrome.downloads?.onCreated.addListener((item) => {
  for (const { activity } of watching.values()) activity.claimDownload(item);
});
chrome.downloads?.onChanged.addListener(({ id, filename }) => {
  if (filename?.current) for (const { activity } of watching.values()) activity.nameDownload(id, filename.current);
});
