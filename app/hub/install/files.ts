import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

const STAMP_FILE = 'build.json';

/**
 * An extension's files by their path within it. The build stamp comes last, because a running extension reloads when
 * that changes, and so must find all the rest in place.
 */
export function readExtension(folder: string): Record<string, Uint8Array> {
  const names = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .toSorted((a, b) => Number(a === STAMP_FILE) - Number(b === STAMP_FILE));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}
