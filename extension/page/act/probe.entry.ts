// Runs in the page's world before its scripts, since pages keep their own copies of `fetch` and `confirm`.
// Between actions its proxies have no traps, so they behave as the originals do.
import { ANALYTICS } from '../../../shared/page/early.ts';
import { reachSavedCopies } from '../apps/saved-copies.ts';
import { PROBE_ANSWER, PROBE_ASK, PROBE_CHOOSER, type ProbeRequest, type ProbeState } from './probe-protocol.ts';

const SHORT_TIMER_MS = 500;
const TIMER_CHAIN_MS = 1000;
const FRAME_MS = 16;
/** A page may cancel a timer with a `clearTimeout` that we never saw. */
const LOST_TIMER_MS = 1500;
const MAX_MESSAGES = 300;

type Native = (...args: unknown[]) => unknown;
type Trap = (call: (args?: unknown[]) => unknown, args: unknown[], self: unknown, action: Action) => unknown;
/** The timers that led from the action's input to the code that is running. */
type Chain = { delay: number; source: string }[];

interface Action extends Extract<ProbeRequest, { type: 'begin' }>, Pick<ProbeState, 'turns' | 'dialog' | 'popup'> {
  requests: number;
  messages: number;
  timers: Map<string, { due: number; runNow: () => void }>;
  loading?: boolean;
  /** Set while a task of the action runs. */
  running?: Chain;
  latest?: Chain;
}

// Pages often have globals of their own by these names.
const { scheduler, performance, Request, URL } = window;
const dispatch = dispatchEvent.bind(window);
const late = document.readyState !== 'loading';
const hooks: [ProxyHandler<Native>, Trap][] = [];
const requestChains = new WeakMap<object, Chain>();
let current: Action | undefined;
let prototypesHooked = false;

function hook(owner: object, name: string, trap: Trap): Native {
  const original = Reflect.get(owner, name) as Native;
  const handler: ProxyHandler<Native> = {};
  hooks.push([handler, trap]);
  Reflect.set(owner, name, new Proxy(original, handler));
  return original;
}

function claim(action: Action, chain: Chain): void {
  action.turns += 1;
  action.running = action.latest = chain;
  // The highest priority ends the claim before a poller's timer can run under it.
  void scheduler.postTask?.(() => (action.running = undefined), { priority: 'user-blocking' });
}

/** Why the running code runs, or nothing when the action is not the reason. */
function chainOf(action: Action): Chain | undefined {
  if (action.running) return action.running;
  if (action.loading) return action.latest;
  // Frameworks carry on in message and other events. Timers have no event, so pollers fall through.
  const source = window.event?.target;
  if (source instanceof XMLHttpRequest) return requestChains.get(source);
  return source && !(source instanceof WebSocket || source instanceof EventSource) ? action.latest : undefined;
}

const followPromise: Trap = (call, _args, _self, action) => {
  const chain = chainOf(action);
  const promise = call() as Promise<unknown>;
  if (!chain) return promise;
  action.requests += 1;
  return promise.finally(() => {
    action.requests -= 1;
    claim(action, chain);
  });
};

function isShort(chain: Chain, delay: number, source: string): boolean {
  const repeats = chain.filter((link) => link.delay === delay && link.source === source).length;
  const waited = chain.reduce((sum, link) => sum + link.delay, delay);
  // A timer that keeps setting itself again is a poller or an animation.
  return delay <= SHORT_TIMER_MS && waited <= TIMER_CHAIN_MS && repeats < (delay > FRAME_MS ? 2 : 4);
}

function hookTimers(start: string, cancels: string[], isFrame: boolean): void {
  const [cancel] = cancels.map((name) =>
    hook(window, name, (call, [id], _self, action) => {
      action.timers.delete(start + String(id));
      return call();
    }),
  );
  hook(window, start, (call, [callback, ...rest], _self, action) => {
    const chain = chainOf(action);
    if (!chain || typeof callback !== 'function') return call();
    const delay = isFrame ? FRAME_MS : Number(rest[0]) || 0;
    const source = String(callback).slice(0, 200);
    if (!isShort(chain, delay, source)) return call();
    const run = (...args: unknown[]): void => {
      action.timers.delete(start + String(id));
      claim(action, [...chain, { delay, source }]);
      Reflect.apply(callback, window, args);
    };
    const id = call([run, ...rest]);
    const runNow = (): void => {
      cancel?.(id);
      run(...(isFrame ? [performance.now()] : rest.slice(1)));
    };
    action.timers.set(start + String(id), { due: performance.now() + delay, runNow });
    return id;
  });
}

