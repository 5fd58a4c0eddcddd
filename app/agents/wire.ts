import { z } from 'zod';
import { Failure } from '../../shared/failure.ts';
import { LIMITS } from '../../shared/limits.ts';

// The stdio bridge, the CLI and the typed client keep a WebSocket to this path, as ordinary agents. That spares each
// call an HTTP exchange and a second protocol layer. A request is answered by any progress, then a result or a failure.
export const AGENT_PATH = '/agent';

/** Tells apart the connections that share a token, so that each holds its own leases. */
export const SESSION_HEADER = 'pillion-session';

export const TOO_LARGE = new Failure(
  'too_large',
  `A request may have ${LIMITS.mcpRequestBytes / 1024 / 1024} MB. Pass large data as a file.`,
);

const agentRequest = z.discriminatedUnion('op', [
  z.strictObject({
    op: z.literal('call'),
    name: z.string(),
    input: z.unknown().optional(),
    as: z.enum(['data', 'mcp']),
  }),
  z.strictObject({ op: z.literal('tools') }),
  z.strictObject({ op: z.literal('resource'), uri: z.string() }),
  /** Ends this session's leases. */
  z.strictObject({ op: z.literal('leave') }),
]);
export type AgentRequest = z.infer<typeof agentRequest>;

/** Without a request, it says that nobody waits for the one with that id any more. */
export const agentMessage = z.strictObject({ id: z.int().positive(), request: agentRequest.optional() });

type ReplyKind = 'progress' | 'result' | 'failure';

/** The JSON stands apart, so that the bridge can pass a large result on without reading it. */
export function encodeReply(id: number, kind: ReplyKind, value: unknown): string {
  return `${id} ${kind}\n${JSON.stringify(value)}`;
}

export function decodeReply(data: Buffer): { id: number; kind: ReplyKind; json: Buffer } {
  const end = data.indexOf('\n');
  const [id, kind] = data.toString('utf8', 0, end).split(' ');
  return { id: Number(id), kind: kind as ReplyKind, json: data.subarray(end + 1) };
}
