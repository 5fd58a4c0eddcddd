import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { Failure, messageOf, toFailureData } from '../../../shared/failure.ts';
import { LOOPBACK, type Addresses } from './addresses.ts';

type Serve = (request: IncomingMessage, response: ServerResponse, peer?: TailnetPeer) => Promise<void>;
type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer, peer?: TailnetPeer) => void;

/** Longer than any call, so that a client never finds its pooled connection closed as it reuses it. */
const KEEP_ALIVE_MS = 120_000;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.statusCode = status;
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
}

/** The hub's one HTTP server. It binds loopback only; tailnet connections are handed to it. */
export class Listener {
  /** Pages for people. */
  readonly routes = new Hono<{ Bindings: HttpBindings }>();
  onUpgrade: Upgrade = (_request, socket) => socket.destroy();
  readonly #addresses: Addresses;
  readonly #endpoints = new Map<string, Serve>();
  readonly #peers = new WeakMap<Duplex, TailnetPeer>();
  readonly #servePage = getRequestListener(this.routes.fetch, { overrideGlobalObjects: false });
  readonly #server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    this.#serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, toFailureData(error));
    });
  });

  constructor(addresses: Addresses) {
    this.#addresses = addresses;
    this.#server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      socket.on('error', () => socket.destroy());
      const { host = '', origin } = request.headers;
      // A web page cannot leave out or forge its Origin.
      const fromPage = origin !== undefined && !/^(chrome-)?extension:\/\//.test(origin);
      if (request.url !== '/device' || !addresses.includes(host) || fromPage) {
        socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
      } else this.onUpgrade(request, socket, head, this.#peers.get(socket));
    });
  }

  async listen(port: number): Promise<void> {
    try {
      await once(this.#server.listen(port, LOOPBACK), 'listening');
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const cause = taken ? 'is taken by another program' : `cannot be opened (${messageOf(error)})`;
      throw new Failure(
        taken ? 'port_taken' : 'port_refused',
        `Port ${port} ${cause}. Set PILLION_PORT to a free port.`,
      );
    }
    this.#addresses.port = (this.#server.address() as AddressInfo).port;
  }

  /** An endpoint for programs, which gets Node's own request to spare each call a conversion. */
  endpoint(path: string, serve: Serve): void {
    this.#endpoints.set(path, serve);
  }

  /** Serves one tailnet connection. */
  adopt(socket: Duplex, peer: TailnetPeer): void {
    this.#peers.set(socket, peer);
    this.#server.emit('connection', socket);
  }

  peerOf(request: IncomingMessage): TailnetPeer | undefined {
    return this.#peers.get(request.socket);
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = '', origin } = request.headers;
    if (!this.#addresses.includes(host)) {
      const address = (this.peerOf(request) && this.#addresses.tailnet[0]) ?? this.#addresses.loopback;
      const message = `The hub does not answer to that host name. Use http://${address}.`;
      return sendJson(response, 403, { code: 'bad_host', message });
    }
    if (origin !== undefined && origin !== `http://${host}`) {
      return sendJson(response, 403, { code: 'bad_origin', message: 'Web pages may not call the hub.' });
    }
    const serve = this.#endpoints.get(request.url?.split('?', 1)[0] ?? '');
    return serve ? serve(request, response, this.peerOf(request)) : this.#servePage(request, response);
  }
}
