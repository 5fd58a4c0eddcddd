import './shell.css';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { run, useQuery } from '../hub/index.ts';
import { ProposalNotice } from '../screens/library/ProposalNotice.tsx';
import { SCREENS } from '../screens/registry.ts';
import { Button, Empty, Loading, Logo, Notice } from '../ui/index.ts';
import { ApprovalDock } from './ApprovalDock.tsx';
import { useRoute } from './route.ts';
import { ScreenBoundary } from './ScreenBoundary.tsx';
import { useShortcuts } from './shortcuts.ts';
import { Sidebar } from './Sidebar.tsx';

export function Shell(): ReactNode {
  const status = useQuery('status', {}, 'status', 'approvals', 'queue', 'devices', 'agents');
  const route = useRoute();
  useShortcuts();
  if (status.isPending) return <Loading />;
  if (!status.data) return <StartFailure message={status.error.message} />;

  const screen = SCREENS.find(({ id }) => id === route.screen) ?? SCREENS[0];
  return (
    <div className="shell">
      <Sidebar current={screen.id} status={status.data} />
      <main>
        {status.data.stopped && (
          <Notice tone="bad">
            <strong>All agents are stopped.</strong> Every command is refused until you resume.
          </Notice>
        )}
        {screen.id !== 'library' && <ProposalNotice />}
        <ScreenBoundary key={screen.id}>
          <screen.Component />
        </ScreenBoundary>
      </main>
      {screen.id !== 'approvals' && <ApprovalDock />}
    </div>
  );
}

function StartFailure({ message }: { message: string }): ReactNode {
  const actions = (
    <>
      <Button onPress={() => run('app_quit', {})}>Quit</Button>
      <Button variant="primary" onPress={() => run('hub_retry', {})}>
        Try again
      </Button>
    </>
  );
  return (
    <main className="start-failure">
      <h1 className="brand">
        <Logo /> Pillion
      </h1>
      <Empty icon={CircleAlert} tone="bad" title="The hub could not start" action={actions}>
        {message}
      </Empty>
    </main>
  );
}