/** Pages look these up on each call, so they can wait until an agent first acts here. */
function hookPrototypes(): void {
  prototypesHooked = true;
  for (const name of ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData']) {
    hook(Response.prototype, name, followPromise);
  }
  for (const name of ['text', 'arrayBuffer']) hook(Blob.prototype, name, followPromise);
  hook(ReadableStreamDefaultReader.prototype, 'read', followPromise);
  hook(XMLHttpRequest.prototype, 'send', (call, _args, self, action) => {
    const chain = chainOf(action);
    const request = self as XMLHttpRequest;
    if (chain) requestChains.set(request, chain);
    call();
    // A synchronous request has ended already.
    if (!chain || request.readyState === XMLHttpRequest.DONE) return;
    action.requests += 1;
    const end = (): void => {
      action.requests -= 1;
      claim(action, chain);
    };
    request.addEventListener('loadend', end, { once: true });
  });
  // The guard keeps file choosers off the person's screen, but cannot see an input outside the document.
  for (const [owner, name] of [
    [HTMLElement.prototype, 'click'],
    [HTMLInputElement.prototype, 'showPicker'],
  ] as const) {
    hook(owner, name, (call, _args, self) => {
      if (!(self instanceof HTMLInputElement) || self.type !== 'file') return call();
      const detached = !self.isConnected;
      if (detached) document.documentElement.append(self);
      self.dispatchEvent(new Event(PROBE_CHOOSER, { composed: true }));
      if (detached) self.remove();
    });
  }
  hook(Element.prototype, 'animate', (call, [, options], self, action) => {
    const animation = call() as Animation;
    const chain = chainOf(action);
    const delay = Number(animation.effect?.getComputedTiming().endTime);
    // Components open and close with these, and carry on when they finish. A ripple holds nothing.
    const holdsContent = (self as Element).hasChildNodes() && !(options as KeyframeEffectOptions)?.pseudoElement;
    if (!chain || !holdsContent || !isShort(chain, delay, 'animate')) return animation;
    const key = `animate${action.turns++}`;
    const end = (): void => {
      if (action.timers.delete(key)) claim(action, [...chain, { delay, source: 'animate' }]);
    };
    for (const type of ['finish', 'cancel']) animation.addEventListener(type, end);
    const runNow = (): void => {
      end();
      animation.finish();
      animation.dispatchEvent(new AnimationPlaybackEvent('finish'));
    };
    action.timers.set(key, { due: performance.now() + delay, runNow });
    return animation;
  });
  // React renders in slices, and posts itself a message for each.
  hook(MessagePort.prototype, 'postMessage', (call, _args, _self, action) => {
    if (chainOf(action) && action.messages++ < MAX_MESSAGES) action.turns += 1;
    return call();
  });
}

reachSavedCopies();
hookTimers('setTimeout', ['clearTimeout', 'clearInterval'], false);
hookTimers('requestAnimationFrame', ['cancelAnimationFrame'], true);

hook(window, 'fetch', (call, args, self, action) => {
  const [resource, options] = args as [Request | string, RequestInit | undefined];
  const address = resource instanceof Request ? resource.url : resource;
  const nobodyWaits = options?.keepalive || options?.mode === 'no-cors';
  const reports = options?.method?.toUpperCase() === 'POST' && ANALYTICS.test(address);
  return nobodyWaits || reports ? call() : followPromise(call, args, self, action);
});

hook(window, 'open', (call, [url = '', , features = ''], _self, action) => {
  // With `noopener` a refusal looks like success, so the worker opens the tab itself.
  const opened = action.synthetic && /noopener|noreferrer/.test(features as string) ? null : call();
  const address = URL.parse(url as string, document.baseURI)?.href;
  const blocked = action.synthetic && !opened;
  if (url && address) action.popup = { url: address, blocked };
  else if (blocked) action.popup = { url: 'about:blank', blocked };
  return opened;
});

// Without the debugger, nothing could answer a real dialog. It is cancelled and reported, unless told to accept it.
for (const [type, cancelled] of Object.entries({ alert: undefined, confirm: false, prompt: null })) {
  hook(window, type, (call, [text = '', preset = ''], _self, action) => {
    if (!action.synthetic) return call();
    const message = String(text);
    const { accept } = action;
    if (type === 'alert' || accept?.message !== message) {
      action.dialog ??= { type, message };
      return cancelled;
    }
    action.accept = undefined;
    return type === 'confirm' ? true : (accept.text ?? preset);
  });
}

function setAction(action: Action | undefined): void {
  current = action;
  if (!prototypesHooked) hookPrototypes();
  for (const [handler, trap] of hooks) {
    handler.apply =
      action &&
      ((original, self, args: unknown[]) =>
        trap((changed = args) => Reflect.apply(original, self, changed), args, self, action));
  }
}

/** A tab in the background gets a frame or a timer a second at best, so the action's own are run when they fall due. */
function runDueTimers(action: Action): void {
  const now = performance.now();
  for (const [key, { due, runNow }] of action.timers) {
    if (now > due + LOST_TIMER_MS) action.timers.delete(key);
    else if (now >= due && (document.hidden || !action.visible) && !late) return runNow();
  }
}

addEventListener(PROBE_ASK, (event) => {
  const request = JSON.parse((event as CustomEvent<string>).detail) as ProbeRequest;
  event.preventDefault();
  if (request.type === 'end') setAction(undefined);
  if (request.type === 'begin') setAction({ ...request, turns: 0, requests: 0, messages: 0, timers: new Map() });
  if (!current || request.type === 'ping') return;
  if (request.type === 'claim') return claim(current, []);
  if (request.type === 'poll') {
    current.loading = request.loading;
    runDueTimers(current);
  }
  const { requests, timers, turns, dialog, popup } = current;
  const state: ProbeState = { pending: requests + timers.size, turns, late, dialog, popup };
  dispatch(new CustomEvent(PROBE_ANSWER, { detail: JSON.stringify(state) }));
});
