import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/failure.ts';

/** The operating system's key store, where the entry point has one. */
export interface Vault {
  encrypt(text: string): Buffer;
  decrypt(bytes: Buffer): string;
}

const IV_BYTES = 12;
const TAG_BYTES = 16;

export function writePrivate(path: string, bytes: Buffer): void {
  writeFileSync(`${path}.new`, bytes, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

/**
 * Seals commands and results in the database. Its key is an owner-only file and never in the vault, because the
 * tray app and the headless hub must both be able to open the same queue.
 */
export class Sealer {
  readonly #key: Buffer;

  constructor(home: string) {
    const path = join(home, 'data.key');
    if (!existsSync(path)) writePrivate(path, randomBytes(32));
    this.#key = readFileSync(path);
    if (this.#key.length !== 32) {
      throw new Failure(
        'key_damaged',
        `${path} is damaged. Restore it, or delete it and lose only the queued commands.`,
      );
    }
  }

  seal(value: unknown): Buffer {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#key, iv);
    return Buffer.concat([iv, cipher.update(JSON.stringify(value), 'utf8'), cipher.final(), cipher.getAuthTag()]);
  }

  /** Undefined when the key has been replaced since. */
  open<Value>(sealed: Buffer): Value | undefined {
    try {
      const decipher = createDecipheriv('aes-256-gcm', this.#key, sealed.subarray(0, IV_BYTES));
      decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      const text = Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(text.toString()) as Value;
    } catch {
      return undefined;
    }
  }

  /** Keyed, so that a stored fingerprint cannot be used to guess a typed password. */
  fingerprint(value: unknown): string {
    return hash('sha256', this.#key.toString('hex') + JSON.stringify(value), 'base64url');
  }
}

/** Reads the owner-only file `name`, which `create` fills the first time. */
export function lastingSecret(home: string, name: string, create: () => string): string {
  const path = join(home, name);
  if (!existsSync(path)) writePrivate(path, Buffer.from(create()));
  return readFileSync(path, 'utf8');
}
