import { Archive as ArchiveIcon, PanelsTopLeft } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { DeviceView, TabView } from '../../../shared/console/views.ts';
import { HOUR } from '../../../shared/duration.ts';
import { Loaded, useQuery } from '../../hub/index.ts';
import { DeviceBadges } from '../../parts/devices.tsx';
import { Ago, Badge, Button, count, Empty, TwoLines, useNow, VirtualList } from '../../ui/index.ts';
import { NewArchive } from './NewArchive.tsx';
import { usePicture } from './Picture.tsx';

const keyOf = ({ handle }: TabView): string => handle;

export function OpenTabs({ device }: { device: DeviceView }): ReactNode {
  const tabs = useQuery('tabs_list', { deviceId: device.id }, 'tabs', 'policy');
  return <Loaded query={tabs}>{(all) => <Listed device={device} all={all} />}</Loaded>;
}

function Listed({ device, all }: { device: DeviceView; all: TabView[] }): ReactNode {
  const tabs = useMemo(() => {
    const windows = [...new Set(all.map(({ windowId }) => windowId))];
    return all.filter(({ hidden }) => !hidden).map((tab) => ({ ...tab, window: windows.indexOf(tab.windowId) + 1 }));
  }, [all]);
  const { shown, picture } = usePicture(tabs, useNow(HOUR));
  // The tabs are fixed when the dialog opens, so that one opened meanwhile is not closed unseen.
  const [asked, setAsked] = useState<{ close: boolean; tabs: TabView[] }>();
  const left = all.length - tabs.length;
  return (
    <>
      <div className="archive-head inline wrap">
        <div className="grow">
          <div className="inline">
            <h2>{device.name}</h2>
            <DeviceBadges device={device} />
          </div>
          <p className="hint">
            {shown.length < tabs.length && `${shown.length.toLocaleString('en')} of `}
            {count(tabs.length, 'tab')}
            {left > 0 && `, and ${left.toLocaleString('en')} that Pillion never reads`}
          </p>
        </div>
        <Button isDisabled={shown.length === 0} onPress={() => setAsked({ close: true, tabs: shown })}>
          Archive, then close
        </Button>
        <Button
          variant="primary"
          icon={ArchiveIcon}
          isDisabled={shown.length === 0}
          onPress={() => setAsked({ close: false, tabs: shown })}
        >
          Archive
        </Button>
      </div>
      {picture}
      {tabs.length === 0 ? (
        <Empty icon={PanelsTopLeft} title="No tabs to archive">
          Web pages that are open in this browser appear here.
        </Empty>
      ) : (
        <VirtualList label="Open tabs" items={shown} keyOf={keyOf} rowHeight={48}>
          {({ title, url, asleep, lastAccessedAt }) => (
            <>
              <TwoLines title={title || url} detail={url} />
              {asleep && <Badge>asleep</Badge>}
              <span className="hint">{lastAccessedAt !== undefined && <Ago at={lastAccessedAt} />}</span>
            </>
          )}
        </VirtualList>
      )}
      {asked && <NewArchive device={device} {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}
