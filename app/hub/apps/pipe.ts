import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  sessionId?: string;
  result?: unknown;
  error?: { message: string };
}

/** The DevTools protocol over `--remote-debugging-pipe`: JSON messages, each ended by a zero byte. No port is open. */
export class DevToolsPipe extends EventEmitter<{
  event: [method: string, params: unknown, sessionId?: string];
}> {
  readonly #output: Writable;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #isClosed = false;

  constructor(output: Writable, input: Readable) {
    super();
    this.#output = output;
    let partial = '';
    input.setEncoding('utf8').on('data', (chunk: string) => {
      const [first = '', ...rest] = chunk.split('\0');
      const messages = [partial + first, ...rest];
      partial = messages.pop() ?? '';
      for (const message of messages) this.#receive(JSON.parse(message) as Message);
    });
    for (const stream of [input, output]) stream.on('error', () => this.#close());
    input.on('close', () => this.#close());
  }

  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.#isClosed) return Promise.reject(new Error('The browser has closed'));
    const reply = Promise.withResolvers<unknown>();
    this.#waiting.set(++this.#lastId, reply);
    this.#output.write(`${JSON.stringify({ id: this.#lastId, method, params, sessionId })}\0`);
    return reply.promise as Promise<Result>;
  }

  #receive({ id = 0, method, params, sessionId, result, error }: Message): void {
    if (method) return void this.emit('event', method, params, sessionId);
    const reply = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reply?.reject(new Error(error.message));
    else reply?.resolve(result);
  }

  #close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const reply of this.#waiting.values()) reply.reject(new Error('The browser has closed'));
  }
}
