import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { Failure, messageOf, toFailureData, type FailureData } from '../../../shared/failure.ts';
import { LOOPBACK, type Addresses } from './addresses.ts';

type Serve = (request: IncomingMessage, response: ServerResponse, peer?: TailnetPeer) => Promise<void>;
type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer, peer?: TailnetPeer) => void;

/** Longer than any call, so that a client never finds its pooled connection closed as it reuses it. */
const KEEP_ALIVE_MS = 120_000;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.statusCode = status;
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
}

export function refuseUpgrade(socket: Duplex, status: number, why: FailureData): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  socket.end(`${head}\r\n\r\n${JSON.stringify(why)}`, () => socket.destroy());
}

function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?', 1)[0] ?? '';
}

/** The hub's one HTTP server. It binds loopback only; tailnet connections are handed to it. */
export class Listener {
  /** Pages for people. */
  readonly routes = new Hono<{ Bindings: HttpBindings }>();
  readonly #addresses: Addresses;
  readonly #endpoints = new Map<string, Serve>();
  readonly #socketEndpoints = new Map<string, Upgrade>();
  readonly #upgraded = new Set<Duplex>();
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
      // A web page cannot leave out or forge its Origin.
      const refusal = this.#refusal(request, (origin) => /^(chrome-)?extension:\/\//.test(origin));
      const upgrade = this.#socketEndpoints.get(pathOf(request));
      if (refusal || !upgrade) {
        return refuseUpgrade(socket, 403, refusal ?? { code: 'bad_path', message: 'No socket is served there.' });
      }
      this.#upgraded.add(socket.once('close', () => this.#upgraded.delete(socket)));
      upgrade(request, socket, head, this.#peers.get(socket));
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

  socketEndpoint(path: string, upgrade: Upgrade): void {
    this.#socketEndpoints.set(path, upgrade);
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
    for (const socket of this.#upgraded) socket.destroy();
  }

  #refusal(request: IncomingMessage, mayCall: (origin: string) => boolean): FailureData | undefined {
    const { host = '', origin } = request.headers;
    if (!this.#addresses.includes(host)) {
      const address = (this.peerOf(request) && this.#addresses.tailnet[0]) ?? this.#addresses.loopback;
      return { code: 'bad_host', message: `The hub does not answer to that host name. Use http://${address}.` };
    }
    const isForeign = origin !== undefined && !mayCall(origin);
    return isForeign ? { code: 'bad_origin', message: 'Web pages may not call the hub.' } : undefined;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = this.#refusal(request, (origin) => origin === `http://${request.headers.host}`);
    if (refusal) return sendJson(response, 403, refusal);
    const serve = this.#endpoints.get(pathOf(request));
    return serve ? serve(request, response, this.peerOf(request)) : this.#servePage(request, response);
  }
}
