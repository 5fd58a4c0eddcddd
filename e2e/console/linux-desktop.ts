import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { PNG } from 'pngjs';
import { startDisplay } from '../harness/display.ts';
import { scratchFolder, until } from '../harness/util.ts';

/** The tray sits in the screen's top right corner, and holds one icon. */
const ICON = { x: 1440 - 16, y: 16 };

/** A small real desktop: a window manager, a tray and a notification server, on a screen and a bus of their own. */
export async function startLinuxDesktop() {
  const display = await startDisplay();
  const home = scratchFolder('session');
  const env = { DISPLAY: display.name, DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/bus` };
  const options = { env: { PATH: process.env.PATH, HOME: home, NO_AT_BRIDGE: '1', ...env } };
  const run = (program: string, ...args: (string | number)[]) =>
    execFileSync(program, args.map(String), { ...options, stdio: 'pipe' });
  const children: ChildProcess[] = [];
  async function start(program: string, args: string, isReady: () => unknown) {
    const child = spawn(program, args.split(' '), { ...options, stdio: 'ignore' });
    children.push(child);
    await once(child, 'spawn');
    await until(program, isReady);
  }
  const hasOwner = (name: string) =>
    run(
      'dbus-send',
      '--print-reply',
      '--dest=org.freedesktop.DBus',
      '/',
      'org.freedesktop.DBus.GetNameOwner',
      `string:${name}`,
    );

  await start('dbus-daemon', `--session --address=${env.DBUS_SESSION_BUS_ADDRESS}`, () =>
    hasOwner('org.freedesktop.DBus'),
  );
  await start('openbox', '--sm-disable', () => run('xdotool', 'get_num_desktops'));
  await start('trayer', '--edge top --align right --widthtype request --height 32', () =>
    run('xdotool', 'search', '--class', 'trayer'),
  );
  await start('dunst', '-verbosity crit', () => hasOwner('org.freedesktop.Notifications'));

  const countWindows = () =>
    run('xdotool', 'search', '--onlyvisible', '--screen', 0, '--maxdepth', 1, '--name', '')
      .toString()
      .trim()
      .split('\n').length;
  return {
    env,
    run,
    /** The colour of the tray icon's tile, near its left edge. */
    iconColour() {
      const { data } = PNG.sync.read(
        run('import', '-window', 'root', '-crop', `1x1+${ICON.x - 9}+${ICON.y - 5}`, 'png24:-'),
      );
      return `#${data.subarray(0, 3).toString('hex')}`;
    },
    /** Opens the tray's menu with the mouse, and picks an item, counted from the last. */
    async pickFromEnd(place: number) {
      const windows = countWindows();
      run('xdotool', 'mousemove', ICON.x, ICON.y, 'click', 3);
      await until('the tray menu', () => countWindows() > windows);
      run('xdotool', 'key', ...Array<string>(place).fill('Up'), 'Return');
    },
    notifications: () => Number(run('dunstctl', 'count', 'displayed')),
    close() {
      for (const child of children.toReversed()) child.kill();
      display.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
