import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  ListResourcesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AskOptions } from './connection.ts';
import { CallRelay } from './relay.ts';
import type { Resource } from './service.ts';
import { INSTRUCTIONS, SERVER_INFO, TOOL_NAMES, toolDefinition, type ToolDefinition } from './tools.ts';
import type { AgentRequest } from './wire.ts';

const QUICK_MS = 2000;

export type AskHub = <Result>(request: AgentRequest, options: AskOptions & { session: string }) => Promise<Result>;

/** Serves MCP on stdio until the client hangs up. It dials the hub whenever it must, so it outlives any restart. */
export async function runBridge(ask: AskHub): Promise<void> {
  const session = randomUUID();
  const relay = new CallRelay((request, options) => ask(request, { ...options, session }));
  const server = new Server(SERVER_INFO, { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS });

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    // Clients list tools once, at their start. With the hub down they get them all, and a call says how to start it.
    const listing = ask<ToolDefinition[]>({ op: 'tools' }, { session, signal: AbortSignal.timeout(QUICK_MS) });
    return { tools: await listing.catch(() => TOOL_NAMES.map(toolDefinition)) };
  });
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) =>
    ask<Resource>({ op: 'resource', uri: params.uri }, { session }),
  );

  const transport = new StdioServerTransport();
  await server.connect(transport);
  const toServer = transport.onmessage;
  transport.onmessage = (message) => relay.takes(message) || toServer?.(message);
  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  if (relay.hasCalled)
    await ask({ op: 'leave' }, { session, signal: AbortSignal.timeout(QUICK_MS) }).catch(() => undefined);
}
