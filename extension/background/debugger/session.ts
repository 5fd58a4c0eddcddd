import { Failure, messageOf } from '../../../shared/failure.ts';
import { onHalt } from '../halt.ts';
import type { Job } from '../job.ts';
import { requestStop } from '../stop.ts';

const IDLE_MS = 20_000;
const TINY_FILM = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };
const STORAGE_KEY = 'debuggerSessions';

/** Sends one DevTools protocol command to a tab. */
export type Send = <Result = unknown>(method: string, params?: Record<string, unknown>) => Promise<Result>;

export interface NativeDialog {
  type: string;
  message: string;
  /** Of the frame that opened it. */
  url: string;
  defaultPrompt?: string;
}

interface Session {
  ready: Promise<void>;
  users: number;
  filming?: boolean;
  idleTimer?: ReturnType<typeof setTimeout>;
  dialog?: NativeDialog;
}

type EventListener = (method: string, params: unknown) => void;

const sessions = new Map<number, Session>();
const listeners = new Set<{ tabId: number; listener: EventListener }>();
let raisedAt = 0;

/** When the first of the present sessions began, and with it the browser's banner. */
export function bannerRaisedAt(): number {
  return raisedAt;
}

function sender(tabId: number): Send {
  return (method, params) => chrome.debugger.sendCommand({ tabId }, method, params) as Promise<never>;
}

/** The browser keeps a debugger attached while the worker restarts, so the next worker must know of it. */
function persist(): void {
  void chrome.storage.session.set({ [STORAGE_KEY]: [...sessions].map(([tabId, { dialog }]) => ({ tabId, dialog })) });
}

async function restore(): Promise<void> {
  const stored = await chrome.storage.session.get(STORAGE_KEY);
  for (const { tabId, dialog } of (stored[STORAGE_KEY] ?? []) as { tabId: number; dialog?: NativeDialog }[]) {
    sessions.set(tabId, { ready: Promise.resolve(), users: 0, dialog });
    detachWhenIdle(tabId);
  }
}

function forget(tabId: number): void {
  clearTimeout(sessions.get(tabId)?.idleTimer);
  sessions.delete(tabId);
  persist();
}

function detach(tabId: number): void {
  forget(tabId);
  // It fails only when the browser has detached first.
  chrome.debugger.detach({ tabId }).catch(() => {});
}

function detachWhenIdle(tabId: number): void {
  const session = sessions.get(tabId);
  if (!session) return;
  clearTimeout(session.idleTimer);
  // Detaching would strand an open dialog: no later debugger can answer it.
  if (session.users === 0 && !session.dialog) session.idleTimer = setTimeout(() => detach(tabId), IDLE_MS);
}

async function attach(tabId: number): Promise<void> {
  try {
    await chrome.debugger.attach({ tabId }, '1.3');
    const send = sender(tabId);
    // Page.enable holds dialogs for us. Focus emulation gives a hidden tab its timers and frames back.
    await Promise.all([send('Page.enable'), send('Emulation.setFocusEmulationEnabled', { enabled: true })]);
    persist();
  } catch (error) {
    detach(tabId);
    const cause = messageOf(error).includes('chrome-extension://')
      ? 'another extension, such as a password manager, has put its own frame in this page'
      : `the browser refused it (${messageOf(error)})`;
    throw unavailable(cause);
  }
}

function unavailable(cause: string): Failure {
  return new Failure('debugger_unavailable', `This needs the debugger, but ${cause}. Use a tool that does without it.`);
}

/** A tab's debugger, attached until `release` and for 20 idle seconds more. It throws `debugger_unavailable`. */
export async function holdDebugger(job: Job, tabId = job.tab.id): Promise<{ send: Send; release: () => void }> {
  if (job.noBanner) throw unavailable('the person has set this device to "no banner"');
  if (!chrome.debugger) throw unavailable('this browser has none');
  await restored;
  job.signal.throwIfAborted();
  if (sessions.size === 0) raisedAt = Date.now();
  const session = sessions.get(tabId) ?? { ready: attach(tabId), users: 0 };
  sessions.set(tabId, session);
  session.users += 1;
  clearTimeout(session.idleTimer);
  await session.ready;
  return {
    send: sender(tabId),
    release() {
      session.users -= 1;
      detachWhenIdle(tabId);
    },
  };
}

/** Runs `work` with the debugger of the job's tab. It throws `debugger_unavailable`, naming the cause. */
export async function withDebugger<Result>(job: Job, work: (send: Send) => Promise<Result>): Promise<Result> {
  const { send, release } = await holdDebugger(job);
  try {
    return await work(send);
  } finally {
    release();
  }
}

/**
 * A hidden tab is drawn once a second at best, unless something is filming it. A screenshot waits for a frame, and
 * so, for up to 50 ms, do the page's tasks after each input. The film is 16 pixels wide, and nobody watches it.
 */
export async function keepDrawn(tabId: number, isHidden: boolean): Promise<void> {
  const session = sessions.get(tabId);
  if (!session || (session.filming ?? false) === isHidden) return;
  session.filming = isHidden;
  await (isHidden ? sender(tabId)('Page.startScreencast', TINY_FILM) : sender(tabId)('Page.stopScreencast'));
}

/** Hears a tab's protocol events until the returned function is called. */
export function onDebuggerEvent(tabId: number, listener: EventListener): () => void {
  const entry = { tabId, listener };
  listeners.add(entry);
  return () => listeners.delete(entry);
}

export async function openDialog(tabId: number): Promise<NativeDialog | undefined> {
  await restored;
  return sessions.get(tabId)?.dialog;
}

/** A page with an open dialog runs no script, so a call to it would hang. */
export async function refuseIfDialogOpen(tabId: number): Promise<void> {
  const dialog = await openDialog(tabId);
  if (!dialog) return;
  throw new Failure('dialog_open', `A ${dialog.type} dialog blocks this page. Answer it with browser_handle_dialog.`);
}

function hear(tabId: number, method: string, params: unknown): void {
  const session = sessions.get(tabId);
  if (session && method.startsWith('Page.javascriptDialog')) {
    const { type, message, url, defaultPrompt } = params as NativeDialog;
    session.dialog = method === 'Page.javascriptDialogOpening' ? { type, message, url, defaultPrompt } : undefined;
    persist();
    detachWhenIdle(tabId);
  }
  for (const entry of listeners) if (entry.tabId === tabId) entry.listener(method, params);
}

const restored = restore();

// Edge on Android has no debugger.
chrome.debugger?.onEvent.addListener(({ tabId }, method, params) => {
  if (tabId !== undefined) void restored.then(() => hear(tabId, method, params));
});

chrome.debugger?.onDetach.addListener(({ tabId }, reason) => {
  // The person pressed Cancel on the browser's banner.
  if (reason === 'canceled_by_user') void requestStop();
  if (tabId !== undefined) void restored.then(() => forget(tabId));
});

onHalt(() => {
  void restored.then(() => {
    for (const tabId of sessions.keys()) detach(tabId);
  });
});
