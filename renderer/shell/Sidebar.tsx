import { OctagonX, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { moodOf } from '../../shared/console/mood.ts';
import type { HubStatus } from '../../shared/console/views.ts';
import { run } from '../hub/index.ts';
import { SCREENS } from '../screens/registry.ts';
import { Badge, Button, Dot, Logo } from '../ui/index.ts';

const MOOD_TONES = { idle: 'good', working: 'accent', waiting: 'warn', stopped: 'bad' } as const;

export function Sidebar({ current, status }: { current: string; status: HubStatus }): ReactNode {
  const { mood, text } = moodOf(status);
  const counts: Record<string, ReactNode> = {
    approvals: status.approvals > 0 && <Badge tone="warn">{status.approvals}</Badge>,
    queue: status.queued > 0 && <Badge>{status.queued}</Badge>,
  };
  return (
    <nav className="sidebar" aria-label="Console">
      <div className="brand">
        <Logo /> Pillion
      </div>
      <div className="sidebar-links">
        {[...Map.groupBy(SCREENS, ({ group }) => group)].map(([group, screens]) => (
          <div key={group}>
            {group && <div className="sidebar-group">{group}</div>}
            {screens.map(({ id, label, icon: Icon }) => (
              <a key={id} href={`#${id}`} aria-current={id === current ? 'page' : undefined} draggable={false}>
                <Icon />
                <span className="grow">{label}</span>
                {counts[id]}
              </a>
            ))}
          </div>
        ))}
      </div>
      {/* The top layer stays usable while a dialog is open. */}
      <div className="sidebar-foot" data-react-aria-top-layer data-stopped={status.stopped}>
        <div className="inline hint">
          <Dot tone={mood === 'idle' && status.devices.live === 0 ? 'neutral' : MOOD_TONES[mood]} />
          {text}
        </div>
        {status.stopped ? (
          // The second click of a double click on Stop must not resume.
          <Button variant="primary" icon={Play} onClick={({ detail }) => detail < 2 && run('resume', {})}>
            Resume agents
          </Button>
        ) : (
          <Button icon={OctagonX} onPress={() => run('stop', {})}>
            Stop all agents
          </Button>
        )}
      </div>
    </nav>
  );
}
