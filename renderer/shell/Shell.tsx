import './shell.css';
import { CircleAlert } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { run } from '../hub/index.ts';
import { useStatus } from '../parts/status.ts';
import { ProposalNotice } from '../screens/library/ProposalNotice.tsx';
import { SCREENS } from '../screens/registry.ts';
import { Button, Empty, Loading, Logo, Notice } from '../ui/index.ts';
import { ApprovalDock } from './ApprovalDock.tsx';
import { useRoute } from './route.ts';
import { ScreenBoundary } from './ScreenBoundary.tsx';
import { useShortcuts } from './shortcuts.ts';
import { Sidebar } from './Sidebar.tsx';

export function Shell(): ReactNode {
  const status = useStatus();
  const route = useRoute();
  useShortcuts();
  const main = useRef<HTMLElement>(null);
  // Tab then starts in the new screen, not in the sidebar. A field or dialog that took the focus keeps it.
  useEffect(() => {
    if (document.activeElement?.matches('body, nav a')) main.current?.focus();
  }, [route.screen]);
  if (status.isPending) return <Loading />;
  if (!status.data) return <StartFailure message={status.error.message} />;

  const screen = SCREENS.find(({ id }) => id === route.screen) ?? SCREENS[0];
  return (
    <div className="shell">
      <Sidebar current={screen.id} status={status.data} />
      <main ref={main} tabIndex={-1}>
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
