import type { UseQueryResult } from '@tanstack/react-query';
import type { HubStatus } from '../../shared/console/views.ts';
import { useQuery } from '../hub/index.ts';

export function useStatus(): UseQueryResult<HubStatus> {
  return useQuery('status', {}, 'status', 'approvals', 'queue', 'devices', 'agents');
}
