import { CirclePause, Link, Plug, ShieldQuestionMark, Unplug } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button, Card, Empty, Facts, Notice, Row } from '../../../renderer/ui/index.ts';
import { useSettled } from '../../../renderer/ui/useSettled.ts';
import { plain } from '../../../shared/console/plain.ts';
import type { PanelState } from '../../../shared/protocol/panel.ts';
import { tell } from '../worker.ts';

export function Unpaired({ state }: { state: PanelState }): ReactNode {
  return (
    <>
      {state.problem && <Notice tone="warn">{plain(state.problem)}</Notice>}
      <Empty icon={Link} tone="accent" title="Not paired yet">
        In the Pillion console choose Devices, then Pair a browser, or run <code>pillion pair</code>. Open the link
        here, and this browser pairs by itself.
      </Empty>
    </>
  );
}

/** Any page can pose as a pairing link, so this prompt is as hard to hit by accident as an approval. */
export function Trust({ state }: { state: PanelState }): ReactNode {
  const buttons = useRef<HTMLDivElement>(null);
  const { settled, isStill } = useSettled(buttons);
  return (
    <>
      <Empty icon={ShieldQuestionMark} tone="warn" title="Trust this hub?">
        Its agents could read and use the sites that you are signed in to. Go on only if you have just opened a pairing
        link from your own Pillion.
      </Empty>
      <Card padded>
        <Facts
          items={[
            ['Address', <code key="address">{plain(state.address ?? '')}</code>],
            [
              'Fingerprint',
              <code key="fingerprint">{plain(state.fingerprint ?? '').replace(/.{4}(?=.)/g, '$& ')}</code>,
            ],
          ]}
        />
      </Card>
      <div ref={buttons} className="inline end">
        <Button onPress={() => tell('trust_hub', { trust: false })}>Cancel</Button>
        <Button variant="primary" isDisabled={!settled} onPress={() => isStill() && tell('trust_hub', { trust: true })}>
          Trust and pair
        </Button>
      </div>
    </>
  );
}

export function LinkRow({ state }: { state: PanelState }): ReactNode {
  const { link, paused, deviceName, address, problem } = state;
  const [forgetting, setForgetting] = useState(false);
  if (link === 'connected') {
    return (
      <Row
        icon={paused ? CirclePause : Plug}
        tone={paused ? 'warn' : 'good'}
        title={paused ? 'Connected, and paused' : 'Connected'}
        description={`As ${deviceName}, to ${address}`}
      />
    );
  }
  const title = link === 'refused' ? 'The hub refused this browser' : problem ? 'Not connected' : 'Connecting…';
  return (
    <div>
      <Row
        icon={Unplug}
        tone={link === 'refused' ? 'bad' : 'warn'}
        title={title}
        description={plain(problem ?? address ?? '')}
      />
      {forgetting ? (
        <Row title="Forget this hub?" description="You will have to pair again.">
          <Button onPress={() => setForgetting(false)}>Keep</Button>
          <Button variant="danger" onPress={() => tell('forget_hub', {})}>
            Forget
          </Button>
        </Row>
      ) : (
        <div className="row inline end">
          <Button variant="ghost" onPress={() => setForgetting(true)}>
            Forget this hub
          </Button>
          <Button onPress={() => tell('reconnect', {})}>Try now</Button>
        </div>
      )}
    </div>
  );
}
