import {
  outputOf,
  type Bridge,
  type ConsoleOperationName,
  type ConsoleOperations,
  type ConsoleTopic,
} from '../../shared/console/bridge.ts';
import type { OperationInput, OperationOutput } from '../../shared/operation.ts';
import { toastError } from '../ui/index.ts';

declare global {
  interface Window {
    pillion: Bridge;
  }
}

export type InputOf<Name extends ConsoleOperationName> = OperationInput<ConsoleOperations[Name]>;
export type OutputOf<Name extends ConsoleOperationName> = OperationOutput<ConsoleOperations[Name]>;

/** Rejects with a `Failure`. */
export async function call<Name extends ConsoleOperationName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  return outputOf(await window.pillion.call(name, input)) as OutputOf<Name>;
}

/** For a button whose result shows up by itself. A failure becomes a toast. */
export function run<Name extends ConsoleOperationName>(name: Name, input: InputOf<Name>): void {
  call(name, input).catch(toastError);
}

const listeners = new Set<(topic: ConsoleTopic) => void>();

window.pillion.listen((event) => {
  if ('changed' in event) for (const listener of listeners) listener(event.changed);
});

export function onChange(listener: (topic: ConsoleTopic) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
