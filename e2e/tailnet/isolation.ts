import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { inRoot } from '../../build/paths.ts';
import { buildGo, compileSidecar, TESTNET_SOURCE } from '../../build/sidecar.ts';

export const TESTNET = inRoot('out/testnet/testnet');

const MARK = 'PILLION_TEST_ISOLATED';

const ENTER = `set -e
PATH="$PATH:/usr/sbin:/sbin"
ip link set lo up
# Tailscale waits for a network. This one is a cable with both ends in here.
ip link add lan0 type veth peer name lan1
ip addr add 192.168.77.1/32 dev lan0
ip link set lan0 up
ip link set lan1 up
# Xvfb cannot see the displays outside the namespace, and would replace their sockets.
mkdir -p /tmp/.X11-unix
mount -t tmpfs tmpfs /tmp/.X11-unix
exec "$@"`;

/** Compiles the Go programs, then runs Node in a network of its own. It needs no root. */
export function runIsolated(nodeArguments: string[]) {
  if (process.platform !== 'linux') throw new Error('The tailnet tests need Linux, for its network namespaces.');
  compileSidecar(process);
  buildGo(TESTNET_SOURCE, TESTNET);
  const namespaces = ['--net', '--mount', '--map-root-user'];
  const { status, error } = spawnSync(
    'unshare',
    [...namespaces, 'sh', '-c', ENTER, 'sh', process.execPath, ...nodeArguments],
    {
      stdio: 'inherit',
      env: { ...process.env, [MARK]: '1' },
    },
  );
  if (error) throw error;
  process.exitCode = status ?? 1;
}

export function isIsolated() {
  return (
    !!process.env[MARK] && Object.keys(networkInterfaces()).every((name) => /^(lo|lan[01]|tailscale0)$/.test(name))
  );
}
