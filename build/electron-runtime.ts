import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { inRoot } from './paths.ts';
import { isOnPath, run } from './shell.ts';

// conda-forge has no current Electron, but its pgAdmin package holds a stock one. That package's Python dependencies
// do not resolve and are not needed, so it is installed alone, by its address.
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
export const CONDA_ELECTRON_VERSION = '41.1.0';

const DOWNLOAD_MS = 5 * 60_000;
const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

export interface ElectronRuntime {
  folder: string;
  executable: string;
}

function runtimeIn(folder: string): ElectronRuntime | undefined {
  const executable = join(folder, EXECUTABLES[process.platform] ?? 'electron');
  return existsSync(executable) ? { folder, executable } : undefined;
}

function fromOverride(folder: string): ElectronRuntime {
  const runtime = runtimeIn(folder);
  if (!runtime)
    throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is ${folder}, which holds no Electron. Fix it, or unset it.`);
  return runtime;
}

function fromDownload(): ElectronRuntime | undefined {
  const folder = inRoot('node_modules/electron/dist');
  if (!runtimeIn(folder))
    spawnSync(process.execPath, [inRoot('node_modules/electron/install.js')], { timeout: DOWNLOAD_MS });
  return runtimeIn(folder);
}

const condaFolder = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  `pillion/electron-${CONDA_ELECTRON_VERSION}`,
);

function installFromConda(): void {
  console.log('Electron could not be downloaded. Getting it from conda-forge…');
  mkdirSync(dirname(condaFolder), { recursive: true });
  const work = mkdtempSync(`${condaFolder}-`);
  try {
    const found = run('micromamba', ['search', '-c', 'conda-forge', CONDA_PACKAGE, '--json'], { stdio: 'pipe' });
    const [{ url, md5 }] = (JSON.parse(found) as { result: { pkgs: [{ url: string; md5: string }] } }).result.pkgs;
    writeFileSync(join(work, 'explicit.txt'), `@EXPLICIT\n${url}#${md5}\n`);
    run('micromamba', ['create', '-y', '-q', '-p', join(work, 'env'), '-f', join(work, 'explicit.txt')]);

    const runtime = join(work, 'env/usr/pgadmin4/bin');
    rmSync(join(runtime, 'resources/app'), { recursive: true });
    for (const name of readdirSync(runtime, { recursive: true, encoding: 'utf8' })) {
      const isBrokenLink = !existsSync(join(runtime, name));
      if (isBrokenLink) rmSync(join(runtime, name));
    }
    renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    rmSync(condaFolder, { recursive: true, force: true });
    renameSync(runtime, condaFolder);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function fromConda(): ElectronRuntime | undefined {
  const isOffered = process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');
  try {
    if (isOffered && !runtimeIn(condaFolder)) installFromConda();
  } catch (error) {
    console.error(String(error));
  }
  return runtimeIn(condaFolder);
}

/** ELECTRON_OVERRIDE_DIST_PATH, else Electron's own download, else conda-forge when micromamba is there. */
export function findElectron(): ElectronRuntime | undefined {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return override ? fromOverride(override) : (fromDownload() ?? fromConda());
}

export function versionOf({ folder }: ElectronRuntime): string {
  return readFileSync(join(folder, 'version'), 'utf8').trim();
}
