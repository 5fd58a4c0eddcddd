import './audit-screen.css';
import { Download, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { AuditFilter, AuditRow, AuditVerdict } from '../../../shared/console/audit.ts';
import { useAction, useQuery } from '../../hub/index.ts';
import { Feed } from '../../parts/audit/Feed.tsx';
import { RowDetail } from '../../parts/audit/RowDetail.tsx';
import { useAuditRows } from '../../parts/audit/useAuditRows.ts';
import { useRoute } from '../../shell/route.ts';
import { Button, count, Menu, Notice, Page, SearchField, Segmented, toast, toastError } from '../../ui/index.ts';
import { ActivityChart } from './ActivityChart.tsx';
import { Filters } from './Filters.tsx';
import { Log } from './Log.tsx';
import { Timeline } from './Timeline.tsx';

const VIEWS = [
  { value: 'log', label: 'Entries' },
  { value: 'timeline', label: 'Runs' },
] as const;

/** `#audit/NAME` opens on that agent's runs. */
export function Audit(): ReactNode {
  const { detail: agent } = useRoute();
  const [view, setView] = useState<'log' | 'timeline'>(agent ? 'timeline' : 'log');
  const [filter, setFilter] = useState<AuditFilter>({ agent });
  const [opened, setOpened] = useState<AuditRow>();
  // A run is told from all of its rows, so it takes only the filters that keep a command whole.
  const applied = view === 'log' ? filter : { agent: filter.agent, since: filter.since };
  const feed = useAuditRows(applied);
  const verify = useAction('audit_verify');
  const List = view === 'log' ? Log : Timeline;

  const actions = (
    <>
      <Retention />
      {view === 'log' && (
        <SearchField
          label="Search the log"
          value={filter.search ?? ''}
          onChange={(search) => setFilter({ ...filter, search: search || undefined })}
        />
      )}
      <Button
        icon={ShieldCheck}
        isPending={verify.isPending}
        onPress={() => verify.mutate({}, { onError: toastError })}
      >
        Verify
      </Button>
      <Export filter={applied} />
    </>
  );
  return (
    <Page fill title="Audit log" actions={actions}>
      {verify.data && <Verdict verdict={verify.data} onDismiss={verify.reset} />}
      <ActivityChart />
      <div className="audit-filters inline wrap">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        <Filters filter={filter} onChange={setFilter} wholeRuns={view === 'timeline'} />
      </div>
      <Feed feed={feed} filtered={Object.values(applied).some(Boolean)}>
        {(rows) => <List key={JSON.stringify(applied)} rows={rows} onOpen={setOpened} onEndReached={feed.loadOlder} />}
      </Feed>
      {opened && <RowDetail row={opened} onClose={() => setOpened(undefined)} />}
    </Page>
  );
}

function Retention(): ReactNode {
  const days = useQuery('settings_get', {}, 'settings').data?.auditRetentionDays;
  if (days === undefined) return null;
  return (
    <a href="#settings" className="button" data-variant="ghost">
      Kept {days === 0 ? 'for ever' : `for ${count(days, 'day')}`}
    </a>
  );
}

function Export({ filter }: { filter: AuditFilter }): ReactNode {
  const { mutate, isPending } = useAction('audit_export');
  const save = (format: 'jsonl' | 'csv'): void =>
    mutate({ filter, format }, { onSuccess: ({ path }) => path && toast(`Saved ${path}`), onError: toastError });
  const items = [
    { label: 'Matching entries as CSV', onAction: () => save('csv') },
    { label: 'Matching entries as JSON Lines', onAction: () => save('jsonl') },
  ];
  return (
    <Menu items={items}>
      <Button icon={Download} isPending={isPending}>
        Export
      </Button>
    </Menu>
  );
}

function Verdict({ verdict, onDismiss }: { verdict: AuditVerdict; onDismiss: () => void }): ReactNode {
  const dismiss = (
    <Button small variant="ghost" onPress={onDismiss}>
      Dismiss
    </Button>
  );
  return (
    <Notice tone={verdict.intact ? 'good' : 'bad'} action={dismiss}>
      {verdict.intact
        ? `The log is intact: the hash chain holds over ${count(verdict.rows, 'entry', 'entries')}.`
        : `The log was altered at entry ${verdict.brokenAt}. ${verdict.problem}`}
    </Notice>
  );
}
