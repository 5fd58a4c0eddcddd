import { APP_LIMITS, APP_TIMES } from '../../../shared/apps/limits.ts';
import type { AppError, Ending, Step } from '../../../shared/apps/replies.ts';
import type { Progress } from '../../../shared/protocol/frames.ts';
import { guardNativeUi } from './native-ui.ts';
import { takeNotifications } from './notifications.ts';
import type { OpenQuestion } from './questions.ts';
import { Result } from './result.ts';
import type { Tool } from './tool.ts';
import { fieldsOf, isObject, Problem, problemOf, wordsOf, type Fields } from './values.ts';

/** Progress is passed on at most this often. */
const PROGRESS_MS = 100;
const UNCONFIRMED: Ending = { kind: 'problem', problem: { code: 'outcome_unknown', detail: '' } };

const calls = new Map<string, Call>();
let started = 0;
let unguard: (() => void) | undefined;

/** For `pillion abp check`: by tool, the forbidden things that happened while it alone ran. */
export const offences = new Map<string, Set<string>>();

export function runningCalls(): Call[] {
  return [...calls.values()].filter(({ end }) => !end);
}

export function callNamed(id: string): Call {
  const call = calls.get(id);
  if (!call) throw new Problem('no_such_call');
  return call;
}

/** Some apps report progress under ids of their own. */
export function callFor(callId: unknown): Call | undefined {
  const running = runningCalls();
  return running.find((call) => call.callId === callId) ?? (running.length === 1 ? running[0] : undefined);
}

/** Nothing says which of several calls opened a dialog or printed, so each of them hears of it. */
function guardWhileRunning(): void {
  if (runningCalls().length === 0) {
    unguard?.();
    unguard = undefined;
    return;
  }
  unguard ??= guardNativeUi({
    intercepted(what, line) {
      const running = runningCalls();
      for (const { intercepted } of running) if (intercepted.size < APP_LIMITS.notifications) intercepted.add(line);
      const name = running.length === 1 ? running[0]?.tool.about.name : undefined;
      if (name) offences.set(name, (offences.get(name) ?? new Set<string>()).add(what));
    },
    printed: () => runningCalls().forEach((call) => (call.printed = true)),
    downloaded: (file) => runningCalls().forEach(({ downloads }) => downloads.push(file)),
  });
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, ms);
    signal.addEventListener('abort', reject);
  });
}

function errorOf(given: unknown): AppError {
  const { code, message, retryable, retryAfter, details, alternatives } = isObject(given)
    ? given
    : ({ message: given } as Fields);
  return {
    code: (typeof code === 'string' && wordsOf(code, 100)) || 'OPERATION_FAILED',
    message: wordsOf(message) || 'No message was given.',
    retryable: retryable === true,
    retryAfter: Number.isFinite(retryAfter) ? Math.max(0, retryAfter as number) : undefined,
    details: (details ?? alternatives) === undefined ? undefined : wordsOf({ details, alternatives }),
  };
}

/** One attempt at a tool, from its start until the client has all of its result. */
export class Call {
  readonly id: string;
  /** What the app knows it by. Each attempt has its own. */
  readonly callId: string;
  readonly tool: Tool;
  readonly timeout: number;
  readonly questions: OpenQuestion[] = [];
  readonly intercepted = new Set<string>();
  readonly downloads: Fields[] = [];
  readonly #abort = new AbortController();
  readonly signal = this.#abort.signal;
  /** The question that the agent has been handed. Nobody follows the call until it answers. */
  parkedAt: OpenQuestion | undefined;
  printed = false;
  reports = 0;
  end: Ending | undefined;
  result: Result | undefined;
  #progress: Progress | undefined;
  #reportedAt = -Infinity;
  #woken = Promise.withResolvers<void>();
  #expiry: number | undefined;

