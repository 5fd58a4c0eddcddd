import { Failure, parseInput } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { commandNamed, type CommandName } from './catalogue.ts';

type Arguments = Record<string, unknown>;

/** Playwright MCP's spellings, which models have learned. */
const ALIASES = new Map([
  ['ref', 'target'],
  ['startRef', 'startTarget'],
  ['endRef', 'endTarget'],
]);
const IGNORED = new Set(['element', 'startElement', 'endElement']);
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

export function parseArguments(name: CommandName, given: unknown): Arguments {
  checkNesting(given);
  const input = isObject(given) ? respelled(given, IGNORED) : (given ?? {});
  if (isObject(input) && Array.isArray(input.fields)) {
    input.fields = input.fields.map((field: unknown) =>
      isObject(field) ? respelled(field, IGNORED_IN_FIELDS) : field,
    );
  }
  const schema = commandNamed(name).input;
  return parseInput(schema, input, `${name} takes: ${Object.keys(schema.shape).join(', ') || 'nothing'}.`);
}
