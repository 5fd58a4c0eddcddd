import { spawnSync } from 'node:child_process';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../shared/failure.ts';
import { settingsFolder } from '../connect/locations.ts';
import { LAUNCHD_LABEL, launchdPlist, systemdUnit, type Job } from './definitions.ts';

/** launchd kills a job that has not ended 20 s after it was told to. */
const UNLOAD_MS = 30_000;
const POLL_MS = 200;

export interface ServiceManager {
  file: string;
  definition(job: Job): string;
  /** Now and at every login. It restarts a service that is running. */
  start(): void;
  stop(): void;
  isRunning(): boolean;
  notes(job: Job): string[];
}

function attempt(program: string, ...args: string[]): { ok: boolean; said: string } {
  const { status, error, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  return { ok: status === 0, said: error?.message ?? `${stdout}${stderr}`.trim() };
}

function run(program: string, ...args: string[]): void {
  const { ok, said } = attempt(program, ...args);
  if (ok) return;
  const nextStep = 'Run this in a login session of your own, without sudo.';
  throw new Failure('service_failed', `"${[program, ...args].join(' ')}" failed (${said}). ${nextStep}`);
}

function systemd(): ServiceManager {
  const unit = 'pillion.service';
  return {
    file: join(settingsFolder(), 'systemd/user', unit),
    definition: systemdUnit,
    start() {
      run('systemctl', '--user', 'daemon-reload');
      run('systemctl', '--user', 'restart', unit);
      run('systemctl', '--user', 'enable', unit);
    },
    stop: () => run('systemctl', '--user', 'disable', '--now', unit),
    isRunning: () => attempt('systemctl', '--user', 'is-active', unit).ok,
    notes: () => [
      'Its log: journalctl --user -u pillion',
      'To keep it running while you are logged out: loginctl enable-linger',
    ],
  };
}

export function launchd(): ServiceManager {
  const file = join(homedir(), 'Library/LaunchAgents', `${LAUNCHD_LABEL}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const describe = (): ReturnType<typeof attempt> => attempt('launchctl', 'print', `${domain}/${LAUNCHD_LABEL}`);
  function stop(): void {
    if (!describe().ok) return;
    run('launchctl', 'bootout', domain, file);
    // That returns while the job is still ending, and until it has gone `bootstrap` fails with an I/O error.
    const deadline = Date.now() + UNLOAD_MS;
    while (describe().ok && Date.now() < deadline)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  return {
    file,
    definition: launchdPlist,
    start() {
      stop();
      run('launchctl', 'bootstrap', domain, file);
    },
    stop,
    isRunning: () => describe().said.includes('state = running'),
    notes: ({ log }) => [`Its log: ${log}`],
  };
}

export function serviceManager(): ServiceManager {
  if (process.platform === 'linux') return systemd();
  if (process.platform === 'darwin') return launchd();
  throw new Failure('not_supported', 'The service needs systemd or launchd. Use "Start at login" in the Pillion app.');
}
