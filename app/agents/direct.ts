import { WebSocketServer, type WebSocket } from 'ws';
import { parseInput, toFailureData } from '../../shared/failure.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Caller } from '../hub/dispatch/caller.ts';
import { refuseUpgrade } from '../hub/net/listener.ts';
import { sameHolder, type Holder } from '../hub/policy/tab-use.ts';
import type { Services } from '../hub/services.ts';
import { identify, type HttpFailure } from './admission.ts';
import { toToolResult } from './format/result.ts';
import { readResource, toolsOf } from './service.ts';
import { AGENT_PATH, agentMessage, encodeReply, type AgentRequest } from './wire.ts';

async function serve(services: Services, caller: Caller, request: AgentRequest): Promise<unknown> {
  switch (request.op) {
    case 'call': {
      const outcome = await services.dispatcher.dispatch(caller, request.name, request.input);
      return request.as === 'mcp' ? toToolResult(outcome) : outcome;
    }
    case 'tools':
      return toolsOf(services, caller.agent);
    case 'resource':
      return readResource(services, caller.agent, request.uri);
    case 'leave':
      services.tabUse.release((_key, holder) => sameHolder(holder, caller));
      return null;
  }
}

/** `whoIsIt` runs for each request, so that a renewed token or a changed scope counts at once. */
function answerRequests(services: Services, socket: WebSocket, whoIsIt: () => Holder): void {
  const open = new Map<number, AbortController>();

  async function answer(id: number, request: AgentRequest): Promise<void> {
    const gone = new AbortController();
    const marks: (() => void)[] = [];
    let reply: string;
    open.set(id, gone);
    try {
      const caller: Caller = {
        ...whoIsIt(),
        signal: gone.signal,
        onProgress: (progress) => socket.send(encodeReply(id, 'progress', progress)),
        onDelivered: (mark) => void marks.push(mark),
      };
      reply = encodeReply(id, 'result', await serve(services, caller, request));
    } catch (error) {
      reply = encodeReply(id, 'failure', toFailureData(error));
    }
    open.delete(id);
    socket.send(reply, (error) => {
      if (!error) for (const mark of marks) mark();
    });
  }

  socket.on('message', (data: Buffer) => {
    try {
      const { id, request } = parseInput(agentMessage, JSON.parse(data.toString()));
      if (request) void answer(id, request);
      else open.get(id)?.abort();
    } catch {
      socket.close(1008, 'That is not a request. Use /mcp, or the client of this release.');
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => open.forEach((gone) => gone.abort()));
}

/** The hub's end of wire.ts. */
export function serveDirectCalls(services: Services): void {
  const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: LIMITS.mcpRequestBytes });
  services.listener.socketEndpoint(AGENT_PATH, (request, raw, head, peer) => {
    const whoIsIt = (): Holder => identify(services, request, peer);
    try {
      whoIsIt();
    } catch (error) {
      return refuseUpgrade(raw, (error as HttpFailure).status, toFailureData(error));
    }
    server.handleUpgrade(request, raw, head, (socket) => answerRequests(services, socket, whoIsIt));
  });
}
