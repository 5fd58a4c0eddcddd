import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Approval } from '../../shared/consent/approval.ts';
import { call, run, useQuery } from '../hub/index.ts';
import { ApprovalCard } from '../ui/index.ts';

export function useApprovals(): UseQueryResult<Approval[]> {
  return useQuery('approvals_list', {}, 'approvals');
}

export function WaitingCard({ approval }: { approval: Approval }): ReactNode {
  const { tab } = approval;
  return (
    <ApprovalCard
      approval={approval}
      onDecide={(decision) => call('approval_decide', decision)}
      onShowTab={tab ? () => run('tab_activate', { tab }) : undefined}
    />
  );
}
