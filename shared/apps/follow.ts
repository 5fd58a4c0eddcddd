import { Failure } from '../failure.ts';
import { ask, tidy, type AppHost } from './host.ts';
import { APP_TIMES } from './limits.ts';
import { DISCONNECTED } from './problems.ts';
import type { Step } from './replies.ts';
import type { Requests } from './runtime.ts';

export const CANCELLED = new Failure('cancelled', 'The call was cancelled, and the app stopped it.');

function timedOut(timeout: number): Failure {
  return new Failure(
    'app_timeout',
    `The tool did not finish within ${timeout / 1000} s, and was told to stop. It may have acted: look at the page before you repeat it with a longer timeout.`,
  );
}

/**
 * Starts or rejoins a call, and returns the step at which it ends or has a question for the agent.
 * The time that the person takes over a question does not count against `timeout`.
 */
export async function follow(host: AppHost, call: string, timeout: number, start?: Requests['start']): Promise<Step> {
  let asking: AbortController | undefined;
  const late = timedOut(timeout);
  let until = Date.now() + timeout;
  host.extend(timeout);

  async function askPerson(message: string): Promise<void> {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    until = Infinity;
    const confirmed = await host.confirm(message, signal).catch(() => false);
    if (signal.aborted) return;
    until = Date.now() + timeout;
    host.extend(timeout);
    await tidy(host, 'confirm', { call, message, confirmed });
  }

  try {
    for (let first = start; ; first = undefined) {
      // A page that is stuck does not even answer a poll, but then the call's own limit is the one that counts.
      const patience = { ms: Math.min(until - Date.now(), APP_TIMES.longestCall), late };
      const step = await (first ? ask(host, 'start', first, patience) : ask(host, 'next', { call }, patience));
      if (step.progress) host.progress(step.progress);
      if (step.end || (step.question && !step.question.destructive)) return step;
      if (until === Infinity) host.extend(APP_TIMES.poll);
      if (step.question) void askPerson(step.question.text);
    }
  } catch (error) {
    if (error === DISCONNECTED) {
      throw new Failure(DISCONNECTED.code, `${DISCONNECTED.message} The call was running, and may have acted.`);
    }
    const reason = error === late ? 'The call timed out' : 'The client cancelled the call';
    const stopped = await tidy(host, 'cancel', { call, reason, abandon: true });
    throw host.signal.aborted && stopped?.confirmed ? CANCELLED : error;
  } finally {
    asking?.abort();
  }
}
