const listeners = new Set<() => void>();

/** Runs on Stop, pause and revocation: let go of the browser, debuggers first. */
export function onHalt(listener: () => void): void {
  listeners.add(listener);
}

export function halt(): void {
  for (const listener of listeners) listener();
}
