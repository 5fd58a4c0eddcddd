import { useState, type ReactNode } from 'react';
import { useAction } from '../hub/index.ts';
import { Button, Copyable, Form, Notice, Segmented, TextField } from '../ui/index.ts';
import { CLIENTS, type Credentials } from './clients.ts';

interface ConnectAgentProps {
  /** While a token is on its way or on show, it is lost if this unmounts. */
  onHoldingToken?: (holding: boolean) => void;
  onDone: () => void;
}

/** Names a new agent, then shows its token and what to paste where. */
export function ConnectAgent({ onHoldingToken, onDone }: ConnectAgentProps): ReactNode {
  const [name, setName] = useState('');
  const add = useAction('agent_add');
  if (add.data) return <ClientSetup credentials={add.data} onDone={onDone} />;

  function submit(): void {
    if (add.isPending) return;
    onHoldingToken?.(true);
    add.mutate({ name }, { onError: () => onHoldingToken?.(false) });
  }
  return (
    <Form onSubmit={submit}>
      <TextField
        takesFocus
        label="Agent name"
        placeholder="Claude Code"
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

export function ClientSetup({ credentials, onDone }: { credentials: Credentials; onDone: () => void }): ReactNode {
  const [chosen, setChosen] = useState(CLIENTS[0].label);
  const client = CLIENTS.find(({ label }) => label === chosen) ?? CLIENTS[0];
  return (
    <>
      <Notice tone="warn">The token is shown only now. Whoever has it can act as this agent.</Notice>
      <Copyable takesFocus label="token" text={credentials.token} />
      <Segmented
        label="MCP client"
        options={CLIENTS.map(({ label }) => ({ value: label, label }))}
        value={chosen}
        onChange={setChosen}
      />
      <p className="muted">{client.where}</p>
      <Copyable label={`set-up for ${client.label}`} text={client.text(credentials)} />
      <div className="inline end">
        <Button variant="primary" onPress={onDone}>
          I have saved it
        </Button>
      </div>
    </>
  );
}
