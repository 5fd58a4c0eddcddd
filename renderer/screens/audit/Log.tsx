import type { ReactNode } from 'react';
import type { AuditRow } from '../../../shared/console/audit.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Outcome, When } from '../../parts/audit/Feed.tsx';
import { duration, VirtualList } from '../../ui/index.ts';

export interface RowsProps {
  rows: AuditRow[];
  onOpen: (row: AuditRow) => void;
  onEndReached: () => void;
}

const idOf = (row: AuditRow): number => row.id;

export function Log({ rows, onOpen, onEndReached }: RowsProps): ReactNode {
  return (
    <VirtualList
      label="Audit log"
      kind="listbox"
      items={rows}
      keyOf={idOf}
      rowHeight={32}
      onAction={onOpen}
      onEndReached={onEndReached}
    >
      {(row) => (
        <div className="log-line">
          <When at={row.at} />
          <span className="truncate muted">{row.agent}</span>
          <span className="truncate">{plain(row.summary)}</span>
          <span className="truncate hint">{plain([row.tab ?? row.device, row.site].filter(Boolean).join(' · '))}</span>
          <time className="hint">{row.durationMs !== undefined && duration(row.durationMs)}</time>
          <Outcome row={row} />
        </div>
      )}
    </VirtualList>
  );
}
