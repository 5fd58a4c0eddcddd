import {
  AppWindow,
  Bot,
  ChevronDown,
  ChevronRight,
  Eye,
  EyeOff,
  Globe,
  LockOpen,
  Moon,
  Pin,
  type LucideIcon,
} from 'lucide-react';
import { createElement, type CSSProperties, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { DeviceView, TabView } from '../../../shared/console/views.ts';
import { run } from '../../hub/index.ts';
import { DeviceBadges, iconOf } from '../../parts/devices.tsx';
import { Ago, Badge, count, IconButton } from '../../ui/index.ts';
import type { TreeNode } from './tree.ts';

export function TreeRow({ node }: { node: TreeNode }): ReactNode {
  if (node.kind === 'tab') return <TabRow tab={node.tab} />;
  const Chevron = node.expanded ? ChevronDown : ChevronRight;
  if (node.kind === 'device') {
    return (
      <>
        <Chevron className="muted" />
        <DeviceRow device={node.device} />
      </>
    );
  }
  return (
    <>
      <span className="tree-indent" />
      <Chevron className="muted" />
      <span className="hint">
        Window {node.number} · {count(node.tabs, 'tab')}
      </span>
    </>
  );
}

function DeviceRow({ device }: { device: DeviceView }): ReactNode {
  return (
    <>
      {createElement(iconOf(device))}
      <strong className="truncate">{device.name}</strong>
      <DeviceBadges device={device} />
      <span className="grow" />
      <span className="hint truncate">
        {count(device.tabs, 'tab')}
        {device.tier !== 'live' && (
          <>
            , seen <Ago at={device.lastSeenAt} />
          </>
        )}
      </span>
    </>
  );
}

/** A letter stands in for the site's icon, because the console loads nothing from the web. */
function Favicon({ host }: { host: string }): ReactNode {
  if (!/^\p{L}/u.test(host)) return <Globe className="muted tree-globe" />;
  const hue = new TextEncoder().encode(host).reduce((sum, byte) => (sum * 31 + byte) % 360, 0);
  return (
    <span className="favicon" aria-hidden style={{ '--hue': hue } as CSSProperties}>
      {host[0]}
    </span>
  );
}

function Mark({ icon, words }: { icon: LucideIcon; words: string }): ReactNode {
  return (
    <span className="tree-mark" title={words}>
      <Badge icon={icon}>{words}</Badge>
    </span>
  );
}

function TabRow({ tab }: { tab: TabView }): ReactNode {
  const { handle, title, url, holder, viewing, asleep, hidden, pinned } = tab;
  const host = /^https?:/.test(url) ? (URL.parse(url)?.host.replace(/^www\./, '') ?? '') : '';
  return (
    <>
      <span className="tree-indent" />
      <span className="tree-indent" />
      <Favicon host={host} />
      <span className={`tree-title truncate ${hidden || asleep ? 'muted' : ''}`}>{plain(title || url)}</span>
      <span className="tree-site truncate hint">{host}</span>
      {pinned && <Pin className="muted" aria-label="pinned" />}
      {asleep && <Mark icon={Moon} words="asleep" />}
      {hidden && <Mark icon={EyeOff} words="hidden from agents" />}
      {viewing && <Mark icon={Eye} words="viewing" />}
      {holder && (
        <Badge tone="accent" icon={Bot}>
          {holder}
        </Badge>
      )}
      <span className="tree-actions">
        {holder && (
          <IconButton
            small
            excludeFromTabOrder
            icon={LockOpen}
            label="Release the tab (R)"
            onPress={() => run('tab_release', { tab: handle })}
          />
        )}
        <IconButton
          small
          excludeFromTabOrder
          icon={AppWindow}
          label="Show the tab (S)"
          onPress={() => run('tab_activate', { tab: handle })}
        />
      </span>
      <span className="hint mono tree-handle" title={handle}>
        {handle.slice(handle.lastIndexOf('/'))}
      </span>
    </>
  );
}
