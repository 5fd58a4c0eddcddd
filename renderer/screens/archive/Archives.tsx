import './archives.css';
import { Archive as ArchiveIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ArchiveSummary } from '../../../shared/archive/records.ts';
import type { DeviceView } from '../../../shared/console/views.ts';
import { Loaded, useQuery } from '../../hub/index.ts';
import { iconOf, useDevices } from '../../parts/devices.tsx';
import { useRoute } from '../../shell/route.ts';
import { count, Empty, Page, SearchField, useFocusReturn } from '../../ui/index.ts';
import { OpenTabs } from './OpenTabs.tsx';
import { Results } from './Results.tsx';
import { Saved, titleOf } from './Saved.tsx';
import { Viewer } from './Viewer.tsx';

export function Archives(): ReactNode {
  const archives = useQuery('archives_list', {}, 'archives', 'policy');
  const { data: devices = [] } = useDevices();
  const { detail } = useRoute();
  const [query, setQuery] = useState('');
  const [viewed, setViewed] = useState<number>();
  useFocusReturn(viewed);
  const isSearching = query.trim() !== '';
  const searchFor = (words: string): void => {
    setQuery(words);
    setViewed(undefined);
  };

  return (
    <Page fill title="Archives" actions={<SearchField label="Search saved pages" value={query} onChange={searchFor} />}>
      <Loaded query={archives}>
        {(all) => {
          const named = all.find(({ id }) => id === detail) ?? (detail === 'latest' ? all[0] : undefined);
          const device = named ? undefined : (devices.find(({ id }) => id === detail) ?? devices[0]);
          const archive = named ?? (device ? undefined : all[0]);
          const current = isSearching ? undefined : (archive ?? device)?.id;
          if (!archive && !device) {
            return (
              <Empty icon={ArchiveIcon} title="Nothing is archived yet">
                <a href="#devices/pair">Pair a browser</a>, then save its tabs here so that you can close them.
              </Empty>
            );
          }
          return (
            <div className="archives">
              <Shelf devices={devices} archives={all} current={current} onChoose={() => searchFor('')} />
              {/* It stays mounted under the viewer, so that going back returns to the same row. */}
              <div className="archive-pane" inert={viewed !== undefined}>
                {isSearching && <Results query={query} onView={setViewed} />}
                {!isSearching && archive && <Saved key={archive.id} archive={archive} onView={setViewed} />}
                {!isSearching && device && <OpenTabs key={device.id} device={device} />}
              </div>
              {viewed !== undefined && <Viewer id={viewed} onBack={() => setViewed(undefined)} />}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

interface ShelfProps {
  devices: DeviceView[];
  archives: ArchiveSummary[];
  current?: string;
  onChoose: () => void;
}

function Shelf({ devices, archives, current, onChoose }: ShelfProps): ReactNode {
  const entry = (id: string, Icon: typeof ArchiveIcon, title: string, detail: string): ReactNode => (
    <a key={id} href={`#archives/${encodeURIComponent(id)}`} aria-current={id === current} onClick={onChoose}>
      <Icon />
      <span className="grow">
        <span className="truncate">{title}</span>
        <span className="hint truncate">{detail}</span>
      </span>
    </a>
  );
  return (
    <section className="shelf" aria-label="Browsers and archives">
      {devices.length > 0 && <h2>Open now</h2>}
      {devices.map((device) => entry(device.id, iconOf(device), device.name, count(device.tabs, 'tab')))}
      <h2>Saved</h2>
      {archives.length === 0 && <p className="hint">Nothing yet.</p>}
      {archives.map((archive) => {
        const size = archive.state === 'running' ? 'saving…' : count(archive.listed, 'tab');
        return entry(archive.id, ArchiveIcon, titleOf(archive), `${archive.device} · ${size}`);
      })}
    </section>
  );
}
