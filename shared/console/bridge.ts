import { Failure, type FailureData } from '../failure.ts';
import type { desktopOperations } from './desktop.ts';
import type { Operations } from './operations.ts';
import type { Topic } from './topics.ts';

export type ConsoleOperations = Operations & typeof desktopOperations;
export type ConsoleOperationName = keyof ConsoleOperations;
export type ConsoleTopic = Topic | 'preferences';

export type Reply = { output: unknown } | { failure: FailureData };

export function outputOf(reply: Reply): unknown {
  if ('failure' in reply) throw new Failure(reply.failure.code, reply.failure.message);
  return reply.output;
}

/** Something changed, or the person chose a place in the console from the tray or a notification. */
export type ConsoleEvent = { changed: ConsoleTopic } | { show: string };

/** All that the sandboxed console can reach, as `window.pillion`. */
export interface Bridge {
  call(name: ConsoleOperationName, input: unknown): Promise<Reply>;
  listen(listener: (event: ConsoleEvent) => void): void;
}

export const EVENT_CHANNEL = 'pillion:event';

export function channelOf(operationName: string): string {
  return `pillion:call:${operationName}`;
}
