import { AppWindow, Plus, Puzzle, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { HOSTED } from '../../../shared/apps/names.ts';
import type { HostedApp } from '../../../shared/console/apps.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { Badge, Button, Card, Confirm, Empty, IconButton, Page, Row, Section } from '../../ui/index.ts';
import { AddHosted } from './AddHosted.tsx';
import { Session } from './Session.tsx';

export function Apps(): ReactNode {
  const apps = useQuery('apps_list', {}, 'apps', 'queue', 'tabs', 'status');
  const [isAdding, setAdding] = useState(false);
  return (
    <Page title="Apps">
      <Loaded query={apps}>
        {({ sessions, hosted }) => (
          <>
            <Section title="In use" description="Pages that offer agents tools of their own, through ABP or WebMCP.">
              {sessions.map((session) => (
                <Session key={session.tab} session={session} />
              ))}
              {sessions.length === 0 && (
                <Card>
                  <Empty icon={AppWindow} title="No app is in use">
                    Agents find these tools by themselves. Their calls and progress then show here.
                  </Empty>
                </Card>
              )}
            </Section>
            <Section
              title="Apps in extensions"
              description="Each runs in a browser of its own on this computer, with none of your logins."
              actions={
                <Button icon={Plus} onPress={() => setAdding(true)}>
                  Register an extension
                </Button>
              }
            >
              <Card>
                {hosted.map((app) => (
                  <Hosted key={app.name} app={app} />
                ))}
                {hosted.length === 0 && (
                  <Row
                    icon={Puzzle}
                    title="None is registered"
                    description="Only you can add one. Agents cannot name a folder."
                  />
                )}
              </Card>
            </Section>
          </>
        )}
      </Loaded>
      {isAdding && <AddHosted onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Hosted({ app }: { app: HostedApp & { running: boolean } }): ReactNode {
  const [isRemoving, setRemoving] = useState(false);
  const title = plain(app.title);
  return (
    <Row
      icon={Puzzle}
      title={
        <>
          {title}
          <span className="mono hint">{`${HOSTED}:${app.name}`}</span>
          {app.running && <Badge tone="good">running</Badge>}
        </>
      }
      description={`${plain(app.folder)} · ${plain(app.page)} · ${app.visible ? 'in a window' : 'with no window'}`}
    >
      <IconButton icon={Trash2} label={`Remove ${title}`} onPress={() => setRemoving(true)} />
      {isRemoving && (
        <Confirm
          title={`Remove ${title}?`}
          action="Remove"
          onConfirm={() => run('hosted_remove', { name: app.name })}
          onClose={() => setRemoving(false)}
        >
          Its browser profile, with whatever the extension stored there, is deleted. The extension's folder stays.
        </Confirm>
      )}
    </Row>
  );
}
