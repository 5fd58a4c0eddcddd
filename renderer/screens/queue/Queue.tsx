import { Hand, ListChecks, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { DeviceView, QueueItem } from '../../../shared/console/views.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { DeviceBadges, useDevices } from '../../parts/devices.tsx';
import { Ago, Badge, Button, count, Countdown, Empty, Page, Progress, VirtualList } from '../../ui/index.ts';

type Line = { key: string; heading: string; total: number } | { key: string; item: QueueItem };

const keyOf = (line: Line): string => line.key;

function linesOf(items: QueueItem[]): Line[] {
  return [...Map.groupBy(items, ({ device }) => device ?? 'On the hub')].flatMap(([heading, group]) => [
    { key: `device-${heading}`, heading, total: group.length },
    ...group.toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0)).map((item) => ({ key: item.ticket, item })),
  ]);
}

export function Queue(): ReactNode {
  const queue = useQuery('queue_list', {}, 'queue');
  const { data: devices = [] } = useDevices();
  return (
    <Page fill title="Queue">
      <Loaded query={queue}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={ListChecks} title="The queue is empty">
              Commands for a browser that is asleep or offline wait here until it returns.
            </Empty>
          ) : (
            <VirtualList label="Pending commands" items={linesOf(items)} keyOf={keyOf} rowHeight={52}>
              {(line) =>
                'item' in line ? (
                  <Item item={line.item} />
                ) : (
                  <Heading {...line} key={line.key} device={devices.find(({ name }) => name === line.heading)} />
                )
              }
            </VirtualList>
          )
        }
      </Loaded>
    </Page>
  );
}

function Heading({ heading, total, device }: { heading: string; total: number; device?: DeviceView }): ReactNode {
  return (
    <>
      <h2>{heading}</h2>
      {device && <DeviceBadges device={device} />}
      <span className="hint">
        {count(total, 'command')}
        {device && device.tier !== 'live' && (
          <>
            {' '}
            · seen <Ago at={device.lastSeenAt} />
          </>
        )}
      </span>
    </>
  );
}

function Item({ item }: { item: QueueItem }): ReactNode {
  const { ticket, state, position, action, agent, tab, progress, createdAt, expiresAt } = item;
  return (
    <>
      <span className="tile small">{position ?? (state === 'running' ? <Play /> : <Hand />)}</span>
      <div className="grow">
        <div className="truncate">{plain(action)}</div>
        <div className="hint truncate">
          {[agent, tab].filter(Boolean).join(' · ')} · asked <Ago at={createdAt} />
          {state !== 'running' && (
            <>
              {' '}
              · expires in <Countdown until={expiresAt} />
            </>
          )}
          {progress?.message && ` · ${plain(progress.message)}`}
        </div>
      </div>
      {progress?.total !== undefined && <Progress label="Progress" value={progress.progress} total={progress.total} />}
      {state === 'needs_approval' && <Badge tone="warn">waiting for you</Badge>}
      {state === 'running' && <Badge tone="accent">running</Badge>}
      {state === 'queued' && <Badge>queued</Badge>}
      <Button small aria-label={`Cancel: ${plain(action)}`} onPress={() => run('queue_cancel', { ticket })}>
        Cancel
      </Button>
    </>
  );
}
