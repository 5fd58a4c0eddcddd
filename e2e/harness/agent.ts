import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

export interface Reply {
  text: string;
  isError: boolean;
  content: any[];
}

export type Agent = Awaited<ReturnType<typeof agentOver>>;

export function ticketIn(text: string): string {
  const ticket = /\bt_[a-z0-9]+/.exec(text)?.[0];
  if (!ticket) throw new Error(`No ticket in: ${text}`);
  return ticket;
}

export function handleIn(text: string): string {
  const handle = /^\S+\/\d+/m.exec(text)?.[0];
  if (!handle) throw new Error(`No tab handle in: ${text}`);
  return handle;
}

/** The ref after a control as a snapshot writes it, such as `button "Save"`. */
export function refIn(text: string, control: string): string {
  const at = text.indexOf(control);
  const ref = at < 0 ? undefined : /\b(f\d+)?e\d+\b/.exec(text.slice(at + control.length))?.[0];
  if (!ref) throw new Error(`No ${control} in: ${text}`);
  return ref;
}

/** A real MCP client. */
export async function agentOver(transport: Transport) {
  const client = new Client({ name: 'pillion-tests', version: '0' });
  await client.connect(transport);
  async function call(name: string, input: object = {}): Promise<Reply> {
    const result = await client.callTool({ name, arguments: { ...input } });
    const content = result.content as any[];
    return { content, isError: result.isError === true, text: content.flatMap((part) => part.text ?? []).join('\n') };
  }
  const expecting = (isError: boolean) => async (name: string, input?: object) => {
    const reply = await call(name, input);
    if (reply.isError !== isError)
      throw new Error(`${name} should have ${isError ? 'failed' : 'worked'}: ${reply.text}`);
    return reply.text;
  };
  return {
    client,
    call,
    /** The text of a call that must work. A ticket counts as working. */
    ok: expecting(false),
    /** The text of a call that must fail. */
    error: expecting(true),
    /** Polls the ticket in an earlier reply to its end. */
    async settle(earlier: string): Promise<Reply> {
      const ticket = ticketIn(earlier);
      for (;;) {
        const reply = await call('browser_poll', { ticket });
        if (!new RegExp(`^.*(queued|needs_approval|running) ${ticket}`).test(reply.text)) return reply;
      }
    },
    close: () => client.close(),
  };
}

export function connectAgent({ url, token }: { url: string; token: string }): Promise<Agent> {
  return agentOver(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
}
