import type { z } from 'zod';
import { Failure, parseInput } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { commandNamed, type CommandName } from './catalogue.ts';

type Arguments = Record<string, unknown>;

/** Playwright MCP's spellings, which models have learned. */
const ALIASES = new Map([
  ['ref', 'target'],
  ['selector', 'target'],
  ['startRef', 'startTarget'],
  ['endRef', 'endTarget'],
]);
const IGNORED = new Set(['element', 'startElement', 'endElement']);
const IGNORED_IN_SCREENSHOTS = new Set([...IGNORED, 'type']);
const IGNORED_IN_FIELDS = new Set([...IGNORED, 'name', 'type']);

function isObject(value: unknown): value is Arguments {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= LIMITS.nesting) {
    throw new Failure('too_deep', `The input is nested more than ${LIMITS.nesting} levels deep. Flatten it.`);
  }
  for (const child of Object.values(value)) checkNesting(child, depth + 1);
}

/** Some clients send null for every parameter that the model left out. */
function respelled(given: Arguments, ignored: Set<string>): Arguments {
  const kept = Object.entries(given).filter(([key, value]) => value !== null && !ignored.has(key));
  return Object.fromEntries(kept.map(([key, value]) => [ALIASES.get(key) ?? key, value]));
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Models quote numbers, booleans and lists, leave the quotes off digits, and give one value for a list of them. */
function fitted(value: unknown, schema: z.ZodType | undefined): unknown {
  const fits = (one: unknown): boolean => schema?.safeParse(one).success ?? true;
  if (typeof value === 'boolean' || fits(value)) return value;
  const asText = (one: unknown): unknown => (Number.isSafeInteger(one) ? String(one) : one);
  const unquoted = typeof value === 'string' ? fromJson(value) : undefined;
  return [unquoted ?? value, asText(value), [value].flat().map(asText)].find(fits) ?? value;
}

export function parseArguments(name: CommandName, given: unknown): Arguments {
  checkNesting(given);
  const schema = commandNamed(name).input;
  const ignored = name === 'browser_take_screenshot' ? IGNORED_IN_SCREENSHOTS : IGNORED;
  const input = isObject(given) ? respelled(given, ignored) : (given ?? {});
  if (isObject(input)) {
    if (typeof input.fields === 'string') input.fields = fromJson(input.fields) ?? input.fields;
    if (Array.isArray(input.fields)) {
      input.fields = input.fields.map((field: unknown) =>
        isObject(field) ? respelled(field, IGNORED_IN_FIELDS) : field,
      );
    }
    const asGiven = schema.safeParse(input);
    if (asGiven.success) return asGiven.data;
    const shape = new Map<string, z.ZodType>(Object.entries(schema.shape));
    for (const [key, value] of Object.entries(input)) input[key] = fitted(value, shape.get(key));
    checkNesting(input);
  }
  return parseInput(schema, input, `${name} takes: ${Object.keys(schema.shape).join(', ') || 'nothing'}.`);
}
