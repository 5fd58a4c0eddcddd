import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListResourcesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { toFailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import type { CallOptions } from './connection.ts';
import type { ToolResult } from './format/result.ts';
import type { Resource } from './service.ts';
import { INSTRUCTIONS, SERVER_INFO, TOOL_NAMES, toolDefinition, type ToolDefinition } from './tools.ts';
import type { AgentRequest } from './wire.ts';

const QUICK_MS = 2000;

export type AskHub = <Result>(request: AgentRequest, options: CallOptions & { session: string }) => Promise<Result>;

/** Serves MCP on stdio until the client hangs up. It holds no connection, so it outlives any restart of the hub. */
export async function runBridge(ask: AskHub): Promise<void> {
  const session = randomUUID();
  let hasCalled = false;
  const server = new Server(SERVER_INFO, { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS });

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    // Clients list tools once, at their start. With the hub down they get them all, and a call says how to start it.
    const listing = ask<ToolDefinition[]>({ op: 'tools' }, { session, signal: AbortSignal.timeout(QUICK_MS) });
    return { tools: await listing.catch(() => TOOL_NAMES.map(toolDefinition)) };
  });
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<ToolResult> => {
      const progressToken = params._meta?.progressToken;
      const onProgress = (progress: Progress): void => {
        if (progressToken !== undefined)
          void sendNotification({ method: 'notifications/progress', params: { progressToken, ...progress } });
      };
      try {
        hasCalled = true;
        return await ask(
          { op: 'call', name: params.name, input: params.arguments, as: 'mcp' },
          { session, signal, onProgress },
        );
      } catch (error) {
        const { code, message } = toFailureData(error);
        return { content: [{ type: 'text', text: `${code}: ${message}` }], isError: true };
      }
    },
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) =>
    ask<Resource>({ op: 'resource', uri: params.uri }, { session }),
  );

  await server.connect(new StdioServerTransport());
  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  if (hasCalled) await ask({ op: 'leave' }, { session, signal: AbortSignal.timeout(QUICK_MS) }).catch(() => undefined);
}
