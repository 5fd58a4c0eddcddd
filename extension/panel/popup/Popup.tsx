import { OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Card, Loading, Logo, Notice, Row, Switch } from '../../../renderer/ui/index.ts';
import type { PanelState } from '../../../shared/protocol/panel.ts';
import { tell, usePanelState } from '../worker.ts';
import { LibraryRow } from './LibraryRow.tsx';
import { LinkRow, Trust, Unpaired } from './link.tsx';
import { Waiting } from './Waiting.tsx';

export function Popup(): ReactNode {
  const state = usePanelState();
  // Without the hub, Stop holds here at once and reaches the hub when it is back.
  const canStop = state && !state.stopped && ['connected', 'connecting', 'offline'].includes(state.link);
  return (
    <div className="popup">
      <header className="bar">
        <Logo />
        <h1 className="grow">Pillion</h1>
        {canStop && (
          <Button variant="danger" icon={OctagonX} onPress={() => tell('stop', {})}>
            Stop all agents
          </Button>
        )}
      </header>
      <main className="stack">
        {state ? <Body state={state} /> : <Loading />}
        <LibraryRow />
      </main>
    </div>
  );
}

function Body({ state }: { state: PanelState }): ReactNode {
  if (state.link === 'unpaired') return <Unpaired state={state} />;
  if (state.link === 'trust') return <Trust key={state.fingerprint} state={state} />;
  const update = (
    <a className="button" data-small href={state.updateUrl} target="_blank" rel="noreferrer">
      Update
    </a>
  );
  return (
    <>
      {state.stopped && (
        <Notice tone="bad">
          <strong>All agents are stopped.</strong> Resume them in the Pillion console.
        </Notice>
      )}
      <Waiting approvals={state.approvals} deviceName={state.deviceName} />
      {state.updateUrl && (
        <Notice tone="warn" action={update}>
          The hub has a newer extension.
        </Notice>
      )}
      <Card>
        <LinkRow state={state} />
        <Row title="Pause this browser" description="Keeps every agent out, even with the hub away.">
          <Switch
            hideLabel
            label="Pause this browser"
            isSelected={state.paused}
            onChange={(paused) => tell('set_paused', { paused })}
          />
        </Row>
      </Card>
      {state.link === 'connected' && !state.mayApprove && (
        <p className="hint">To answer approvals here, allow it for this browser under Devices in the console.</p>
      )}
    </>
  );
}
