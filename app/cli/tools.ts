import { Option, type Command } from 'commander';
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { commandNamed, type CommandName } from '../../shared/commands/catalogue.ts';
import type { Outcome } from '../../shared/commands/outcome.ts';
import { Failure, messageOf, toFailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import { toToolResult } from '../agents/format/result.ts';
import { TOOL_NAMES } from '../agents/tools.ts';
import { askAs } from './local-agent.ts';
import { JSON_OPTION, print, type JsonOption } from './output.ts';

const BAR_WIDTH = 24;
const GIVE_PICTURES: CommandName[] = ['browser_take_screenshot', 'browser_batch'];

/** Models learn these from the server's instructions, so their schemas carry no description. */
const COMMON_PARAMETERS: Record<string, string> = {
  tab: 'a handle from "pillion tabs", such as laptop/12',
  device: 'a name from "pillion devices"; needed when several are paired',
  target: 'a ref such as e12, a CSS selector, or a role and name',
  cursor: 'read on from where a result was cut',
  wake: 'wake the tab if it sleeps',
  trusted: 'use real input; --no-trusted imitates it, with no banner',
  idempotencyKey: 'a later call with this key gets the same result, and does not act again',
};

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

const isText = (schema: unknown): boolean => schema instanceof z.ZodString || schema instanceof z.ZodEnum;
const isTextList = (schema: unknown): boolean => schema instanceof z.ZodArray && isText(schema.element);

/** A yes or no is `--flag` or `--no-flag`, text stays text, a list of text takes several values, and the rest is JSON. */
function optionsFor(key: string, schema: z.ZodType): Option[] {
  const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const inner =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? (schema.unwrap() as z.ZodType) : schema;
  const description = schema.description ?? COMMON_PARAMETERS[key];
  const taking = (value: string): Option => new Option(`--${name} <${value}>`, description);
  if (inner.safeParse(true).success && !inner.safeParse({}).success)
    return [new Option(`--${name}`, description), new Option(`--no-${name}`).hideHelp()];
  if (inner instanceof z.ZodEnum) return [new Option(`--${name} <choice>`, inner.options.join(', '))];
  if (isText(inner)) return [taking('text')];
  if (isTextList(inner)) return [taking('text...')];
  return [taking(inner instanceof z.ZodNumber ? 'number' : 'json').argParser(parseJson)];
}

function savePicture(path: string, base64: string): string {
  try {
    writeFileSync(path, base64, 'base64');
    return `Saved the picture as ${path}.`;
  } catch (error) {
    throw new Failure('not_saved', `The picture was not saved (${messageOf(error)}). Give --out another path.`);
  }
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
  const outcome = await callTool(name, input, options).catch((error: unknown): Outcome => {
    if (!options.json) throw error;
    return { status: 'failed', ...toFailureData(error) };
  });
  const { content, isError } = toToolResult(outcome);
  const lines = content.flatMap((part) => {
    if (part.type !== 'image') return part.type === 'text' ? [part.text] : [];
    return [options.out ? savePicture(options.out, part.data) : 'Add --out FILE to save the picture.'];
  });
  print(options, outcome, lines);
  if (isError) process.exitCode = 1;
}

/** Arguments fill, in order, the parameters that no flag has given. Those left over make up the list. */
function withArguments(flagged: object, args: string[], inOrder: string[], list?: string): object {
  const open = inOrder.filter((key) => !(key in flagged));
  const rest = args.slice(open.length);
  const filled = { ...flagged, ...Object.fromEntries(open.slice(0, args.length).map((key, at) => [key, args[at]])) };
  if (rest.length === 0) return filled;
  if (list && !(list in flagged)) return { ...filled, [list]: rest };
  throw new Failure('invalid_arguments', `"${rest[0]}" is one argument too many. A flag has already given it.`);
}

/** One verb for each tool. Its required text parameters may also be given in order, without their flags. */
export function addToolVerbs(program: Command): void {
  for (const name of TOOL_NAMES) {
    const { description, input } = commandNamed(name);
    const parameters = Object.entries(input.shape) as [string, z.ZodType][];
    const inOrder = parameters
      .filter(([key, schema]) => isText(schema) || key === 'target' || key === 'text')
      .map(([key]) => key);
    const list = parameters.find(([, schema]) => isTextList(schema))?.[0];
    const verb = program
      .command(verbOf(name))
      .alias(name)
      .helpGroup('Tools, called as an agent:')
      .description(description)
      .summary(description.split(/[.:] |\.$/, 1)[0] ?? '');
    for (const key of inOrder) verb.argument(`[${key}]`);
    if (list) verb.argument(`[${list}...]`);
    for (const option of parameters.flatMap(([key, schema]) => optionsFor(key, schema))) verb.addOption(option);
    if (GIVE_PICTURES.includes(name)) verb.option('--out <file>', 'where to save the picture');
    verb
      .option(...AS_OPTION)
      .option('--no-wait', 'print a ticket instead of waiting for it')
      .option(...JSON_OPTION)
      .action(() => {
        const { as, wait, out, json, ...flagged } = verb.opts<VerbOptions>();
        return runTool(name, withArguments(flagged, verb.args, inOrder, list), { as, wait, out, json });
      });
  }
}
