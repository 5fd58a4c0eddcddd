import type { UseQueryResult } from '@tanstack/react-query';
import type { HubStatus } from '../../shared/console/views.ts';
import { useQuery } from '../hub/index.ts';

/** One query has one set of topics, those of its latest user. So every user of the status asks through here. */
export function useStatus(): UseQueryResult<HubStatus> {
  return useQuery('status', {}, 'status', 'approvals', 'queue', 'devices', 'agents');
}
