import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Failure } from '../../shared/failure.ts';

const DEFAULT_PORT = 7455;

export function pillionHome(): string {
  return resolve(process.env.PILLION_HOME || join(homedir(), '.pillion'));
}

/** 0 asks for any free port. */
export function pillionPort(): number {
  const text = process.env.PILLION_PORT?.trim();
  if (!text) return DEFAULT_PORT;
  if (!/^\d+$/.test(text) || Number(text) > 65_535) {
    throw new Failure('invalid_port', `PILLION_PORT is "${text}". Set it to a number up to 65535, or unset it.`);
  }
  return Number(text);
}
