import { Option, type Command } from 'commander';
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { commandNamed, type CommandName } from '../../shared/commands/catalogue.ts';
import type { Outcome } from '../../shared/commands/outcome.ts';
import { Failure } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import { toToolResult } from '../agents/format/result.ts';
import { TOOL_NAMES } from '../agents/tools.ts';
import { askAs } from './local-agent.ts';
import { JSON_OPTION, print, type JsonOption } from './output.ts';

const BAR_WIDTH = 24;

export const AS_OPTION = ['--as <agent>', 'the agent to act as when PILLION_TOKEN is not set', 'cli'] as const;

interface VerbOptions extends JsonOption {
  as: string;
  wait: boolean;
  out?: string;
}

/** `browser_tab_open` is `tab-open`, and `archive_create` is `archive-create`. */
export function verbOf(name: CommandName): string {
  return name.replace(/^browser_/, '').replaceAll('_', '-');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure('invalid_arguments', `${text.slice(0, 100)} is not JSON. Quote it for your shell.`);
  }
}

/** Text stays text, a list of text takes several values, and anything else is JSON. */
function optionFor(key: string, schema: z.ZodType): Option {
  const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const inner =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? (schema.unwrap() as z.ZodType) : schema;
  const isText = (each: unknown): boolean => each instanceof z.ZodString || each instanceof z.ZodEnum;
  if (inner.safeParse(true).success && !inner.safeParse({}).success)
    return new Option(`${flag} [true|false]`, schema.description).preset('true').argParser(parseJson);
  if (isText(inner))
    return new Option(`${flag} <${inner instanceof z.ZodEnum ? inner.options.join('|') : 'text'}>`, schema.description);
  if (inner instanceof z.ZodArray && isText(inner.element)) return new Option(`${flag} <text...>`, schema.description);
  return new Option(`${flag} <${inner instanceof z.ZodNumber ? 'number' : 'json'}>`, schema.description).argParser(
    parseJson,
  );
}

function drawProgress({ progress, total }: Progress): void {
  const filled = total ? Math.round((Math.min(progress, total) / total) * BAR_WIDTH) : 0;
  process.stderr.write(`\r[${'#'.repeat(filled).padEnd(BAR_WIDTH)}] ${progress}${total ? ` of ${total}` : ''}\x1b[K`);
}

export async function callTool(name: CommandName, input: object, options: VerbOptions): Promise<Outcome> {
  const ask = askAs(options.as);
  const onProgress = process.stderr.isTTY ? drawProgress : undefined;
  const call = (tool: string, given: object): Promise<Outcome> =>
    ask({ op: 'call', name: tool, input: given, as: 'data' }, { session: '', onProgress });
  let outcome = await call(name, input);
  if (outcome.status === 'pending' && options.wait) console.error(`${outcome.state} ${outcome.ticket}: waiting…`);
  while (outcome.status === 'pending' && options.wait) outcome = await call('browser_poll', { ticket: outcome.ticket });
  if (onProgress) process.stderr.write('\r\x1b[K');
  return outcome;
}

async function runTool(name: CommandName, input: object, options: VerbOptions): Promise<void> {
  const outcome = await callTool(name, input, options);
  const { content, isError } = toToolResult(outcome);
  const lines = content.flatMap((part) => {
    if (part.type !== 'image') return part.type === 'text' ? [part.text] : [];
    if (options.out) writeFileSync(options.out, part.data, 'base64');
    return [options.out ? `Saved the picture as ${options.out}.` : 'Add --out FILE to save the picture.'];
  });
  print(options, outcome, lines);
  if (isError) process.exitCode = 1;
}

/** One verb for each tool. Its required text parameters may also be given in order, without their flags. */
export function addToolVerbs(program: Command): void {
  for (const name of TOOL_NAMES) {
    const { description, input } = commandNamed(name);
    const parameters = Object.entries(input.shape) as [string, z.ZodType][];
    const inOrder = parameters
      .filter(([key, schema]) => schema instanceof z.ZodString || key === 'target')
      .map(([key]) => key);
    const verb = program
      .command(verbOf(name))
      .alias(name)
      .helpGroup('Tools, called as an agent:')
      .description(description)
      .summary(description.split(/[.:] /, 1)[0] ?? '');
    for (const key of inOrder) verb.argument(`[${key}]`);
    for (const [key, schema] of parameters) verb.addOption(optionFor(key, schema));
    verb
      .option(...AS_OPTION)
      .option('--no-wait', 'print a ticket instead of waiting for it')
      .option('--out <file>', 'where to save a picture')
      .option(...JSON_OPTION)
      .action(() => {
        const { as, wait, out, json, ...flagged } = verb.opts<VerbOptions>();
        const positional = Object.fromEntries(verb.args.map((value, index) => [inOrder[index] ?? '', value]));
        return runTool(name, { ...positional, ...flagged }, { as, wait, out, json });
      });
  }
}
