import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TailnetStatus } from '../../shared/console/tailnet.ts';
import { Failure } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

const POLL_MS = 200;
const PATIENCE_MS = 30_000;

interface OnOptions extends JsonOption {
  installed?: boolean;
  hostname?: string;
  controlUrl?: string;
  authKeyStdin?: boolean;
}

function linesOf(status: TailnetStatus): string[] {
  const { summary, remedy, signInUrl, hosts, mcpUrl, self, keyExpiresAt, warnings, installed, mode } = status;
  return [
    summary,
    remedy,
    signInUrl && `Sign-in link: ${signInUrl}`,
    hosts.length > 0 && `Addresses: ${hosts.join(', ')}`,
    mcpUrl && `MCP for remote agents: ${mcpUrl}`,
    self && `User: ${self.user}`,
    keyExpiresAt && `Key expires: ${new Date(keyExpiresAt).toISOString()}`,
    ...warnings,
    installed && mode === 'off' && 'Tailscale is installed here: "pillion tailnet on --installed" uses it.',
  ].filter((line) => typeof line === 'string');
}

/** Prints the status once there is something to say, and fails if that is a failure. */
async function report(options: JsonOption, isReady: (status: TailnetStatus) => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let status = await callHub('tailnet_status', {});
  while (!isReady(status) && Date.now() < deadline) {
    await sleep(POLL_MS);
    status = await callHub('tailnet_status', {});
  }
  print(options, status, linesOf(status));
  if (!isReady(status) || ['failed', 'crashed'].includes(status.state)) process.exitCode = 1;
}

async function readAuthKey(): Promise<string> {
  if (process.stdin.isTTY) console.error('Paste the auth key, then press Enter and Ctrl-D.');
  const key = await text(process.stdin);
  if (key.trim()) return key;
  throw new Failure('invalid_arguments', 'Standard input held no auth key. Pipe it in: --auth-key-stdin < key.txt');
}

async function turnOn(options: OnOptions): Promise<void> {
  const { installed, hostname, controlUrl, authKeyStdin } = options;
  if (installed && (hostname !== undefined || controlUrl !== undefined || authKeyStdin)) {
    throw new Failure(
      'invalid_arguments',
      'An installed Tailscale has its own name, server and key. Give --installed alone.',
    );
  }
  const authKey = authKeyStdin ? await readAuthKey() : undefined;
  await callHub('tailnet_on', { mode: installed ? 'installed' : 'embedded', hostname, controlUrl, authKey });
  await report(options, ({ state }) => state !== 'starting');
}

export function addTailnetVerbs(program: Command): void {
  const tailnet = program.command('tailnet').description('Put the hub on your tailnet, for phones and other computers');
  tailnet
    .command('status', { isDefault: true })
    .description('Say whether the hub is on a tailnet, and what it waits for')
    .option(...JSON_OPTION)
    .action((options: JsonOption) => report(options, () => true));
  tailnet
    .command('on')
    .description('Join, and print the sign-in link if one is needed')
    .option('--installed', "use this machine's Tailscale instead of the built-in node")
    .option('--hostname <name>', "the hub's name on the tailnet")
    .option('--control-url <url>', 'your own control server, such as Headscale; "" returns to Tailscale\'s')
    .option('--auth-key-stdin', 'read an auth key from standard input, where other users cannot see it')
    .option(...JSON_OPTION)
    .action(turnOn);
  tailnet
    .command('renew')
    .description("Print a sign-in link that renews the node's key")
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      await callHub('tailnet_renew_key', {});
      await report(options, ({ signInUrl }) => signInUrl !== undefined);
    });
  tailnet
    .command('off')
    .description('Leave the tailnet, and stay signed in for next time')
    .action(async () => {
      await callHub('tailnet_off', {});
      printLines(['The hub has left the tailnet.']);
    });
  tailnet
    .command('sign-out')
    .description("Leave the tailnet, and delete the node's keys")
    .action(async () => {
      await callHub('tailnet_sign_out', {});
      printLines(['The hub has signed out of the tailnet.']);
    });
}
