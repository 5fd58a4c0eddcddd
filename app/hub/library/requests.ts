import { Failure } from '../../../shared/failure.ts';
import { INSTRUCTIONS, MODEL_TOOLS } from '../../../shared/library/prompts.ts';
import type { libraryRequests } from '../../../shared/library/requests.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import type { RequestContext } from '../devices/requests.ts';
import type { Services } from '../services.ts';

export function libraryRequestHandlers({
  models,
  libraries,
  audit,
}: Services): OperationHandlers<typeof libraryRequests, RequestContext> {
  return {
    library_model() {
      const { chosen } = models;
      return { model: chosen && { address: chosen.address, host: chosen.host, model: chosen.model } };
    },
    library_chat({ kind, tools, messages, to }, context) {
      const { address, model, host } = models.require();
      if (to.address !== address || to.model !== model) {
        throw new Failure('model_changed', 'Another model has been chosen meanwhile, so nothing was sent. Send again.');
      }
      audit.record({
        kind: 'request',
        outcome: 'allowed',
        summary: `Sent a tab library ${kind} to ${model} at ${host}`,
        device: context.device.name,
        detail: { characters: JSON.stringify(messages).length },
      });
      return models.ask({
        instructions: INSTRUCTIONS[kind],
        messages,
        tools: Object.fromEntries(tools.map((name) => [name, MODEL_TOOLS[name]])),
        forceTool: kind === 'recall' ? 'report_matches' : undefined,
        signal: context.signal,
        onText: (text) => context.partial(text),
      });
    },
    library_status: (status, { device }) => libraries.setStatus(device.id, status),
    library_index: ({ bookmarks }, { device }) => libraries.setIndex(device.id, bookmarks),
  };
}
