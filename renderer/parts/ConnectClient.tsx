// oxlint-disable jsx-a11y/no-autofocus -- each view replaces the control that had the focus
import type { ReactNode } from 'react';
import { CLIENTS, type ClientId } from '../../shared/console/connect.ts';
import { useAction, useQuery } from '../hub/index.ts';
import { Button, Notice } from '../ui/index.ts';

interface ConnectClientProps {
  client: ClientId;
  onBack: () => void;
  onDone: () => void;
}

/** Shows the change to a client's configuration file, and makes it when the person agrees. */
export function ConnectClient({ client, onBack, onDone }: ConnectClientProps): ReactNode {
  const { label, nextStep } = CLIENTS[client];
  const plan = useQuery('connect_plan', { client });
  const apply = useAction('connect_apply');
  const error = apply.error ?? plan.error;

  if (apply.data) {
    return (
      <div className="stack">
        <Notice tone="good">
          {label} is set up. {nextStep}
        </Notice>
        {apply.data.backup && <p className="hint prose">The file as it was: {apply.data.backup}</p>}
        <div className="inline end">
          <Button autoFocus variant="primary" onPress={onDone}>
            Done
          </Button>
        </div>
      </div>
    );
  }
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {plan.data && !error && (
        <>
          <p className="prose">
            Pillion will write this to <span className="mono">{plan.data.file}</span>
          </p>
          <figure className="copy" aria-label={`change for ${label}`}>
            <pre>{plan.data.entry}</pre>
          </figure>
          <p className="muted prose">{plan.data.effects.join(' ')}</p>
        </>
      )}
      <div className="inline end">
        <Button autoFocus onPress={onBack}>
          Back
        </Button>
        <Button
          variant="primary"
          isPending={apply.isPending}
          isDisabled={plan.isFetching || plan.isError}
          onPress={() => apply.mutate({ client })}
        >
          Set up {label}
        </Button>
      </div>
    </>
  );
}
