import type { ServerResponse } from 'node:http';
import type { Caller } from '../hub/dispatch/caller.ts';

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

/**
 * Before revision 2026-07-28, a client that gives up on a call says so in a second request and leaves the first open.
 * Its answer must then not count as delivered, or the client's retry would run the action again.
 */
export class Cancellations {
  readonly #open = new Set<{ key: string; abort: AbortController }>();

  /** Returns the caller to use for this message. */
  watch(caller: Caller, body: unknown, response: ServerResponse): Caller {
    const { id, method, params } = (body ?? {}) as Message;
    const keyOf = (requestId: unknown): string => `${caller.agent.id} ${JSON.stringify(requestId)}`;
    if (method === 'notifications/cancelled') {
      // Clients that share a token number their requests alike, and then there is no telling whose it is.
      const [only, ...others] = this.#open.values().filter(({ key }) => key === keyOf(params?.requestId));
      if (others.length === 0) only?.abort.abort();
    }
    if (method !== 'tools/call') return caller;

    const call = { key: keyOf(id), abort: new AbortController() };
    const { signal } = call.abort;
    this.#open.add(call);
    response.once('close', () => this.#open.delete(call));
    caller.signal?.addEventListener('abort', () => call.abort.abort());
    return { ...caller, signal };
  }
}
