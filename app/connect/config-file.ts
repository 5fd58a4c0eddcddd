import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';

const MAX_BYTES = 64 * 1024 * 1024;
const OWNER_ONLY = 0o600;

export interface ConfigFile {
  path: string;
  /** Where `path` leads, when it is a link. */
  realPath: string;
  exists: boolean;
  text: string;
  mode: number;
}

/** Throws, with the cause, when the file could not be replaced by an edited copy. */
export function readConfig(path: string): ConfigFile {
  const link = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!link) return { path, realPath: path, exists: false, text: '', mode: OWNER_ONLY };
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error('it is a link to a file that does not exist');
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024 / 1024} MB`);
  if (!(stats.mode & fs.constants.S_IWUSR)) throw new Error('it is read-only');
  const bytes = fs.readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not saved as UTF-8');
  const realPath = link.isSymbolicLink() ? fs.realpathSync(path) : path;
  return { path, realPath, exists: true, text: bytes.toString(), mode: stats.mode & 0o777 };
}

function replace({ realPath }: ConfigFile, text: string, mode: number): void {
  const draft = `${realPath}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode: OWNER_ONLY, flush: true });
    // The umask would cut a mode that is given at creation.
    fs.chmodSync(draft, mode);
    fs.renameSync(draft, realPath);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/**
 * Backs the file up, replaces it in one step, and runs `commit`. If any of it throws, the file is as it was. The new
 * one is its owner's alone: with a token from it, any user of this machine could drive the browsers.
 */
export function rewriteConfig(file: ConfigFile, text: string, commit: () => void): { backup?: string } {
  const stamp = new Date().toISOString().replace(/\D/g, '');
  const backup = file.exists ? `${file.path}.pillion-${stamp}.bak` : undefined;
  fs.mkdirSync(dirname(file.path), { recursive: true });
  if (backup) fs.writeFileSync(backup, file.text, { mode: OWNER_ONLY, flush: true });
  replace(file, text, OWNER_ONLY);
  try {
    commit();
  } catch (error) {
    if (file.exists) replace(file, file.text, file.mode);
    else fs.rmSync(file.path);
    throw error;
  }
  return { backup };
}
