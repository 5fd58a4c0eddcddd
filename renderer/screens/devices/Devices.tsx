import { MonitorSmartphone, Plus } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { DeviceView } from '../../../shared/console/views.ts';
import { Loaded } from '../../hub/index.ts';
import { useDevices } from '../../parts/devices.tsx';
import { PairDevice } from '../../parts/PairDevice.tsx';
import { navigate, useRoute } from '../../shell/route.ts';
import { Button, Dialog, Empty, Page, toast } from '../../ui/index.ts';
import { DeviceCard } from './DeviceCard.tsx';

const closePairing = (): void => navigate('devices');

/** `#devices/pair` opens on pairing. */
export function Devices(): ReactNode {
  const devices = useDevices();
  const { detail } = useRoute();
  const pair = (
    <Button variant="primary" icon={Plus} onPress={() => navigate('devices/pair')}>
      Pair a browser
    </Button>
  );
  return (
    <Page title="Devices" actions={pair}>
      <Loaded query={devices}>
        {(list) => (
          <>
            {list.length === 0 && (
              <Empty icon={MonitorSmartphone} title="No browser is paired">
                Pair Edge or another Chromium browser, on this computer or anywhere on your tailnet.
              </Empty>
            )}
            {list.map((device) => (
              <DeviceCard key={device.id} device={device} />
            ))}
            {detail === 'pair' && <PairingDialog devices={list} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** It closes by itself when a browser pairs. */
function PairingDialog({ devices }: { devices: DeviceView[] }): ReactNode {
  const [openedAt] = useState(Date.now);
  const newcomer = devices.find(({ pairedAt }) => pairedAt > openedAt)?.name;
  useEffect(() => {
    if (!newcomer) return;
    toast(`Paired ${newcomer}.`);
    closePairing();
  }, [newcomer]);
  return (
    <Dialog wide title="Pair a browser" onClose={closePairing}>
      <PairDevice />
    </Dialog>
  );
}
