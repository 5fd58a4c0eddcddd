import { toFailureData } from '../../shared/failure.ts';
import { runOperation, type OperationHandlers } from '../../shared/operation.ts';
import { panelOperations } from '../../shared/protocol/panel.ts';
import { libraryPanelHandlers } from './library/panel.ts';
import { askHub } from './link/channel.ts';
import { connect, forgetHub } from './link/link.ts';
import { answerTrust, findPairingTabs } from './link/pairing.ts';
import { requestStop, setPaused } from './stop.ts';

const handlers: OperationHandlers<typeof panelOperations> = {
  async reconnect() {
    await Promise.all([connect(), findPairingTabs()]);
  },
  trust_hub: ({ trust }) => answerTrust(trust),
  forget_hub: forgetHub,
  set_paused: ({ paused }) => setPaused(paused),
  stop: requestStop,
  decide: (decision) => askHub('decide', decision),
  ...libraryPanelHandlers,
};

export function answerPanels(): void {
  chrome.runtime.onMessage.addListener((message: { name?: unknown; input?: unknown } | null, sender, reply) => {
    // Content scripts share this channel, and they run inside pages that must never approve anything.
    if (sender.origin !== location.origin || typeof message?.name !== 'string') return false;
    runOperation(panelOperations, handlers, { name: message.name, input: message.input }, undefined).then(
      (output) => reply({ output }),
      (error: unknown) => reply({ failure: toFailureData(error) }),
    );
    return true;
  });
}
