import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { launchdPlist } from '../../app/service/definitions.ts';
import { launchd } from '../../app/service/managers.ts';
import { pillion, PILLION, startHubProcess } from '../harness/cli.ts';
import { scratchFolder, scratchUser, until } from '../harness/util.ts';

const AWKWARD = `a "b" \\n %h $HOME \${X} ; 'é' <&>\nExecStartPre=x`;

const user = scratchFolder('user');
const home = join(user, AWKWARD);
const unit = join(user, 'config/systemd/user/pillion.service');
afterAll(() => fs.rmSync(user, { recursive: true }));

// No test may install a real service, so the only systemctl on the PATH is this one, which keeps notes.
const bin = join(user, 'bin');
fs.mkdirSync(bin);
const SYSTEMCTL = `#!/bin/sh
[ -z "$NO_BUS" ] || { echo "Failed to connect to bus" >&2; exit 1; }
echo "$*" >> "$HOME/calls"
[ "$2" != is-active ] || [ -e "$HOME/active" ]
`;
fs.writeFileSync(join(bin, 'systemctl'), SYSTEMCTL, { mode: 0o755 });
const calls = () => fs.readFileSync(join(user, 'calls'), 'utf8');
const service = (verb: string, env = {}) =>
  pillion(home, ['service', verb], { ...scratchUser(user), PATH: bin, PILLION_PORT: '7999', ...env });

test('without a systemd session, it says so and leaves no unit', async () => {
  const { code, stderr } = await service('install', { NO_BUS: '1' });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^service_failed: .*Failed to connect to bus/);
  expect(fs.existsSync(unit)).toBe(false);
  expect(await service('status')).toMatchObject({ code: 1, stdout: expect.stringContaining('not installed') });
});

test('it is installed, read back by systemd as it was meant, and removed', async () => {
  const installing = service('install');
  await until('the unit to be enabled', () => calls().includes('--user enable pillion.service'));
  const hub = await startHubProcess(home);
  onTestFinished(() => hub.close());
  expect(await installing).toMatchObject({ code: 0, stdout: expect.stringContaining(`ready at ${hub.url}`) });
  expect((await service('install')).stderr).toMatch(/^hub_running/);
  fs.writeFileSync(join(user, 'active'), '');
  expect(await service('status')).toMatchObject({ code: 0, stdout: expect.stringContaining(`running at ${hub.url}`) });

  // At the debug level it prints the unit as it has understood it.
  const verified = spawnSync('systemd-analyze', ['--user', '--man=no', '--generators=no', 'verify', unit], {
    env: { ...process.env, ...scratchUser(user), XDG_RUNTIME_DIR: user, SYSTEMD_LOG_LEVEL: 'debug' },
    encoding: 'utf8',
  });
  expect(verified.status, verified.stderr).toBe(0);
  expect(verified.stdout).toContain(`Environment: PILLION_HOME=${home}\n`);
  expect(verified.stdout).toContain('Environment: PILLION_PORT=7999\n');
  expect(verified.stdout).toContain(`/node ${PILLION} hub\n`);
  expect(verified.stdout).not.toContain('-> ExecStartPre');

  expect((await service('uninstall')).code).toBe(0);
  expect(calls()).toContain('--user disable --now pillion.service');
  expect(fs.existsSync(unit)).toBe(false);
});

test('a running launchd job is started again only once it has gone', () => {
  // As with the real one, the job stays for a while after `bootout`, and `bootstrap` fails meanwhile.
  const LAUNCHCTL = `#!/bin/sh
case $1 in
  bootout) (/bin/sleep 0.5; : > "$HOME/gone") > /dev/null 2>&1 & ;;
  print) [ ! -e "$HOME/gone" ] ;;
  bootstrap) [ -e "$HOME/gone" ] && : > "$HOME/started" ;;
esac
`;
  fs.writeFileSync(join(bin, 'launchctl'), LAUNCHCTL, { mode: 0o755 });
  vi.stubEnv('PATH', bin).stubEnv('HOME', user);
  onTestFinished(() => void vi.unstubAllEnvs());
  launchd().start();
  expect(fs.existsSync(join(user, 'started'))).toBe(true);
});

test("Python's plist reader gets back the text that went into the launchd job", () => {
  const input = launchdPlist({ command: [AWKWARD, 'hub'], env: { PILLION_HOME: AWKWARD }, log: AWKWARD });
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  expect(JSON.parse(execFileSync('python3', ['-c', script], { input, encoding: 'utf8' }))).toMatchObject({
    ProgramArguments: [AWKWARD, 'hub'],
    EnvironmentVariables: { PILLION_HOME: AWKWARD },
    StandardErrorPath: AWKWARD,
    KeepAlive: { SuccessfulExit: false },
  });
});
