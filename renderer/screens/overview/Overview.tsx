import './overview.css';
import { MonitorSmartphone } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Loaded, useQuery } from '../../hub/index.ts';
import { useDevices } from '../../parts/devices.tsx';
import { navigate } from '../../shell/route.ts';
import { Button, Empty, SearchField } from '../../ui/index.ts';
import { LiveLog } from './LiveLog.tsx';
import { Setup } from './Setup.tsx';
import { TabTree } from './TabTree.tsx';

export function Overview(): ReactNode {
  const devices = useDevices();
  const settings = useQuery('settings_get', {}, 'settings');
  const [search, setSearch] = useState('');
  const paired = !!devices.data?.length;
  return (
    <div className="overview">
      <section className="page" aria-label="Browsers and tabs">
        <header className="bar">
          <h1 className="grow">Overview</h1>
          {paired && <SearchField label="Search tabs" value={search} onChange={setSearch} />}
        </header>
        <Loaded query={settings}>
          {({ setupDone }) => (
            <Loaded query={devices}>
              {(list) => (
                <>
                  {!setupDone && <Setup paired={paired} />}
                  {paired ? <TabTree devices={list} search={search} /> : setupDone && <NoBrowser />}
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      </section>
      <LiveLog />
    </div>
  );
}

function NoBrowser(): ReactNode {
  const pair = (
    <Button variant="primary" onPress={() => navigate('devices/pair')}>
      Pair a browser
    </Button>
  );
  return (
    <Empty icon={MonitorSmartphone} title="No browser is paired" action={pair}>
      Pair one, and its windows and tabs appear here.
    </Empty>
  );
}
