import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import type { ProblemCode } from '../../../shared/apps/runtime.ts';

export type Fields = Record<string, unknown>;

/** A refusal that the client puts into words. */
export class Problem extends Error {
  readonly code: ProblemCode;

  constructor(code: ProblemCode, detail = '') {
    super(detail);
    this.code = code;
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

/** Lets a value of any type be asked for fields. */
export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Any value as bounded text. */
export function wordsOf(value: unknown, max: number = APP_LIMITS.description): string {
  let text;
  try {
    text = typeof value === 'string' ? value : value instanceof Error ? value.message : (JSON.stringify(value) ?? '');
  } catch {
    text = '(not JSON)';
  }
  return (text.length > max ? `${text.slice(0, max - 1)}…` : text).toWellFormed();
}

export function problemOf(error: unknown): { code: ProblemCode; detail: string } {
  return { code: error instanceof Problem ? error.code : 'page_error', detail: wordsOf(error) };
}

/** Sets a property, and returns the function that puts back what was there. */
export function override(owner: object, name: string, value: unknown): () => void {
  const before = Object.getOwnPropertyDescriptor(owner, name);
  Reflect.set(owner, name, value);
  return () => {
    if (Reflect.get(owner, name) !== value) return;
    if (before) Reflect.defineProperty(owner, name, before);
    else Reflect.deleteProperty(owner, name);
  };
}
