import { useState, type ReactNode } from 'react';
import type { AuditRow } from '../../../shared/console/audit.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Feed, Outcome, When } from '../../parts/audit/Feed.tsx';
import { RowDetail } from '../../parts/audit/RowDetail.tsx';
import { useAuditRows } from '../../parts/audit/useAuditRows.ts';
import { Badge, VirtualList } from '../../ui/index.ts';
import { FirstTry } from './FirstTry.tsx';
import { latestOfEach, type LiveRow } from './live.ts';

const idOf = (row: LiveRow): number => row.id;

export function LiveLog(): ReactNode {
  const feed = useAuditRows({});
  const [opened, setOpened] = useState<AuditRow>();
  return (
    <section className="page" aria-label="Live activity">
      <header className="bar">
        <h2 className="grow">Live activity</h2>
        <a href="#audit" className="small">
          Search the log
        </a>
      </header>
      {feed.rows?.every(({ tool }) => !tool) && <FirstTry />}
      <Feed feed={feed}>
        {(rows) => (
          <VirtualList
            label="Audit log"
            kind="listbox"
            items={latestOfEach(rows)}
            keyOf={idOf}
            rowHeight={50}
            onAction={setOpened}
            onEndReached={feed.loadOlder}
          >
            {(row) => (
              <div className="grow">
                <div className="inline">
                  <span className="grow truncate">{plain(row.summary)}</span>
                  {row.wasApproved && row.outcome === 'ok' ? (
                    <Badge tone="good">approved, ok</Badge>
                  ) : (
                    <Outcome row={row} />
                  )}
                </div>
                <div className="inline">
                  <When at={row.at} />
                  <span className="hint truncate">
                    {plain([row.agent, row.tab ?? row.device, row.site].filter(Boolean).join(' · '))}
                  </span>
                </div>
              </div>
            )}
          </VirtualList>
        )}
      </Feed>
      {opened && <RowDetail row={opened} onClose={() => setOpened(undefined)} />}
    </section>
  );
}
