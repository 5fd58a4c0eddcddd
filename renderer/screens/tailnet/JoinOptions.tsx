import { KeyRound, Laptop } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TailnetStatus } from '../../../shared/console/tailnet.ts';
import { run, useAction } from '../../hub/index.ts';
import { Badge, Button, Card, Dialog, Form, Notice, Row, TextField } from '../../ui/index.ts';

interface Props {
  status: TailnetStatus;
  expectLink: () => void;
}

export function JoinOptions({ status, expectLink }: Props): ReactNode {
  const [editing, setEditing] = useState(false);
  return (
    <Card>
      <Row
        icon={Laptop}
        title={
          <>
            The Tailscale that is installed here
            <Badge tone={status.installed ? 'good' : 'neutral'}>{status.installed ? 'Detected' : 'Not detected'}</Badge>
          </>
        }
        description="The hub listens on this machine's Tailscale address, and needs no sign-in of its own."
      >
        {status.mode === 'installed' ? (
          <Button onPress={() => run('tailnet_on', { mode: 'embedded' })}>Use the built-in node</Button>
        ) : (
          <Button isDisabled={!status.installed} onPress={() => run('tailnet_on', { mode: 'installed' })}>
            Use it
          </Button>
        )}
      </Row>
      <Row
        icon={KeyRound}
        title="An auth key, or your own control server"
        description="For Headscale, a tagged machine, or another machine name."
      >
        <Button onPress={() => setEditing(true)}>Set up</Button>
      </Row>
      {editing && <JoinDialog status={status} expectLink={expectLink} onClose={() => setEditing(false)} />}
    </Card>
  );
}

function JoinDialog({ status, expectLink, onClose }: Props & { onClose: () => void }): ReactNode {
  const [hostname, setHostname] = useState(status.hostname);
  const [controlUrl, setControlUrl] = useState(status.controlUrl);
  const [authKey, setAuthKey] = useState('');
  const join = useAction('tailnet_on');
  const submit = (): void => {
    expectLink();
    join.mutate({ mode: 'embedded', hostname, controlUrl, authKey }, { onSuccess: onClose });
  };
  return (
    <Dialog title="Join a tailnet" onClose={onClose}>
      <Form onSubmit={submit}>
        <TextField label="Machine name" value={hostname} onChange={setHostname} />
        <TextField
          label="Control server"
          placeholder="https://headscale.example.com"
          hint="Leave it empty for Tailscale's own."
          value={controlUrl}
          onChange={setControlUrl}
        />
        <TextField
          label="Auth key"
          type="password"
          hint="Leave it empty to sign in by link. It is used once and never stored."
          value={authKey}
          onChange={setAuthKey}
        />
        {join.error && <Notice tone="bad">{join.error.message}</Notice>}
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Join
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
