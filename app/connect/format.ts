import type { ServerEntry } from '../../shared/console/connect.ts';

export type Table = Record<string, unknown>;

export interface EntryChange {
  section: string;
  entry: ServerEntry;
  /** Keys of an earlier entry that `entry` replaces or makes wrong. */
  stale: string[];
  eol: string;
}

/** A syntax of configuration files. Errors name the fault and its line, and never quote the file, which holds keys. */
export interface Format {
  parse(text: string): unknown;
  edit(text: string, change: EntryChange): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
