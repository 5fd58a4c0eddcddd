import type { Command } from 'commander';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { CLIENT_IDS, CLIENTS, pasteFor, type ClientId } from '../../shared/console/connect.ts';
import { Failure, hasCode, messageOf } from '../../shared/failure.ts';
import { CONFIG_FILES } from '../connect/locations.ts';
import { callHub } from '../control/client.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

interface ConnectOptions extends JsonOption {
  name?: string;
  file?: string;
  paste?: boolean;
  yes?: boolean;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[\s._-]/g, '');

function clientNamed(typed: string): ClientId | undefined {
  if (lettersOf(typed) === 'claude')
    throw new Failure('invalid_arguments', 'Say which: claude-code or claude-desktop.');
  return CLIENT_IDS.find((id) => lettersOf(id) === lettersOf(typed));
}

async function confirm(): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new Failure('not_confirmed', 'Nothing was changed. Add --yes to make this change.');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D reject.
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw new Failure('not_confirmed', 'Nothing was changed.');
}

async function editConfig(client: ClientId, options: ConnectOptions): Promise<void> {
  // This shell may know a CODEX_HOME or the like that the hub was not started with.
  const target = { client, name: options.name, file: resolve(options.file ?? CONFIG_FILES[client]()) };
  const plan = await callHub('connect_plan', target).catch((error: unknown) => {
    if (!hasCode(error, 'config_unusable')) throw error;
    throw new Failure('config_unusable', `${messageOf(error)} Add --paste to see how.`);
  });
  if (!options.json || !options.yes) print(options, plan, [`In ${plan.file}:`, '', plan.entry, '', ...plan.effects]);
  if (!options.yes) await confirm();
  const connected = await callHub('connect_apply', target);
  print(options, connected, [
    '',
    `${CLIENTS[client].label} is set up. ${CLIENTS[client].nextStep}`,
    ...(connected.backup ? [`The file as it was: ${connected.backup}`] : []),
  ]);
}

async function showPaste(client: ClientId | 'other', name: string, options: JsonOption): Promise<void> {
  const bridge = await callHub('connect_bridge', {});
  const { url, token, name: agent } = await callHub('agent_add', { name });
  const paste = pasteFor(client, { url, token, bridge });
  print(options, { agent, url, token, paste }, [
    `Added the agent "${agent}". Its token is shown only this once.`,
    ...paste.flatMap(({ where, text }) => ['', where, '', text]),
  ]);
}

async function connect(typed: string | undefined, options: ConnectOptions): Promise<void> {
  if (typed === undefined) {
    const rows = CLIENT_IDS.map((id) => `pillion connect ${id.padEnd(16)}edits ${CONFIG_FILES[id]()}`);
    return printLines([...rows, `pillion connect ${'NAME'.padEnd(16)}shows what to paste into any other MCP client`]);
  }
  const client = clientNamed(typed);
  if (client && !options.paste) return editConfig(client, options);
  if (options.file !== undefined)
    throw new Failure('invalid_arguments', `--file goes with one of ${CLIENT_IDS.join(', ')}, and without --paste.`);
  return showPaste(client ?? 'other', options.name ?? (client ? CLIENTS[client].label : typed), options);
}

export function addConnectVerb(program: Command): void {
  program
    .command('connect [client]')
    .summary('Set up an MCP client, with a token of its own')
    .description(`Set up ${CLIENT_IDS.join(', ')}. Any other name shows what to paste.`)
    .option('--name <agent>', "the agent's name, if not the client's")
    .option('--file <path>', "another of the client's configuration files")
    .option('--paste', 'edit nothing, and show what to paste')
    .option('-y, --yes', 'make the change without asking here')
    .option(...JSON_OPTION)
    .action(connect);
}
