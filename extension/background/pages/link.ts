import { Failure, messageOf } from '../../../shared/failure.ts';
import { PAGE_PORT, type FromPage, type ToPage } from '../../../shared/page/core.ts';
import { onDebuggerEvent, refuseIfDialogOpen } from '../debugger/session.ts';
import { departureOf } from './departures.ts';
import { numbersOf, saveNumbers, type TabNumbers } from './numbers.ts';

/** One document in a tab. */
export interface Frame {
  tabId: number;
  frameId: number;
  documentId: string;
  /** The `2` of `f2e7`; 0 at the top. */
  number: number;
  /** The address that policy goes by: a srcdoc or blank frame has its parent's. */
  url: string;
  parent?: Frame;
}

const PATIENCE_MS = 10_000;
const PING_MS = 1000;

interface Link {
  port: chrome.runtime.Port;
  numbers: TabNumbers;
  heardAt: number;
  waiting: Map<number, PromiseWithResolvers<unknown>>;
}

/** By document id. */
const links = new Map<string, Promise<Link>>();
const closeListeners = new Set<(frame: Frame) => void>();
let lastId = 0;

export function onLinkClosed(listener: (frame: Frame) => void): void {
  closeListeners.add(listener);
}

export function pageChanged(): Failure {
  return new Failure('page_changed', 'The page navigated or closed meanwhile. Take a new snapshot.');
}

function unresponsive(): Failure {
  return new Failure(
    'page_unresponsive',
    'The page does not answer: it is busy or frozen, or shows a dialog that only the person can close. Try again, or reload it.',
  );
}

function closed(frame: Frame): void {
  links.delete(frame.documentId);
  for (const listener of closeListeners) listener(frame);
}

function topOf(frame: Frame): Frame {
  return frame.parent ? topOf(frame.parent) : frame;
}

async function open(frame: Frame, left: AbortSignal): Promise<Link> {
  const { tabId, documentId } = frame;
  const numbers = await numbersOf(tabId);
  try {
    // Naming the document means that a frame which has just moved to a denied site gets no script.
    await chrome.scripting.executeScript({
      target: { tabId, documentIds: [documentId] },
      files: ['page.js'],
      injectImmediately: true,
    });
  } catch (error) {
    closed(frame);
    if (/No (?:document|frame|tab) with|was removed|was closed/i.test(messageOf(error))) throw pageChanged();
    if (messageOf(error).includes('error page')) {
      throw new Failure(
        'page_unavailable',
        "The page did not load, and shows the browser's error. Use browser_navigate.",
      );
    }
    throw new Failure(
      'page_unavailable',
      `The browser lets no extension into this page (${messageOf(error)}). Go to another address.`,
    );
  }
  if (left.aborted) {
    closed(frame);
    throw pageChanged();
  }
  const port = chrome.tabs.connect(tabId, { documentId, name: PAGE_PORT });
  const link: Link = { port, numbers, heardAt: 0, waiting: new Map() };
  port.onMessage.addListener((message: FromPage) => {
    link.heardAt = Date.now();
    if (message.type !== 'answer') return;
    if (frame.number === 0 && message.nextRef > numbers.nextRef) {
      numbers.nextRef = message.nextRef;
      saveNumbers(tabId, numbers);
    }
    const call = link.waiting.get(message.id);
    link.waiting.delete(message.id);
    if (message.failure) call?.reject(new Failure(message.failure.code, message.failure.message));
    else call?.resolve(message.output);
  });
  const end = (): void => {
    left.removeEventListener('abort', end);
    port.disconnect();
    closed(frame);
    for (const call of link.waiting.values()) call.reject(pageChanged());
    link.waiting.clear();
  };
  left.addEventListener('abort', end);
  port.onDisconnect.addListener(() => {
    // Reading it tells the browser that a port closed by the back/forward cache is expected.
    Reflect.get(chrome.runtime, 'lastError');
    end();
  });
  return link;
}

function post(link: Link, message: ToPage): boolean {
  try {
    link.port.postMessage(message);
    return true;
  } catch {
    // The port closed, and its event is on the way.
    return false;
  }
}

/** Injects the page script, unless it is there or on its way. */
export function linkTo(frame: Frame): Promise<Link> {
  const left = departureOf(topOf(frame));
  if (left.aborted) return Promise.reject(pageChanged());
  const opening = links.get(frame.documentId) ?? open(frame, left);
  links.set(frame.documentId, opening);
  return opening;
}

/** Runs an operation in a frame, injecting the page script first if need be. It never hangs. */
export async function request(frame: Frame, op: string, input: unknown, signal: AbortSignal): Promise<unknown> {
  await refuseIfDialogOpen(frame.tabId);
  signal.throwIfAborted();
  const id = ++lastId;
  const startedAt = Date.now();
  const call = Promise.withResolvers<unknown>();
  let link: Link | undefined;
  let ended = false;

  const abort = (): void => call.reject(signal.reason);
  signal.addEventListener('abort', abort);
  const stopHearing = onDebuggerEvent(frame.tabId, (method) => {
    if (method === 'Page.javascriptDialogOpening') refuseIfDialogOpen(frame.tabId).catch(call.reject);
  });
  const watchdog = setInterval(() => {
    if (Date.now() - Math.max(startedAt, link?.heardAt ?? 0) > PATIENCE_MS) call.reject(unresponsive());
    else if (link) post(link, { type: 'ping' });
  }, PING_MS);

  linkTo(frame).then((opened) => {
    if (ended) return;
    link = opened;
    link.waiting.set(id, call);
    const nextRef = frame.number === 0 ? link.numbers.nextRef : 1;
    const startBy = startedAt + PATIENCE_MS;
    if (!post(link, { type: 'call', id, op, input, startBy, frame: frame.number, nextRef })) call.reject(pageChanged());
  }, call.reject);

  try {
    return await call.promise;
  } finally {
    ended = true;
    clearInterval(watchdog);
    stopHearing();
    signal.removeEventListener('abort', abort);
    if (link?.waiting.delete(id)) post(link, { type: 'cancel', id });
  }
}
