import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { wordsOf } from './values.ts';

const MAX_LENGTH = 300;

let waiting: string[] = [];
let dropped = 0;

/** Keeps the latest few for the agent's next result. */
export function notify(event: string, data?: unknown): void {
  const line = wordsOf(`${event.replace(/^notifications\//, '')} ${wordsOf(data, MAX_LENGTH)}`.trim(), MAX_LENGTH);
  // Some apps send each one through two of the callbacks.
  if (waiting.at(-1) === line) return;
  waiting.push(line);
  dropped += waiting.splice(0, waiting.length - APP_LIMITS.notifications).length;
}

export function takeNotifications(): string[] {
  const taken = dropped > 0 ? [`(${dropped} earlier ones were dropped)`, ...waiting] : waiting;
  [waiting, dropped] = [[], 0];
  return taken;
}
