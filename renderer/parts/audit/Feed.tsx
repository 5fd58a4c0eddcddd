import './audit.css';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuditRow } from '../../../shared/console/audit.ts';
import { LoadFailed } from '../../hub/index.ts';
import { Badge, clockTime, dateAndTime, Empty, Loading, useNow } from '../../ui/index.ts';
import { outcomeOf } from './outcome.ts';
import type { AuditFeed } from './useAuditRows.ts';

interface FeedProps {
  feed: AuditFeed;
  filtered?: boolean;
  children: (rows: AuditRow[]) => ReactNode;
}

/** The log's loading, error and empty states. */
export function Feed({ feed: { rows, error, retry }, filtered, children }: FeedProps): ReactNode {
  if (error) return <LoadFailed error={error} onRetry={retry} />;
  if (!rows) return <Loading />;
  if (rows.length > 0) return children(rows);
  return filtered ? (
    <Empty icon={ScrollText} title="No entries match">
      Try fewer words, or clear a filter.
    </Empty>
  ) : (
    <Empty icon={ScrollText} title="Nothing has happened yet">
      What agents do appears here as it happens.
    </Empty>
  );
}

export function Outcome({ row }: { row: AuditRow }): ReactNode {
  const { word, tone } = outcomeOf(row);
  return <Badge tone={tone}>{word}</Badge>;
}

const earlierDay = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});

export function When({ at }: { at: number }): ReactNode {
  const today = new Date(useNow(600_000)).toDateString() === new Date(at).toDateString();
  return (
    <time className="hint when" title={dateAndTime.format(at)}>
      {(today ? clockTime : earlierDay).format(at)}
    </time>
  );
}
