import { existsSync } from 'node:fs';
import { findElectron } from './electron-runtime.ts';
import { isOnPath, run } from './shell.ts';

/** Debian's packages that the tests need, each with a program or a file that shows that it is there. */
const PACKAGES: Record<string, string> = {
  chromium: 'chromium',
  xvfb: 'Xvfb',
  xdotool: 'xdotool',
  openbox: 'openbox',
  trayer: 'trayer',
  imagemagick: '/usr/bin/import',
  dunst: 'dunst',
  'dbus-daemon': 'dbus-daemon',
  'dbus-bin': 'dbus-send',
  libnotify4: '/usr/share/doc/libnotify4/copyright',
  'fonts-noto-cjk': '/usr/share/fonts/opentype/noto',
  iproute2: 'ip',
  bsdutils: 'script',
  'python3.11-doc': '/usr/share/doc/python3.11/html/index.html',
  'fonts-liberation': '/usr/share/fonts/truetype/liberation',
};

function missingPackages(): string[] {
  const isThere = (sign: string): boolean => (sign.startsWith('/') ? existsSync(sign) : isOnPath(sign));
  return Object.keys(PACKAGES).filter((name) => !isThere(PACKAGES[name] ?? ''));
}

function installPackages(missing: string[]): void {
  if (!isOnPath('apt-get')) {
    throw new Error(
      `The tests need Linux with these (by their Debian names). Install them, then run again: ${missing.join(' ')}`,
    );
  }
  const apt = (...args: string[]): string => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    return process.getuid?.() === 0 ? run('env', command) : run('sudo', command);
  };
  console.log(`Installing ${missing.join(', ')}…`);
  apt('update');
  // Slim container images are set up to leave out /usr/share/doc, where the Python manual lives.
  apt('install', '-y', '--reinstall', '-o', 'Dpkg::Options::=--path-include=/usr/share/doc/python3*', ...missing);
}

/** Installs what the real-browser tests need, and points this process's children at Electron. */
export function prepareTestMachine(): void {
  const missing = missingPackages();
  if (missing.length > 0) installPackages(missing);
  if (!isOnPath('go'))
    throw new Error('The tailnet tests need Go 1.26 or later. Install it from go.dev, then run again.');
  const electron = findElectron();
  if (!electron) throw new Error('The tests need Electron. Set ELECTRON_OVERRIDE_DIST_PATH, or install micromamba.');
  process.env.ELECTRON_OVERRIDE_DIST_PATH = electron.folder;
}
