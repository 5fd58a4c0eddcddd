import type { UseQueryResult } from '@tanstack/react-query';
import { Laptop, Smartphone, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeviceView } from '../../shared/console/views.ts';
import { useQuery } from '../hub/index.ts';
import { Badge } from '../ui/index.ts';

const TIER_TONES = { live: 'good', intermittent: 'warn', dormant: 'neutral' } as const;

export function useDevices(): UseQueryResult<DeviceView[]> {
  return useQuery('devices_list', {}, 'devices', 'tabs');
}

export function iconOf({ platform }: DeviceView): LucideIcon {
  return /android/i.test(platform) ? Smartphone : Laptop;
}

export function DeviceBadges({ device }: { device: DeviceView }): ReactNode {
  return (
    <>
      <Badge tone={TIER_TONES[device.tier]}>{device.tier}</Badge>
      {device.paused && <Badge tone="warn">paused</Badge>}
      {device.outdated && <Badge tone="warn">outdated</Badge>}
    </>
  );
}
