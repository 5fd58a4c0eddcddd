// `npm start`: the tray app where it can run, and otherwise the headless hub.
import { spawn, spawnSync } from 'node:child_process';
import { findElectron } from './electron-runtime.ts';
import { inRoot, ROOT } from './paths.ts';

function chooseProgram(): [string, ...string[]] {
  const headless = (why: string): [string, ...string[]] => {
    console.log(`${why}, so Pillion runs as the headless hub. In this folder, its command is "npx pillion".`);
    return [process.execPath, inRoot('out/cli/pillion.js'), 'hub'];
  };
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return headless('There is no display');
  const electron = findElectron();
  if (!electron) return headless('Electron could not be installed');
  const starts = spawnSync(electron.executable, ['-e', ''], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  if (starts.status !== 0)
    return headless(`Electron cannot start here (${starts.stderr?.trim() || starts.error?.message})`);
  // Chromium refuses to start its sandbox as root.
  return [electron.executable, ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
}

const [program, ...args] = chooseProgram();
// Editors built on Electron set this in their terminals, and it would make the app start as plain Node.
const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
