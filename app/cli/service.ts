import type { Command } from 'commander';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../shared/failure.ts';
import { readConfig, rewriteConfig } from '../connect/config-file.ts';
import { callHub } from '../control/client.ts';
import { cliCommand } from '../control/command.ts';
import { pillionHome, pillionPort } from '../hub/home.ts';
import type { Job } from '../service/definitions.ts';
import { serviceManager } from '../service/managers.ts';
import { JSON_OPTION, print, printLines, type JsonOption } from './output.ts';

const POLL_MS = 100;
const PATIENCE_MS = 30_000;

async function hubAddress(): Promise<string | undefined> {
  return (await callHub('status', {}).catch(() => undefined))?.mcpUrl;
}

function hubJob(): Job {
  const home = pillionHome();
  return {
    // Every chunk of the bundle sits in out/cli.
    command: [...cliCommand(join(import.meta.dirname, '../..')), 'hub'],
    // With this PATH the hub finds the same Tailscale and browser as it would from this shell.
    env: { PILLION_HOME: home, PILLION_PORT: String(pillionPort()), PATH: process.env.PATH ?? '' },
    log: join(home, 'service.log'),
  };
}

async function install(): Promise<void> {
  const manager = serviceManager();
  const job = hubJob();
  if ((await hubAddress()) && !manager.isRunning())
    throw new Failure('hub_running', 'Pillion is already running with this data folder. Quit it, then run this again.');
  mkdirSync(dirname(job.log), { recursive: true, mode: 0o700 });
  const file = readConfig(manager.file);
  const definition = manager.definition(job);
  if (file.text === definition) manager.start();
  else rewriteConfig(file, definition, () => manager.start());

  const deadline = Date.now() + PATIENCE_MS;
  let url: string | undefined;
  while (!(url = await hubAddress()) && Date.now() < deadline) await sleep(POLL_MS);
  printLines([
    `Installed ${manager.file}.`,
    url ? `The hub is ready at ${url}, and starts when you log in.` : 'The hub has not started. Run "pillion doctor".',
    ...manager.notes(job),
  ]);
  if (!url) process.exitCode = 1;
}

function uninstall(): void {
  const manager = serviceManager();
  if (!existsSync(manager.file)) return printLines(['The service is not installed.']);
  manager.stop();
  rmSync(manager.file);
  printLines([`The service is removed. Your data is still in ${pillionHome()}.`]);
}

async function status(options: JsonOption): Promise<void> {
  const manager = serviceManager();
  const installed = existsSync(manager.file);
  const running = installed && manager.isRunning();
  const url = running ? await hubAddress() : undefined;
  const state = running ? `running${url ? ` at ${url}` : ''}` : 'not running';
  const lines = installed
    ? [`The service is installed (${manager.file}) and ${state}.`, ...manager.notes(hubJob())]
    : ['The service is not installed. "pillion service install" installs it.'];
  print(options, { installed, running, url, file: manager.file }, lines);
  if (!running) process.exitCode = 1;
}

export function addServiceVerbs(program: Command): void {
  const service = program.command('service').description('Run the headless hub under systemd or launchd, as you');
  service
    .command('install')
    .description('Start the hub now and at every login, with the present PILLION_HOME and PILLION_PORT')
    .action(install);
  service.command('uninstall').description('Stop the hub and remove the service. The data stays.').action(uninstall);
  service
    .command('status')
    .description('Say whether the service is installed. Exits with 1 unless it runs.')
    .option(...JSON_OPTION)
    .action(status);
}
