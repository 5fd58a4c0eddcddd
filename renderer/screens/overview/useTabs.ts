import { useQueries, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { DeviceView, TabView } from '../../../shared/console/views.ts';
import { onChange, queryFor } from '../../hub/index.ts';

/** Loading is the hub's work too, so the more tabs are on show, the less often they are asked for. */
const TABS_PER_SECOND = 5000;

interface Tabs {
  /** One for each device, once it has loaded. */
  lists: (TabView[] | undefined)[];
  loading: boolean;
  error?: Error;
}

function combine(results: UseQueryResult<TabView[]>[]): Tabs {
  return {
    lists: results.map(({ data }) => data),
    loading: results.some(({ isLoading }) => isLoading),
    error: results.find(({ error }) => error)?.error ?? undefined,
  };
}

export function useTabs(devices: DeviceView[], isWanted: (device: DeviceView) => boolean): Tabs {
  const client = useQueryClient();
  const wantedTabs = devices.filter(isWanted).reduce((sum, { tabs }) => sum + tabs, 0);
  const pauseSeconds = Math.floor(wantedTabs / TABS_PER_SECOND);

  useEffect(() => {
    let timer: number | undefined;
    // A pending refresh outlives this effect, or its change would be missed.
    return onChange((topic) => {
      if (topic !== 'tabs') return;
      timer ??= window.setTimeout(() => {
        timer = undefined;
        void client.invalidateQueries({ queryKey: ['tabs_list'] });
      }, pauseSeconds * 1000);
    });
  }, [client, pauseSeconds]);

  return useQueries({
    queries: devices.map((device) => ({
      ...queryFor('tabs_list', { deviceId: device.id }, 'policy'),
      enabled: isWanted(device),
    })),
    combine,
  });
}
