import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../../../shared/failure.ts';

/** Paths get pasted in quotes, with a tilde, or as file addresses. */
export function absolutePath(pasted: string): string {
  const bare = pasted.replace(/^(["'])(.*)\1$/, '$2');
  const path = /^file:\/\/(?:localhost)?\//.test(bare) ? fileURLToPath(bare) : bare.replace(/^~(?=[\\/])/, homedir);
  if (isAbsolute(path)) return path;
  throw new Failure('invalid_path', `${bare} is not a full path. Give the whole path on the hub's machine.`);
}
