import { randomBytes, randomInt } from 'node:crypto';

export function newId(prefix: string): string {
  return `${prefix}_${randomInt(2 ** 47).toString(36)}${randomInt(36 ** 2).toString(36)}`;
}

export function newSecret(bytes = 32): string {
  return randomBytes(bytes).toString('base64url');
}
