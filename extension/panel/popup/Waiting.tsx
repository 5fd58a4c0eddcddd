import type { ReactNode } from 'react';
import { ApprovalCard } from '../../../renderer/ui/index.ts';
import type { PanelState } from '../../../shared/protocol/panel.ts';
import { showTab } from '../show-tab.ts';
import { ask } from '../worker.ts';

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
            onShowTab={tabId === undefined ? undefined : () => showTab(tabId)}
          />
        );
      })}
    </section>
  );
}
