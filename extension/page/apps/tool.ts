import { Validator, type Schema } from '@cfworker/json-schema';
import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import type { AppTool } from '../../../shared/apps/replies.ts';
import { isObject, Problem, wordsOf } from './values.ts';

const MAX_COMPLAINTS = 5;

interface Attempt {
  callId: string;
  timeout: number;
  signal: AbortSignal;
}

/** One of the page's tools, in either protocol. */
export interface Tool {
  about: AppTool;
  schema: unknown;
  /** Resolves to ABP's `{success, data, error, cancelled}`. */
  run(input: unknown, attempt: Attempt): Promise<unknown>;
  /** Asks the app to stop a call whose signal has been aborted, and says whether it agreed. */
  cancel(attempt: Attempt, reason: string): Promise<boolean>;
}

export function schemaText(schema: unknown): string | undefined {
  return isObject(schema) ? wordsOf(schema, APP_LIMITS.schemaCharacters) : undefined;
}

/**
 * Throws when a value does not fit a schema, and returns false when the schema is unusable. It runs here, in the page
 * that wrote the schema, so that a pattern which never ends can stall nobody else.
 */
export function validate(schema: unknown, value: unknown, code: 'invalid_input' | 'invalid_answer'): boolean {
  if (!isObject(schema)) return true;
  let errors;
  try {
    // The validator writes to the schema that it is given.
    ({ errors } = new Validator(JSON.parse(JSON.stringify(schema)) as Schema, { shortCircuit: false }).validate(value));
  } catch {
    return false;
  }
  if (errors.length === 0) return true;
  // An error that only says that a child failed adds nothing to the child's own.
  const specific = errors.filter(({ keyword }) => !/^(?:properties|items|prefixItems|\$ref|false)$/.test(keyword));
  const complaints = (specific.length > 0 ? specific : errors)
    .slice(0, MAX_COMPLAINTS)
    .map(({ instanceLocation, error }) => `${instanceLocation.replace(/^#\/?/, '') || 'input'}: ${error}`);
  throw new Problem(code, complaints.join(' '));
}
