// A page may keep its own copy of `confirm` or `print`, which a stub that is installed later would miss.

/** While a call runs, this global holds what stands in for each of them. */
export const STAND_INS = '__pillionStandIns';

export type StandIns = Record<string, (args: unknown[]) => unknown>;

/** The person may be working in the same page, and what their own click or key opens is theirs. */
export function isPersons(): boolean {
  return window.event instanceof UIEvent && window.event.isTrusted;
}

/** Runs before the page's scripts. Between calls each function does what it always did. */
export function reachSavedCopies(): void {
  for (const name of ['alert', 'confirm', 'prompt', 'print'] as const) {
    const apply = (original: () => unknown, self: unknown, args: unknown[]): unknown => {
      const standIn = (Reflect.get(window, STAND_INS) as StandIns | undefined)?.[name];
      return standIn && !isPersons() ? standIn(args) : Reflect.apply(original, self, args);
    };
    Reflect.set(window, name, new Proxy(Reflect.get(window, name) as () => unknown, { apply }));
  }
}
