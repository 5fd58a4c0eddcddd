import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GO_PACKAGE_FORMAT, goLicences } from './go-licences.ts';
import { filesMatching, inRoot } from './paths.ts';

export const SIDECAR_SOURCE = 'app/tailnet/sidecar';
export const TESTNET_SOURCE = 'e2e/tailnet/testnet';

/** These parts would contact the cloud metadata address, the router, or Tailscale's log and API servers. */
const OMITTED = ['cloud', 'captiveportal', 'portmapper', 'debugportmapper', 'logtail', 'netlog', 'oauthkey'];

/** Every Go command takes the same flags, so that all share one compilation of Tailscale. */
export const GO_FLAGS = ['-trimpath', `-tags=${OMITTED.map((part) => `ts_omit_${part}`).join(',')}`];

const GO_NAMES: Record<string, string> = { win32: 'windows', x64: 'amd64' };

export interface Target {
  platform: string;
  arch: string;
}

export function runGo(folder: string, args: string[], { platform, arch }: Target = process): string {
  const env = { CGO_ENABLED: '0', GOOS: GO_NAMES[platform] ?? platform, GOARCH: GO_NAMES[arch] ?? arch };
  const { status, error, stdout } = spawnSync('go', args, {
    cwd: inRoot(folder),
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`"go ${args[0]}" failed in ${folder}. It needs Go 1.26.`, { cause: error });
  return stdout;
}

/** Does nothing, and returns false, when `output` was built from the same sources. */
export function buildGo(folder: string, output: string, target: Target = process): boolean {
  const hash = createHash('sha256').update(JSON.stringify([GO_FLAGS, target.platform, target.arch]));
  for (const file of filesMatching(`${folder}/*`)) hash.update(readFileSync(file));
  const stamp = hash.digest('hex');
  const stampFile = `${output}.stamp`;
  if (existsSync(output) && existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return false;

  console.log(`Compiling ${folder} for ${target.platform}-${target.arch}. The first time takes a few minutes.`);
  runGo(folder, ['build', ...GO_FLAGS, '-ldflags=-s -w', '-o', output, '.'], target);
  writeFileSync(stampFile, stamp);
  return true;
}

/** Compiles for any of Node's platforms and architectures, from any of them, and returns the program's path. */
export function compileSidecar(target: Target): string {
  const name = target.platform === 'win32' ? 'pillion-tailnet.exe' : 'pillion-tailnet';
  const output = inRoot('out/sidecar', `${target.platform}-${target.arch}`, name);
  const licences = join(dirname(output), 'licences.md');
  if (buildGo(SIDECAR_SOURCE, output, target) || !existsSync(licences)) {
    const packages = runGo(SIDECAR_SOURCE, ['list', ...GO_FLAGS, '-deps', '-f', GO_PACKAGE_FORMAT, '.'], target);
    writeFileSync(licences, goLicences(packages));
  }
  return output;
}

/** Pillion works on one machine without the sidecar, so a missing or old Go does not stop the build. */
export async function buildSidecar(): Promise<void> {
  try {
    compileSidecar(process);
  } catch {
    console.warn(
      'The Tailscale sidecar was not built, so only browsers on this machine can pair. To add other devices, ' +
        'install Go 1.26 from https://go.dev/dl/ and run "npm run build -- sidecar".',
    );
  }
}
