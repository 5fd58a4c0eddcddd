import type { Socket } from 'node:net';
import { json as readJson } from 'node:stream/consumers';
import WebSocket from 'ws';
import { Failure, type FailureData } from '../../shared/failure.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import { AGENT_PATH, decodeReply, SESSION_HEADER, TOO_LARGE, type AgentRequest } from './wire.ts';

export interface HubAccess {
  /** The hub's MCP address, as `pillion agent add` prints it. */
  url: string;
  token: string;
  /** Connections with different sessions hold their own leases. */
  session?: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface AskOptions extends CallOptions {
  /** The result comes as the bytes of its JSON. */
  unparsed?: boolean;
}

export const HUB_DOWN = new Failure(
  'hub_down',
  'The Pillion hub is not running. Start the Pillion app, or run "pillion hub", then try again.',
);
const HUB_LOST = new Failure(
  'hub_lost',
  'The hub went away during the call. When it is back, send the identical call: an action that ran is not repeated.',
);

/** A sleeping laptop or a dropped tailnet leaves a socket dead without a word. */
const CHECK_MS = 15_000;
const HANDSHAKE_MS = 20_000;

const lines = new Map<string, Line>();
let lastId = 0;

function failureFrom(data: unknown): Failure {
  const { code, message } = Object(data) as Partial<FailureData>;
  return code && message ? new Failure(code, message) : HUB_DOWN;
}

interface OpenRequest extends Pick<CallOptions, 'onProgress'> {
  resolve: (json: Buffer) => void;
  reject: (why: unknown) => void;
}

/** One socket to a hub. It keeps the process alive only while a request is open. */
class Line {
  readonly #key: string;
  readonly #socket: WebSocket;
  readonly #open = new Map<number, OpenRequest>();
  readonly #early: string[] = [];
  readonly #checks = setInterval(() => this.#check(), CHECK_MS).unref();
  #awaitsPong = false;
  #raw: Socket | undefined;

  constructor(key: string, { url, token, session = '' }: HubAccess) {
    this.#key = key;
    this.#socket = new WebSocket(new URL(AGENT_PATH, url), {
      headers: { authorization: `Bearer ${token}`, [SESSION_HEADER]: session },
      handshakeTimeout: HANDSHAKE_MS,
      perMessageDeflate: false,
      maxPayload: 0,
    })
      .on('upgrade', ({ socket }) => (this.#raw = socket))
      .on('unexpected-response', (_request, response) => {
        void readJson(response)
          .then(failureFrom, () => HUB_DOWN)
          .then((failure) => this.#end(failure));
      })
      // Any byte counts as the pong, which a large result on a slow link holds up.
      .on('open', () => this.#raw?.on('data', () => (this.#awaitsPong = false)))
      .on('open', () => this.#early.splice(0).forEach((message) => this.#send(message)))
      .on('message', (data: Buffer) => this.#hear(data))
      // Before the upgrade, no request has left.
      .on('error', () => this.#end(this.#raw ? HUB_LOST : HUB_DOWN))
      .on('close', () => this.#end(HUB_LOST));
  }

  async ask(request: AgentRequest, { signal, onProgress }: CallOptions): Promise<Buffer> {
    const id = ++lastId;
    const message = JSON.stringify({ id, request });
    if (Buffer.byteLength(message) > LIMITS.mcpRequestBytes) throw TOO_LARGE;
    const reply = new Promise<Buffer>((resolve, reject) => this.#open.set(id, { resolve, reject, onProgress }));
    const giveUp = (): void => {
      this.#send(JSON.stringify({ id }));
      this.#open.get(id)?.reject(signal?.reason);
    };
    this.#send(message);
    this.#raw?.ref();
    signal?.addEventListener('abort', giveUp);
    try {
      return await reply;
    } finally {
      signal?.removeEventListener('abort', giveUp);
      this.#open.delete(id);
      if (this.#open.size === 0) this.#raw?.unref();
    }
  }

  #send(message: string): void {
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#early.push(message);
    else this.#socket.send(message);
  }

  #check(): void {
    if (this.#awaitsPong) return this.#end(HUB_LOST);
    this.#awaitsPong = this.#socket.readyState === WebSocket.OPEN;
    if (this.#awaitsPong) this.#socket.ping();
  }

  #hear(data: Buffer): void {
    const { id, kind, json } = decodeReply(data);
    const request = this.#open.get(id);
    if (kind === 'result') request?.resolve(json);
    else if (kind === 'progress') request?.onProgress?.(JSON.parse(json.toString()) as Progress);
    else request?.reject(failureFrom(JSON.parse(json.toString())));
  }

  #end(why: Failure): void {
    if (lines.get(this.#key) === this) lines.delete(this.#key);
    clearInterval(this.#checks);
    for (const { reject } of this.#open.values()) reject(why);
    this.#socket.terminate();
  }
}

/** The agent's end of wire.ts. */
export async function askHub<Result>(
  access: HubAccess,
  request: AgentRequest,
  options: AskOptions = {},
): Promise<Result> {
  options.signal?.throwIfAborted();
  const key = `${access.url} ${access.token} ${access.session}`;
  const line = lines.get(key) ?? new Line(key, access);
  lines.set(key, line);
  const json = await line.ask(request, options);
  return (options.unparsed ? json : JSON.parse(json.toString())) as Result;
}
