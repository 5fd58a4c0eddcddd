import { useState, type ReactNode } from 'react';
import { CLIENT_IDS, CLIENTS, pasteFor, type ClientId } from '../../shared/console/connect.ts';
import { Loaded, useAction, useQuery } from '../hub/index.ts';
import { Button, Copyable, Form, Notice, Segmented, TextField } from '../ui/index.ts';
import { ConnectClient } from './ConnectClient.tsx';

interface ConnectAgentProps {
  /** While a token or a result is on its way or on show, it is lost if this unmounts. */
  onHoldingToken?: (holding: boolean) => void;
  onDone: () => void;
}

/** Sets up a known client, or names a new agent and then shows its token and what to paste where. */
export function ConnectAgent({ onHoldingToken, onDone }: ConnectAgentProps): ReactNode {
  const [client, setClient] = useState<ClientId>();
  const [name, setName] = useState('');
  const add = useAction('agent_add');

  function choose(chosen?: ClientId): void {
    onHoldingToken?.(chosen !== undefined);
    setClient(chosen);
  }
  function submit(): void {
    if (add.isPending) return;
    onHoldingToken?.(true);
    add.mutate({ name }, { onError: () => onHoldingToken?.(false) });
  }
  if (add.data) return <ClientSetup credentials={add.data} onDone={onDone} />;
  if (client) return <ConnectClient client={client} onBack={() => choose(undefined)} onDone={onDone} />;
  return (
    <Form onSubmit={submit}>
      <p>Pillion can set these up for you. You see the change before it is made.</p>
      <div className="inline wrap">
        {CLIENT_IDS.map((id) => (
          <Button key={id} onPress={() => choose(id)}>
            {CLIENTS[id].label}
          </Button>
        ))}
      </div>
      <p>For any other MCP client, or to set one up by hand, create a token.</p>
      <TextField
        takesFocus
        label="Agent name"
        placeholder="Amplifier"
        hint="You will see this name on approvals and in the log. Each agent gets its own token."
        maxLength={100}
        value={name}
        onChange={(typed) => {
          setName(typed);
          if (add.isError) add.reset();
        }}
        error={add.error?.message}
      />
      <div className="inline end">
        <Button type="submit" variant="primary" isPending={add.isPending} isDisabled={!name.trim()}>
          Create token
        </Button>
      </div>
    </Form>
  );
}

interface ClientSetupProps {
  credentials: { name: string; url: string; token: string };
  onDone: () => void;
}

const CHOICES = [
  ...CLIENT_IDS.map((value) => ({ value, label: CLIENTS[value].label })),
  { value: 'other' as const, label: 'Other' },
];

export function ClientSetup({ credentials, onDone }: ClientSetupProps): ReactNode {
  const [chosen, setChosen] = useState(
    CHOICES.find(({ label }) => credentials.name.toLowerCase().includes(label.toLowerCase()))?.value ?? 'other',
  );
  const bridgeQuery = useQuery('connect_bridge', {});
  const label = chosen === 'other' ? 'any client' : CLIENTS[chosen].label;
  return (
    <>
      <Notice tone="warn">The token is shown only now. Whoever has it can act as this agent.</Notice>
      <Copyable takesFocus label="token" text={credentials.token} />
      <Segmented label="MCP client" options={CHOICES} value={chosen} onChange={setChosen} />
      <Loaded query={bridgeQuery}>
        {(bridge) =>
          pasteFor(chosen, { ...credentials, bridge }).map(({ where, text }, index) => (
            <div key={where} className="stack tight">
              <p className="muted">{where}</p>
              <Copyable label={`${index === 0 ? 'set-up' : 'other set-up'} for ${label}`} text={text} />
            </div>
          ))
        }
      </Loaded>
      <div className="inline end">
        <Button variant="primary" onPress={onDone}>
          I have saved it
        </Button>
      </div>
    </>
  );
}
