import { AppWindow, Puzzle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AppSessionView } from '../../../shared/console/apps.ts';
import { plain } from '../../../shared/console/plain.ts';
import { run } from '../../hub/index.ts';
import { Ago, Badge, Button, Card, Facts, Progress, Row } from '../../ui/index.ts';

const SHOWN_TOOLS = 12;
const SHOWN_NOTIFICATIONS = 3;

export function Session({ session }: { session: AppSessionView }): ReactNode {
  const { tab, site, name, version, protocols, tools, agent, usedAt, notifications, calls } = session;
  const title = (
    <>
      {site ?? tab}
      {protocols.map((protocol) => (
        <Badge key={protocol}>{protocol}</Badge>
      ))}
    </>
  );
  const more = tools.length > SHOWN_TOOLS ? ` and ${tools.length - SHOWN_TOOLS} more` : '';
  const latest = notifications.slice(-SHOWN_NOTIFICATIONS).map((line, index) => (
    <div key={index} className="mono truncate">
      {plain(line)}
    </div>
  ));
  const description = (
    <>
      {site && `${tab} · `}used by {agent} <Ago at={usedAt} />
    </>
  );
  return (
    <Card>
      <Row icon={site ? AppWindow : Puzzle} title={title} description={description}>
        <Button small aria-label={`Disconnect ${tab}`} onPress={() => run('app_end_session', { tab })}>
          Disconnect
        </Button>
      </Row>
      {(name !== undefined || latest.length > 0) && (
        <div className="padded">
          <Facts
            items={[
              ['Calls itself', name ? `“${plain(`${name} ${version ?? ''}`)}”` : undefined],
              ['Tools', tools.length > 0 ? tools.slice(0, SHOWN_TOOLS).join(', ') + more : undefined],
              ['Notifications', latest.length > 0 ? latest : undefined],
            ]}
          />
        </div>
      )}
      {calls.map(({ ticket, action, progress, waitsForPerson }) => (
        <Row key={ticket} title={action} description={progress?.message && `“${plain(progress.message)}”`}>
          {progress?.total !== undefined && (
            <Progress label="Progress" value={progress.progress} total={progress.total} />
          )}
          {waitsForPerson ? <Badge tone="warn">waiting for you</Badge> : <Badge tone="accent">running</Badge>}
          <Button small aria-label={`Cancel: ${action}`} onPress={() => run('queue_cancel', { ticket })}>
            Cancel
          </Button>
        </Row>
      ))}
    </Card>
  );
}
