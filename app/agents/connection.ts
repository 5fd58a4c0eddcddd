import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { Failure, type FailureData } from '../../shared/failure.ts';
import type { Progress } from '../../shared/protocol/frames.ts';
import { AGENT_PATH, SESSION_HEADER, type AgentReply, type AgentRequest } from './wire.ts';

export interface HubAccess {
  /** The hub's MCP address, as `pillion agent add` prints it. */
  url: string;
  token: string;
  /** Connections with different sessions hold their own leases. */
  session?: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export const HUB_DOWN = new Failure(
  'hub_down',
  'The Pillion hub is not running. Start the Pillion app, or run "pillion hub", then try again.',
);
const HUB_LOST = new Failure(
  'hub_lost',
  'The hub went away during the call. When it is back, send the identical call: an action that ran is not repeated.',
);

// With a timeout set, Node drops an idle connection before the hub's Keep-Alive hint runs out.
const keepAlive = new Agent({ keepAlive: true, timeout: 60_000 });

/** The agent's end of wire.ts. */
export async function askHub<Result>(
  access: HubAccess,
  body: AgentRequest,
  options: CallOptions = {},
): Promise<Result> {
  const headers = { authorization: `Bearer ${access.token}`, [SESSION_HEADER]: access.session ?? '' };
  const outgoing = request(new URL(AGENT_PATH, access.url), {
    method: 'POST',
    agent: keepAlive,
    headers,
    signal: options.signal,
  });
  try {
    const [response] = (await once(outgoing.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
    let last: AgentReply | FailureData | undefined;
    for await (const line of createInterface({ input: response })) {
      last = JSON.parse(line) as AgentReply | FailureData;
      if ('progress' in last) options.onProgress?.(last.progress);
    }
    if (last && 'result' in last) return last.result as Result;
    const failure = last && 'failure' in last ? last.failure : last;
    throw failure && 'code' in failure ? new Failure(failure.code, failure.message) : HUB_LOST;
  } catch (error) {
    if (error instanceof Failure || options.signal?.aborted) throw error;
    throw (error as NodeJS.ErrnoException).code === 'ECONNREFUSED' ? HUB_DOWN : HUB_LOST;
  }
}
