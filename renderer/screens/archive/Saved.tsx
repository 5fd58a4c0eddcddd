import { Ellipsis, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ArchiveSummary, PageStatus, SavedPage } from '../../../shared/archive/records.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import {
  Badge,
  Button,
  Confirm,
  count,
  IconButton,
  Menu,
  Notice,
  Progress,
  TwoLines,
  VirtualList,
  type Tone,
} from '../../ui/index.ts';
import { Describe } from './Describe.tsx';
import { usePicture } from './Picture.tsx';
import { Reopen } from './Reopen.tsx';

const STATUSES: Record<PageStatus, [string, Tone]> = {
  ok: ['saved', 'good'],
  partial: ['partly saved', 'warn'],
  failed: ['failed', 'bad'],
  skipped: ['skipped', 'neutral'],
  not_found: ['gone', 'neutral'],
  pending: ['waiting', 'neutral'],
};
const CLOSINGS = { closed: 'closed', unsaved_input: 'has unsaved input', moved: 'left open', refused: 'left open' };
const JOBS = new Set(['archive_catalogue', 'catalogue_reviewed', 'archive_reopen']);

const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const keyOf = ({ id }: SavedPage): number => id;

export function titleOf({ createdAt }: ArchiveSummary): string {
  return dayAndTime.format(createdAt);
}

interface SavedProps {
  archive: ArchiveSummary;
  onView: (page: number) => void;
}

export function Saved(props: SavedProps): ReactNode {
  const opened = useQuery('archive_open', { id: props.archive.id }, 'archives', 'policy');
  return <Loaded query={opened}>{({ pages }) => <Listed {...props} pages={pages} />}</Loaded>;
}

function Listed({ archive, pages, onView }: SavedProps & { pages: SavedPage[] }): ReactNode {
  const { id, device, owner, shared, counts, listed, folder, notes, state } = archive;
  const { shown, picture } = usePicture(pages, archive.createdAt);
  const [dialog, setDialog] = useState<'describe' | 'delete'>();
  const outcomes = Object.entries(STATUSES).flatMap(([status, [word]]) => {
    const amount = counts[status as PageStatus];
    return amount > 0 ? [`${amount.toLocaleString('en')} ${word}`] : [];
  });
  const actions = [
    { label: 'Describe with a model…', onAction: () => setDialog('describe') },
    {
      label: shared ? 'Stop sharing with agents' : 'Share with all agents',
      onAction: () => run('archive_share', { id, shared: !shared }),
    },
    { label: 'Show the folder', onAction: () => run('path_reveal', { path: folder }) },
    { label: 'Delete…', onAction: () => setDialog('delete') },
  ];
  return (
    <>
      <div className="archive-head inline wrap">
        <div className="grow">
          <div className="inline">
            <h2>{titleOf(archive)}</h2>
            {state === 'stopped' && <Badge tone="warn">stopped early</Badge>}
            {shared && <Badge icon={Users}>shared</Badge>}
          </div>
          <p className="hint">
            {count(listed, 'tab')} from {device}, by {owner} · {outcomes.join(', ')}
          </p>
        </div>
        <Reopen pages={shown.map(keyOf)} />
        <Menu items={actions}>
          <IconButton icon={Ellipsis} label="More" />
        </Menu>
      </div>
      <Jobs ticket={archive.ticket} />
      {notes.length > 0 && <Notice tone="warn">{plain(notes.join(' '))}</Notice>}
      {picture}
      <VirtualList
        kind="listbox"
        label="Saved tabs"
        items={shown}
        keyOf={keyOf}
        rowHeight={48}
        onAction={(page) => onView(page.id)}
      >
        {(page) => <PageRow page={page} />}
      </VirtualList>
      {dialog === 'describe' && <Describe archive={id} onClose={() => setDialog(undefined)} />}
      {dialog === 'delete' && (
        <Confirm
          title="Delete this archive?"
          action="Delete"
          onConfirm={() => run('archive_delete', { id })}
          onClose={() => setDialog(undefined)}
        >
          Its {count(listed, 'saved tab')} and their files are removed for good.
        </Confirm>
      )}
    </>
  );
}

function Jobs({ ticket: own }: { ticket: string }): ReactNode {
  const { data: queue = [] } = useQuery('queue_list', {}, 'queue');
  return queue
    .filter(({ ticket, tool, progress }) => ticket === own || (JOBS.has(tool) && progress))
    .map(({ ticket, action, progress }) => (
      <div key={ticket} className="archive-job inline">
        <span className="grow truncate">{plain(action)}</span>
        <span className="hint">{progress && `${progress.progress} of ${progress.total}`}</span>
        <Progress label={action} value={progress?.progress ?? 0} total={progress?.total || 1} />
        <Button small onPress={() => run('queue_cancel', { ticket })}>
          Cancel
        </Button>
      </div>
    ));
}

function PageRow({ page: { title, url, status, reason, note, closing } }: { page: SavedPage }): ReactNode {
  const [word, tone] = STATUSES[status];
  const described = typeof note === 'object' ? note : undefined;
  return (
    <>
      <TwoLines title={title || url} detail={reason?.replace(/^\w+_\w+: /, '') ?? described?.what ?? url} />
      {described && <Badge tone={described.value === 'high' ? 'accent' : 'neutral'}>{described.value} value</Badge>}
      {note === 'failed' && <Badge tone="warn">not described</Badge>}
      {closing && <span className="hint">{CLOSINGS[closing]}</span>}
      {status !== 'ok' && <Badge tone={tone}>{word}</Badge>}
    </>
  );
}
