import { useState, type ReactNode } from 'react';
import type { AuditRow } from '../../../shared/console/audit.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Feed, Outcome, When } from '../../parts/audit/Feed.tsx';
import { RowDetail } from '../../parts/audit/RowDetail.tsx';
import { useAuditRows } from '../../parts/audit/useAuditRows.ts';
import { VirtualList } from '../../ui/index.ts';

const idOf = (row: AuditRow): number => row.id;

/** A request that was allowed says nothing more once its command has a later row. */
function withoutAnswered(rows: AuditRow[]): AuditRow[] {
  const answered = new Set(rows.filter(({ kind }) => kind !== 'request').map(({ ticket }) => ticket));
  return rows.filter(({ outcome, ticket }) => outcome !== 'allowed' || !ticket || !answered.has(ticket));
}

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
      <Feed feed={feed}>
        {(rows) => (
          <VirtualList
            label="Audit log"
            kind="listbox"
            items={withoutAnswered(rows)}
            keyOf={idOf}
            rowHeight={50}
            onAction={setOpened}
            onEndReached={feed.loadOlder}
          >
            {(row) => (
              <div className="grow">
                <div className="inline">
                  <span className="grow truncate">{plain(row.summary)}</span>
                  <Outcome row={row} />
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
