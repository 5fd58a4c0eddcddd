import { once } from 'node:events';
import { createServer, isIPv6, type Socket } from 'node:net';
import type { TailnetPeer } from '../../shared/console/views.ts';

/** Serves one connection as coming from that node. */
export type Adopt = (socket: Socket, peer: TailnetPeer) => void;

export interface Door {
  port: number;
  /** Also ends every connection that came through it. */
  close(): void;
}

export function withPort(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Listens, and gives the hub each connection whose caller `identify` can name. It drops the others. */
export async function openDoor(
  at: { host: string; port: number },
  identify: (socket: Socket) => Promise<TailnetPeer | undefined>,
  adopt: Adopt,
): Promise<Door> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    identify(socket).then(
      (peer) => (peer && !socket.destroyed ? adopt(socket, peer) : socket.destroy()),
      () => socket.destroy(),
    );
  });
  await once(server.listen(at), 'listening');
  return {
    port: (server.address() as { port: number }).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
