import type { LibrarySettings } from '../../../shared/library/settings.ts';
import { settingsIn, Stored, type Lasting, type Passing } from '../../../shared/library/stored.ts';

export const lasting = new Stored<Lasting>(chrome.storage.local);
export const passing = new Stored<Passing>(chrome.storage.session);

export const readSettings = (): Promise<LibrarySettings> => settingsIn(lasting);

let last: Promise<unknown> = Promise.resolve();

/** Runs one piece of work at a time. Whatever reads and then writes the library or its records goes through here. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = last.then(work);
  last = result.catch(() => undefined);
  return result;
}
