import type { DeviceView, TabView } from '../../../shared/console/views.ts';

interface Place {
  key: string;
  parent?: string;
  level: number;
  /** From 1, among `siblings`. */
  position: number;
  siblings: number;
}

export type TreeNode = Place &
  (
    | { kind: 'device'; device: DeviceView; expanded: boolean }
    | { kind: 'window'; number: number; tabs: number; expanded: boolean }
    | { kind: 'tab'; tab: TabView }
  );

export interface Branch {
  device: DeviceView;
  tabs: TabView[];
}

/** Devices start open until this many tabs are on show. Only open ones are loaded. */
const OPEN_TABS = 2000;

export function openAtFirst(devices: DeviceView[]): Set<string> {
  const open = new Set<string>();
  let shown = 0;
  for (const { id, tabs } of devices) {
    if (open.size > 0 && shown + tabs > OPEN_TABS) continue;
    open.add(id);
    shown += tabs;
  }
  return open;
}

const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
const searchTexts = new WeakMap<TabView, string>();

function searchTextOf(tab: TabView): string {
  const text = searchTexts.get(tab) ?? fold([tab.title, tab.url, tab.handle, tab.group, tab.holder].join(' '));
  searchTexts.set(tab, text);
  return text;
}

/** The rows on show, in order. A search opens everything, and keeps the tabs that have all of its words. */
export function flatten(branches: Branch[], search: string, isOpen: (key: string) => boolean): TreeNode[] {
  const words = fold(search).split(/\s+/).filter(Boolean);
  const searching = words.length > 0;
  const matches = (tab: TabView): boolean => words.every((word) => searchTextOf(tab).includes(word));
  const shown = branches
    .map(({ device, tabs }) => ({
      device,
      windows: [...Map.groupBy(tabs, (tab) => tab.windowId)]
        .map(([id, all], index) => ({ key: `${device.id}:${id}`, number: index + 1, tabs: all.filter(matches) }))
        .filter((window) => window.tabs.length > 0),
    }))
    .filter(({ windows }) => !searching || windows.length > 0);

  const nodes: TreeNode[] = [];
  const among = (list: unknown[], index: number): Pick<Place, 'position' | 'siblings'> => ({
    position: index + 1,
    siblings: list.length,
  });
  shown.forEach(({ device, windows }, deviceIndex) => {
    const deviceOpen = searching || isOpen(device.id);
    nodes.push({
      kind: 'device',
      key: device.id,
      level: 1,
      device,
      expanded: deviceOpen,
      ...among(shown, deviceIndex),
    });
    if (!deviceOpen) return;
    windows.forEach(({ key, number, tabs }, windowIndex) => {
      const expanded = searching || isOpen(key);
      nodes.push({
        kind: 'window',
        key,
        parent: device.id,
        level: 2,
        number,
        tabs: tabs.length,
        expanded,
        ...among(windows, windowIndex),
      });
      if (!expanded) return;
      tabs.forEach((tab, index) =>
        nodes.push({ kind: 'tab', key: tab.handle, parent: key, level: 3, tab, ...among(tabs, index) }),
      );
    });
  });
  return nodes;
}
