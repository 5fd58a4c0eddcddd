import type { ReactNode } from 'react';
import { ApprovalCard, toastError } from '../../../renderer/ui/index.ts';
import type { PanelState } from '../../../shared/protocol/panel.ts';
import { ask } from '../worker.ts';

async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

export function Waiting({ approvals, deviceName }: Pick<PanelState, 'approvals' | 'deviceName'>): ReactNode {
  if (approvals.length === 0) return null;
  return (
    <section className="stack">
      <h2>{approvals.length} waiting for you</h2>
      {approvals.map((approval) => {
        const tabId = approval.device === deviceName ? approval.tabId : undefined;
        return (
          <ApprovalCard
            key={approval.id}
            approval={approval}
            onDecide={(decision) => ask('decide', decision)}
            onShowTab={tabId === undefined ? undefined : () => void showTab(tabId).catch(toastError)}
          />
        );
      })}
    </section>
  );
}
