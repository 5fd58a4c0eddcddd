import { parseInput, toFailureData } from '../../shared/failure.ts';
import type { Caller } from '../hub/dispatch/caller.ts';
import { sameHolder } from '../hub/policy/tab-use.ts';
import type { Services } from '../hub/services.ts';
import { admit, HttpFailure, readJson } from './admission.ts';
import { toToolResult } from './format/result.ts';
import { readResource, toolsOf } from './service.ts';
import { AGENT_PATH, agentRequest, type AgentReply, type AgentRequest } from './wire.ts';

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

/** The hub's end of wire.ts. */
export function serveDirectCalls(services: Services): void {
  services.listener.endpoint(AGENT_PATH, async (request, response, peer) => {
    const line = (reply: AgentReply): string => `${JSON.stringify(reply)}\n`;
    response.setHeader('content-type', 'application/x-ndjson');
    try {
      const caller = admit(services, request, response, peer);
      caller.onProgress = (progress) => void response.write(line({ progress }));
      response.end(line({ result: await serve(services, caller, parseInput(agentRequest, await readJson(request))) }));
    } catch (error) {
      if (!response.headersSent) response.statusCode = error instanceof HttpFailure ? error.status : 400;
      response.end(line({ failure: toFailureData(error) }));
    }
  });
}
