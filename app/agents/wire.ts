import { z } from 'zod';
import type { FailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';

// The stdio bridge, the CLI and the typed client reach the hub at this path, as ordinary agents. One JSON request gets
// lines of JSON back: any progress, then the result. It spares them an MCP handshake and a second protocol layer.
export const AGENT_PATH = '/agent';

/** Tells apart the connections that share a token, so that each holds its own leases. */
export const SESSION_HEADER = 'pillion-session';

export const agentRequest = z.discriminatedUnion('op', [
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

export type AgentReply = { progress: Progress } | { result: unknown } | { failure: FailureData };
