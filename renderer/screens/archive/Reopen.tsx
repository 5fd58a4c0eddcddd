import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { run } from '../../hub/index.ts';
import { useDevices } from '../../parts/devices.tsx';
import { Button, count, Menu, toast } from '../../ui/index.ts';

/** Always a menu: it says how many tabs would open, and where, before any does. */
export function Reopen({ pages }: { pages: number[] }): ReactNode {
  const { data: devices = [] } = useDevices();
  const tabs = count(pages.length, 'tab');
  const items = devices.map(({ name, tier }) => ({
    label: `${tabs} on ${name}`,
    onAction() {
      run('archive_reopen', { device: name, pages });
      toast(tier === 'live' ? `Opening ${tabs} on ${name}.` : `${tabs} will open when ${name} is back.`);
    },
  }));
  return (
    <Menu items={items}>
      <Button icon={ExternalLink} isDisabled={items.length === 0 || pages.length === 0}>
        Reopen
      </Button>
    </Menu>
  );
}
