import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  ProtocolError,
  Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type AuthInfo,
} from '@modelcontextprotocol/server';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import type { TailnetPeer } from '../../shared/console/views.ts';
import { toFailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import type { Caller } from '../hub/dispatch/caller.ts';
import { sendJson } from '../hub/net/listener.ts';
import type { Services } from '../hub/services.ts';
import { admit, HttpFailure, readJson } from './admission.ts';
import { Cancellations } from './cancellations.ts';
import { toToolResult } from './format/result.ts';
import { readResource, toolsOf } from './service.ts';
import { INSTRUCTIONS, SERVER_INFO } from './tools.ts';

const JSON_RPC = { parseError: -32_700, invalidParams: -32_602, refused: -32_000 };

/** The endpoint is stateless, so each request gets a server of its own. */
function serverFor(services: Services, caller: Caller): Server {
  const server = new Server(SERVER_INFO, { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler('tools/list', () => ({ tools: toolsOf(services, caller.agent) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const progressToken = params._meta?.progressToken;
    const onProgress = (progress: Progress): void => {
      if (progressToken === undefined) return;
      mcpReq
        .notify({ method: 'notifications/progress', params: { progressToken, ...progress } })
        .catch(() => undefined);
    };
    return toToolResult(await services.dispatcher.dispatch({ ...caller, onProgress }, params.name, params.arguments));
  });
  // Files are reached through the links in results, and never listed.
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', ({ params }) =>
    readResource(services, caller.agent, params.uri).catch((error: unknown) => {
      const { code, message } = toFailureData(error);
      throw new ProtocolError(JSON_RPC.invalidParams, `${code}: ${message}`, { uri: params.uri });
    }),
  );
  return server;
}

/**
 * A well-formed call from before revision 2026-07-28, whose requests carry their version in `_meta`, that wants no
 * progress. The SDK would build a server for it and answer with an event stream, on which a client waits out its
 * timeout if the hub dies. All else goes to the SDK, errors included.
 */
const plainCall = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.int()]),
  method: z.literal('tools/call'),
  params: z.strictObject({
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()).optional(),
    _meta: z.record(z.string().regex(/^(?!progressToken$|io\.modelcontextprotocol\/)/), z.unknown()).optional(),
  }),
});

function speaksOlderRevision({ headers }: IncomingMessage): boolean {
  const version = headers['mcp-protocol-version'];
  const isKnown =
    version === undefined || (String(version) < '2026' && SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)));
  return isKnown && headers['content-type']?.startsWith('application/json') === true;
}

/** Streamable HTTP at /mcp, in both protocol revisions. */
export function serveMcp(services: Services): void {
  const cancellations = new Cancellations();
  const serveAnyRevision = toNodeHandler(
    createMcpHandler(({ authInfo }) => serverFor(services, authInfo?.extra?.caller as Caller)),
  );

  services.listener.endpoint('/mcp', async (request: IncomingMessage, response: ServerResponse, peer?: TailnetPeer) => {
    try {
      const admitted = admit(services, request, response, peer);
      const body = request.method === 'POST' ? await readJson(request) : undefined;
      const caller = cancellations.watch(admitted, body, response);
      const call = speaksOlderRevision(request) ? plainCall.safeParse(body).data : undefined;
      if (call) {
        const outcome = await services.dispatcher.dispatch(caller, call.params.name, call.params.arguments);
        return sendJson(response, 200, { jsonrpc: '2.0', id: call.id, result: toToolResult(outcome) });
      }
      const auth: AuthInfo = { token: '', clientId: caller.agent.id, scopes: [], extra: { caller } };
      await serveAnyRevision(Object.assign(request, { auth }), response, body);
    } catch (error) {
      if (!(error instanceof HttpFailure)) throw error;
      if (error.status === 401) response.setHeader('www-authenticate', 'Bearer realm="pillion"');
      const code = error.code === 'bad_json' ? JSON_RPC.parseError : JSON_RPC.refused;
      sendJson(response, error.status, {
        jsonrpc: '2.0',
        id: null,
        error: { code, message: `${error.code}: ${error.message}` },
      });
    }
  });
}
