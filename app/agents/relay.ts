import {
  CallToolRequestSchema,
  ErrorCode,
  type JSONRPCMessage,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { toFailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import type { AskOptions } from './connection.ts';
import type { ToolResult } from './format/result.ts';
import type { AgentRequest } from './wire.ts';

const END = Buffer.from('}\n');

function write(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}

/**
 * Carries tool calls from stdio to the hub, and their results back byte for byte. The SDK's server would parse,
 * validate and serialise each result again, which takes longer than the hub does for most calls.
 */
export class CallRelay {
  hasCalled = false;
  readonly #ask: (request: AgentRequest, options: AskOptions) => Promise<Buffer>;
  readonly #open = new Map<unknown, AbortController>();

  constructor(ask: (request: AgentRequest, options: AskOptions) => Promise<Buffer>) {
    this.#ask = ask;
  }

  /** False for a message that is the server's to answer. */
  takes(message: JSONRPCMessage): boolean {
    if (!('method' in message)) return false;
    if (message.method === 'notifications/cancelled') this.#open.get(message.params?.requestId)?.abort();
    if (message.method !== 'tools/call' || !('id' in message)) return false;
    void this.#call(message.id, message);
    return true;
  }

  async #call(id: RequestId, message: JSONRPCMessage): Promise<void> {
    const { data, error: invalid } = CallToolRequestSchema.safeParse(message);
    if (!data) return write({ id, error: { code: ErrorCode.InvalidParams, message: invalid.message } });
    const { name, arguments: input, _meta: { progressToken } = {} } = data.params;
    const onProgress = (progress: Progress): void => {
      if (progressToken !== undefined)
        write({ method: 'notifications/progress', params: { progressToken, ...progress } });
    };
    const cancelled = new AbortController();
    const { signal } = cancelled;
    this.#open.set(id, cancelled);
    this.hasCalled = true;
    try {
      const result = await this.#ask({ op: 'call', name, input, as: 'mcp' }, { signal, onProgress, unparsed: true });
      const start = Buffer.from(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`);
      process.stdout.write(Buffer.concat([start, result, END]));
    } catch (error) {
      const { code, message: cause } = toFailureData(error);
      const result: ToolResult = { content: [{ type: 'text', text: `${code}: ${cause}` }], isError: true };
      if (!signal.aborted) write({ id, result });
    } finally {
      this.#open.delete(id);
    }
  }
}
