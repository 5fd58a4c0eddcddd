import type { ReactNode } from 'react';
import type { AuditRow } from '../../../shared/console/audit.ts';
import { plain } from '../../../shared/console/plain.ts';
import { useQuery } from '../../hub/index.ts';
import { Card, dateAndTime, Dialog, duration, Facts } from '../../ui/index.ts';
import { Outcome, When } from './Feed.tsx';

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

export function RowDetail({ row, onClose }: { row: AuditRow; onClose: () => void }): ReactNode {
  const detail = Object.entries(row.detail ?? {}).map(([name, value]): [string, ReactNode] => [
    name.replace(/^./, (first) => first.toUpperCase()),
    <code key={name}>{plain(textOf(value))}</code>,
  ]);
  return (
    <Dialog wide title={`Entry ${row.id.toLocaleString('en')}`} onClose={onClose}>
      <div className="inline">
        <strong className="grow prose">{plain(row.summary)}</strong>
        <Outcome row={row} />
      </div>
      <Facts
        items={[
          ['Time', dateAndTime.format(row.at)],
          ['Kind', row.kind],
          ['Agent', row.agent],
          ['Tool', row.tool && plain(row.tool)],
          ['Device', row.device && plain(row.device)],
          ['Tab', row.tab && plain(row.tab)],
          ['Site', row.site && plain(row.site)],
          ['Took', row.durationMs === undefined ? undefined : duration(row.durationMs)],
          ['Ticket', row.ticket],
          ...detail,
          ['Hash', <code key="hash">{row.hash}</code>],
        ]}
      />
      {row.ticket && <Story ticket={row.ticket} />}
    </Dialog>
  );
}

function Story({ ticket }: { ticket: string }): ReactNode {
  const { data: rows = [] } = useQuery('audit_query', { ticket, limit: 50 }, 'audit');
  if (rows.length < 2) return null;
  return (
    <>
      <h3>This command, from start to end</h3>
      <Card>
        {rows.toReversed().map((row) => (
          <div key={row.id} className="story-row inline">
            <When at={row.at} />
            <span className="grow prose">{plain(row.summary)}</span>
            <Outcome row={row} />
          </div>
        ))}
      </Card>
    </>
  );
}