  constructor(id: string, tool: Tool, input: unknown, timeout: number, delay: number) {
    this.id = id;
    this.callId = `${id}-${++started}`;
    this.tool = tool;
    this.timeout = timeout;
    calls.set(id, this);
    guardWhileRunning();
    const aborted: Ending = tool.about.protocol === 'ABP' ? { kind: 'cancelled' } : UNCONFIRMED;
    const running = delay > 0 ? pause(delay, this.signal).then(() => tool.run(input, this)) : tool.run(input, this);
    running.then(
      (reply) => this.#finish(() => this.#endingOf(reply)),
      (error: unknown) =>
        this.#finish(() => (this.signal.aborted ? aborted : { kind: 'error', error: errorOf(error) })),
    );
  }

  wake(): void {
    this.#woken.resolve();
    this.#woken = Promise.withResolvers();
  }

  report(progress: Progress): void {
    this.reports += 1;
    const isFirstWaiting = !this.#progress;
    this.#progress = progress;
    if (isFirstWaiting) this.wake();
  }

  /** Waits for something to tell, or for the end of a poll. */
  async next(): Promise<Step> {
    this.keep();
    for (const until = performance.now() + APP_TIMES.poll; ;) {
      const question = this.questions[0]?.delivered === false ? this.questions[0] : undefined;
      const left = (this.#progress ? this.#reportedAt + PROGRESS_MS : until) - performance.now();
      if (this.end || question || left <= 0) return this.#step(question);
      const timer = setTimeout(() => this.wake(), Math.ceil(left));
      await this.#woken.promise;
      clearTimeout(timer);
    }
  }

  /** A client that has gone must not leave the page's dialogs switched off, or its memory full. */
  keep(): void {
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => void this.cancel('The client has gone', true), APP_TIMES.abandoned);
  }

  /** Says whether the app agreed. If it does not, its own result stands, unless the call is abandoned. */
  async cancel(reason: string, abandon: boolean): Promise<boolean> {
    const isRunning = !this.end;
    if (isRunning) this.#abort.abort(new DOMException(reason, 'AbortError'));
    for (const question of this.questions) question.answer(undefined);
    if (abandon) this.release();
    if (!isRunning) return false;
    const agreed = await this.tool.cancel(this, reason);
    // An app that knows only the signal ends the call within this task.
    await scheduler.postTask(() => undefined, { priority: 'user-blocking' });
    if (agreed) this.#finish(() => ({ kind: 'cancelled' }));
    const stopped = this.end?.kind === 'cancelled';
    if (abandon) this.#finish(() => ({ kind: 'cancelled' }));
    return stopped;
  }

  release(): void {
    clearTimeout(this.#expiry);
    if (calls.get(this.id) === this) calls.delete(this.id);
    guardWhileRunning();
  }

  #step(question: OpenQuestion | undefined): Step {
    const { end } = this;
    const progress = this.#progress;
    this.#progress = undefined;
    if (progress) this.#reportedAt = performance.now();
    if (end) {
      if (end.kind !== 'result' || end.text !== undefined) this.release();
      // An error has no room for notifications, so they wait for the next result.
      return {
        progress,
        end,
        intercepted: [...this.intercepted],
        notifications: end.kind === 'result' ? takeNotifications() : [],
      };
    }
    if (!question) return { progress };
    question.delivered = true;
    if (!question.destructive) this.parkedAt = question;
    return { progress, question: { text: question.text, destructive: question.destructive } };
  }

  #endingOf(reply: unknown): Ending {
    const { success, data, error, cancelled } = fieldsOf(reply);
    if (cancelled === true) return { kind: 'cancelled' };
    if (success === false) return { kind: 'error', error: errorOf(error) };
    if (success !== true) throw new Problem('malformed_reply', wordsOf(reply, 200));
    const result = (this.result = new Result(data));
    // What the tool returned outranks what was intercepted.
    const returnsFiles = result.parts.length > 0;
    if (!returnsFiles) result.addDownloads(this.downloads);
    return { kind: 'result', text: result.inline(), parts: result.parts, printed: this.printed && !returnsFiles };
  }

  #finish(ending: () => Ending): void {
    if (this.end) return;
    try {
      this.end = ending();
    } catch (error) {
      this.end = { kind: 'problem', problem: problemOf(error) };
    }
    for (const question of this.questions) question.answer(undefined);
    guardWhileRunning();
    this.wake();
  }
}
