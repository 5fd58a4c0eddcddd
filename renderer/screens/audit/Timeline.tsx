import { Bot, Route, User } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import { Outcome, When } from '../../parts/audit/Feed.tsx';
import { outcomeOf } from '../../parts/audit/outcome.ts';
import { Badge, count, dateAndTime, Dot, duration, Empty, Tile, VirtualList } from '../../ui/index.ts';
import type { RowsProps } from './Log.tsx';
import { runsOf, type Run, type Step } from './runs.ts';

type Line = Run | Step;

const keyOf = (line: Line): string => ('steps' in line ? `run-${line.steps[0]?.first.id}` : `step-${line.first.id}`);

export function Timeline({ rows, onOpen, onEndReached }: RowsProps): ReactNode {
  const lines = useMemo(() => runsOf(rows).flatMap((run): Line[] => [run, ...run.steps]), [rows]);
  useEffect(() => {
    if (lines.length === 0) onEndReached();
  }, [lines, onEndReached]);
  if (lines.length === 0) {
    return (
      <Empty icon={Route} title="No runs yet">
        Each stretch of an agent’s work appears here, step by step.
      </Empty>
    );
  }
  return (
    <VirtualList
      label="Runs"
      kind="listbox"
      items={lines}
      keyOf={keyOf}
      rowHeight={38}
      onAction={(line) => 'first' in line && onOpen(line.last)}
      onEndReached={onEndReached}
    >
      {(line) => ('steps' in line ? <RunHeading run={line} /> : <StepLine step={line} />)}
    </VirtualList>
  );
}

function RunHeading({ run: { agent, start, end, steps } }: { run: Run }): ReactNode {
  const sites = new Set(steps.map(({ site }) => site).filter(Boolean));
  const about = [dateAndTime.format(start), `${count(steps.length, 'step')} in ${duration(end - start)}`];
  return (
    <>
      {agent === 'you' ? <Tile icon={User} /> : <Tile icon={Bot} tone="accent" />}
      <strong>{agent}</strong>
      <span className="hint truncate">{plain([...about, [...sites].join(', ')].filter(Boolean).join(' · '))}</span>
    </>
  );
}

function StepLine({ step: { first, last, approval, site } }: { step: Step }): ReactNode {
  return (
    <>
      <span className="rail">
        <Dot tone={outcomeOf(last).tone} />
      </span>
      <When at={first.at} />
      <span className="truncate">{plain(last.summary)}</span>
      <span className="hint grow truncate">{plain([site, last.tab].filter(Boolean).join(' · '))}</span>
      {approval === 'approved' && last.kind !== 'approval' && <Badge tone="accent">you approved</Badge>}
      {last.outcome !== 'ok' && <Outcome row={last} />}
      {last.durationMs !== undefined && <time className="hint">{duration(last.durationMs)}</time>}
    </>
  );
}
