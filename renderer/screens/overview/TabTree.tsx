import { SearchX } from 'lucide-react';
import { useDeferredValue, useMemo, useState, type AriaAttributes, type ReactNode } from 'react';
import type { DeviceView } from '../../../shared/console/views.ts';
import { run } from '../../hub/index.ts';
import { Empty, Loading, Notice, VirtualList } from '../../ui/index.ts';
import { flatten, openAtFirst, type TreeNode } from './tree.ts';
import { TreeRow } from './TreeRow.tsx';
import { useTabs } from './useTabs.ts';

const keyOf = (node: TreeNode): string => node.key;

const ariaOf = (node: TreeNode): AriaAttributes => ({
  'aria-level': node.level,
  'aria-posinset': node.position,
  'aria-setsize': node.siblings,
  'aria-expanded': node.kind === 'tab' ? undefined : node.expanded,
});

export function TabTree({ devices, search: typed }: { devices: DeviceView[]; search: string }): ReactNode {
  const search = useDeferredValue(typed.trim());
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const isOpen = useMemo(() => {
    const closed = new Set(devices.map(({ id }) => id)).difference(openAtFirst(devices));
    return (key: string): boolean => chosen[key] ?? !closed.has(key);
  }, [devices, chosen]);
  const { lists, loading, error } = useTabs(devices, ({ id }) => search !== '' || isOpen(id));
  const nodes = useMemo(
    () =>
      flatten(
        devices.map((device, index) => ({ device, tabs: lists[index] ?? [] })),
        search,
        isOpen,
      ),
    [devices, lists, search, isOpen],
  );

  const setOpen = (key: string, open: boolean): void => setChosen({ ...chosen, [key]: open });

  function onKey(key: string, node: TreeNode): string | undefined {
    if (node.kind === 'tab') {
      if (key === 's') run('tab_activate', { tab: node.key });
      if (key === 'r' && node.tab.holder) run('tab_release', { tab: node.key });
    } else if (key === (node.expanded ? 'ArrowLeft' : 'ArrowRight')) {
      setOpen(node.key, !node.expanded);
      return undefined;
    }
    if (key === 'ArrowRight') return nodes.find(({ parent }) => parent === node.key)?.key;
    return key === 'ArrowLeft' ? node.parent : undefined;
  }

  if (nodes.length === 0) {
    if (loading) return <Loading />;
    return (
      <Empty icon={SearchX} title="No tab matches">
        The search covers titles, addresses, handles, groups and holders.
      </Empty>
    );
  }
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <VirtualList
        label="Devices, windows and tabs"
        kind="tree"
        items={nodes}
        keyOf={keyOf}
        ariaOf={ariaOf}
        rowHeight={32}
        onAction={(node) => node.kind !== 'tab' && setOpen(node.key, !node.expanded)}
        onKey={onKey}
      >
        {(node) => <TreeRow node={node} />}
      </VirtualList>
    </>
  );
}
