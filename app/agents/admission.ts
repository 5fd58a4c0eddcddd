import type { IncomingMessage, ServerResponse } from 'node:http';
import type { TailnetPeer } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Caller } from '../hub/dispatch/caller.ts';
import type { Holder } from '../hub/policy/tab-use.ts';
import { Rate } from '../hub/rate.ts';
import type { Services } from '../hub/services.ts';
import { SESSION_HEADER, TOO_LARGE } from './wire.ts';

export class HttpFailure extends Failure {
  readonly status: number;

  constructor(status: number, code: string, message: string) {
    super(code, message);
    this.status = status;
  }
}

const loggedRefusals = new Rate(10, 60_000);

/** The agent that the request's token names. */
export function identify({ agents, audit }: Services, request: IncomingMessage, peer?: TailnetPeer): Holder {
  const token = /^Bearer +(\S+)\s*$/i.exec(request.headers.authorization ?? '')?.[1];
  const agent = token === undefined ? undefined : agents.authenticate(token);
  const refuse = (status: number, code: string, message: string): HttpFailure => {
    if (loggedRefusals.take())
      audit.record({
        kind: 'request',
        outcome: code,
        summary: 'Refused a connection',
        agent: agent?.name,
        detail: { peer },
      });
    return new HttpFailure(status, code, message);
  };
  if (!agent) {
    const cause = token === undefined ? 'Send "Authorization: Bearer TOKEN".' : 'The hub does not know this token.';
    throw refuse(401, 'bad_token', `${cause} Get one from the console, or with "pillion agent add NAME".`);
  }
  if (peer && !agent.scope.remote) {
    throw refuse(403, 'not_remote', 'This agent may not call over the tailnet. The person can allow it in its scope.');
  }
  return { agent, session: String(request.headers[SESSION_HEADER] ?? '').slice(0, 100) };
}

/** Identifies the agent, and ties its call to this HTTP exchange. */
export function admit(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  peer?: TailnetPeer,
): Caller {
  const holder = identify(services, request, peer);
  const gone = new AbortController();
  response.once('close', () => response.writableFinished || gone.abort());
  return { ...holder, signal: gone.signal, onDelivered: (mark) => void response.once('finish', mark) };
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  // What passes the limit is read and dropped, as a client that is still sending would not hear the refusal.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= LIMITS.mcpRequestBytes) chunks.push(chunk);
  }
  if (size > LIMITS.mcpRequestBytes) throw new HttpFailure(413, TOO_LARGE.code, TOO_LARGE.message);
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new HttpFailure(400, 'bad_json', 'The request body is not JSON. Send one JSON-RPC message.');
  }
}
