import { useState, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { DeviceView } from '../../../shared/console/views.ts';
import { run, useAction } from '../../hub/index.ts';
import { DeviceBadges, iconOf } from '../../parts/devices.tsx';
import { Ago, Button, Card, Confirm, count, Dialog, Form, Row, Switch, TextField } from '../../ui/index.ts';

export function DeviceCard({ device }: { device: DeviceView }): ReactNode {
  const { id, name, tier, browser, platform, tabs, peer, pairedAt, lastSeenAt } = device;
  const [dialog, setDialog] = useState<'rename' | 'revoke'>();
  const close = (): void => setDialog(undefined);
  const title = (
    <>
      <h2>{name}</h2>
      <DeviceBadges device={device} />
    </>
  );
  const description = (
    <>
      {plain(`${browser} on ${platform}`)} · {count(tabs, 'tab')} · {tier === 'live' ? 'paired' : 'seen'}{' '}
      <Ago at={tier === 'live' ? pairedAt : lastSeenAt} />
    </>
  );
  return (
    <section aria-label={name}>
      <Card>
        <Row icon={iconOf(device)} title={title} description={description}>
          <Button onPress={() => setDialog('rename')}>Rename</Button>
          <Button onPress={() => setDialog('revoke')}>Revoke</Button>
        </Row>
        {device.outdated && (
          <Row
            title="Its extension is outdated"
            description="Open Pillion’s popup in that browser and choose Update."
          />
        )}
        {peer && (
          <Row title="Pinned to a Tailscale node" description={plain(`${peer.nodeName}, signed in as ${peer.user}`)} />
        )}
        <Row title="May approve" description="Whoever sits at this browser can answer every approval from its popup.">
          <Switch
            hideLabel
            label="May approve"
            isSelected={device.mayApprove}
            onChange={(mayApprove) => run('device_update', { id, mayApprove })}
          />
        </Row>
        {device.capabilities.includes('debugger') && (
          <Row
            title="No banner"
            description="Agents use simulated input, which shows no debugging banner. Some sites ignore it."
          >
            <Switch
              hideLabel
              label="No banner"
              isSelected={device.noBanner}
              onChange={(noBanner) => run('device_update', { id, noBanner })}
            />
          </Row>
        )}
      </Card>
      {dialog === 'rename' && <Rename device={device} onClose={close} />}
      {dialog === 'revoke' && (
        <Confirm
          title={`Revoke ${name}?`}
          action="Revoke device"
          onClose={close}
          onConfirm={() => run('device_revoke', { id })}
        >
          It is disconnected at once, and agents can no longer reach it. You can pair it again later.
        </Confirm>
      )}
    </section>
  );
}

function Rename({ device, onClose }: { device: DeviceView; onClose: () => void }): ReactNode {
  const [name, setName] = useState(device.name);
  const update = useAction('device_update');
  return (
    <Dialog title={`Rename ${device.name}`} onClose={onClose}>
      <Form onSubmit={() => update.mutate({ id: device.id, name }, { onSuccess: onClose })}>
        <TextField
          takesFocus
          label="Device name"
          hint="Agents see it in tab handles, such as laptop/12."
          maxLength={100}
          value={name}
          onChange={setName}
          error={update.error?.message}
        />
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={update.isPending}>
            Save name
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
