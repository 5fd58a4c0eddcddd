import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import type { TailnetPeer } from '../../shared/console/views.ts';
import { TIMES } from '../../shared/limits.ts';
import { openDoor, type Adopt, type Door } from './door.ts';

const MAX_LINE_BYTES = 4096;

/** Leaves whatever follows the line in the socket. */
function readFirstLine(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const timer = setTimeout(() => socket.destroy(), TIMES.handshake);
    const onClose = (): void => {
      clearTimeout(timer);
      reject(new Error('The connection ended before its first line.'));
    };
    const onReadable = (): void => {
      received = Buffer.concat([received, (socket.read() as Buffer | null) ?? Buffer.alloc(0)]);
      const end = received.indexOf('\n');
      if (end < 0) {
        if (received.length > MAX_LINE_BYTES) socket.destroy();
        return;
      }
      clearTimeout(timer);
      socket
        .off('readable', onReadable)
        .off('close', onClose)
        .unshift(received.subarray(end + 1));
      resolve(received.toString('utf8', 0, end));
    };
    socket.on('readable', onReadable).on('close', onClose);
  });
}

/**
 * Where the embedded node hands over its connections, each after a line that names the caller.
 * Any local program can reach a loopback port, so that line counts only with a secret that the sidecar alone is told.
 */
export async function openHandoff(adopt: Adopt): Promise<Door & { secret: string }> {
  const secret = randomBytes(32).toString('hex');
  const identify = async (socket: Socket): Promise<TailnetPeer | undefined> => {
    const line = JSON.parse(await readFirstLine(socket)) as { secret: string; peer: TailnetPeer };
    return timingSafeEqual(Buffer.from(line.secret), Buffer.from(secret)) ? line.peer : undefined;
  };
  return { ...(await openDoor({ host: '127.0.0.1', port: 0 }, identify, adopt)), secret };
}
