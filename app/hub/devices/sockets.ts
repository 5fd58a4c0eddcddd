import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { toFailureData } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { AuditLog } from '../audit/log.ts';
import { Rate } from '../rate.ts';
import type { Connections } from './connections.ts';
import type { Link } from './device.ts';
import { greetDevice, type HandshakeDeps } from './handshake.ts';

const CLOSE_GRACE_MS = 1000;

type Deps = HandshakeDeps & { connections: Connections; audit: AuditLog };

function linkOver(socket: WebSocket): Link {
  return {
    send: (frame) => socket.send(JSON.stringify(frame)),
    close(refusal) {
      if (!refusal) return socket.terminate();
      socket.send(JSON.stringify({ type: 'refused', ...refusal }));
      socket.close();
      setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
    },
  };
}

/** Accepts devices' WebSockets, and hands on those that pass the handshake. */
export class DeviceSockets {
  readonly #deps: Deps;
  readonly #server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: LIMITS.deviceFrameBytes,
  });
  readonly #strangers = new Set<Link>();
  readonly #loggedRefusals = new Rate(10, 60_000);

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  upgrade(request: IncomingMessage, raw: Duplex, head: Buffer, peer?: TailnetPeer): void {
    this.#server.handleUpgrade(request, raw, head, (socket) => void this.#admit(socket, raw, peer));
  }

  async #admit(socket: WebSocket, raw: Duplex, peer: TailnetPeer | undefined): Promise<void> {
    const { connections, audit } = this.#deps;
    const link = linkOver(socket);
    socket.on('error', () => socket.terminate());
    this.#makeRoomFor(link);
    let bytes = 0;
    const limitBytes = (chunk: Buffer): void => {
      if ((bytes += chunk.length) > LIMITS.handshakeFrameBytes) socket.terminate();
    };
    raw.on('data', limitBytes);
    try {
      const { device, profile } = await greetDevice(this.#deps, socket, peer);
      socket.on('message', (data: Buffer) => connections.receive(device, link, data.toString()));
      socket.on('close', () => connections.detach(device, link));
      socket.send(JSON.stringify({ type: 'welcome', now: Date.now() }));
      connections.attach(device, profile, link, peer);
    } catch (error) {
      const refusal = toFailureData(error);
      if (refusal.code !== 'bad_handshake' && this.#loggedRefusals.take()) {
        audit.record({ kind: 'pairing', summary: 'Refused a browser', outcome: refusal.code, detail: { peer } });
      }
      link.close(refusal);
    } finally {
      raw.off('data', limitBytes);
      this.#strangers.delete(link);
    }
  }

  /** The oldest gives way, so that idle sockets cannot lock real devices out. */
  #makeRoomFor(link: Link): void {
    const [oldest] = this.#strangers;
    if (oldest && this.#strangers.size >= LIMITS.unauthenticatedSockets) {
      this.#strangers.delete(oldest);
      oldest.close({ code: 'too_many_sockets', message: 'Too many connections have not signed in. Try again.' });
    }
    this.#strangers.add(link);
  }
}
