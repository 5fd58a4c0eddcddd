import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { call, run, useQuery } from '../../hub/index.ts';
import { ConnectAgent } from '../../parts/ConnectAgent.tsx';
import { PairDevice } from '../../parts/PairDevice.tsx';
import { Button, toastError } from '../../ui/index.ts';

const STEPS = ['Pair a browser', 'Connect an agent', 'Decide about mail'];

const finish = (): void => run('settings_update', { setupDone: true });

/** The first run. Each step ends when its result exists, however that came about. */
export function Setup({ paired }: { paired: boolean }): ReactNode {
  const agents = useQuery('agents_list', {}, 'agents');
  const [showingToken, setShowingToken] = useState(false);
  if (!agents.data) return null;
  const step = showingToken ? 1 : [paired, agents.data.length > 0, false].indexOf(false);
  return (
    <div className="setup stack">
      <div className="inline">
        <h2 className="grow">Welcome to Pillion</h2>
        {step < 2 && !showingToken && (
          <Button small variant="ghost" onPress={finish}>
            Skip set-up
          </Button>
        )}
      </div>
      <p className="muted">
        Your agents work in your own browser, signed in as you. You see all that they do, and anything risky waits for
        you.
      </p>
      <ol className="setup-steps">
        {STEPS.map((label, index) => {
          const Icon = index < step ? CircleCheck : index === step ? CircleDot : Circle;
          return (
            <li key={label} className="inline" aria-current={index === step ? 'step' : undefined}>
              <Icon color={index < step ? 'var(--good)' : index === step ? 'var(--accent)' : undefined} />
              {label}
            </li>
          );
        })}
      </ol>
      <div className="card">
        <div className="padded stack">
          {step === 0 && <PairDevice />}
          {step === 1 && <ConnectAgent onHoldingToken={setShowingToken} onDone={() => setShowingToken(false)} />}
          {step === 2 && <WebmailOffer />}
        </div>
      </div>
    </div>
  );
}

function WebmailOffer(): ReactNode {
  const hide = (): void =>
    void call('denylist_update', { category: 'webmail', enabled: true }).then(finish, toastError);
  return (
    <>
      <p>
        Well-known banks, health sites, sign-in pages and password managers are hidden from agents. Your mail holds the
        reset links for all of them. Hide webmail too? You can change this under <a href="#policy">Policy</a>.
      </p>
      <div className="inline end">
        <Button onPress={finish}>Not now</Button>
        <Button variant="primary" onPress={hide}>
          Hide webmail
        </Button>
      </div>
    </>
  );
}
