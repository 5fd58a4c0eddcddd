import './review.css';
import { Check, ChevronDown, ChevronRight, Folder, Pin, Trash2 } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import {
  briefCounts,
  type Counts,
  type Review as Reviewed,
  type ReviewAction,
} from '../../../shared/library/review.ts';
import { domainOf } from '../../../shared/library/tree.ts';
import {
  Badge,
  Button,
  Checkbox,
  count,
  IconButton,
  Notice,
  toast,
  toastError,
  toggled,
  TwoLines,
  VirtualList,
} from '../index.ts';
import { useSettled } from '../useSettled.ts';
import { linesOf, ticksOf, type Line } from './lines.ts';
import { Questions } from './Questions.tsx';

interface ReviewProps {
  /** Key the component by its `id`, so that a new proposal starts with fresh ticks. */
  review: Reviewed;
  /** Whether its proposer can be answered from here. */
  canAnswer: boolean;
  onAction: (action: ReviewAction) => Promise<{ counts?: Counts }>;
}

const keyOf = (line: Line): string => line.key;

/** The one Review, for every proposer, in the panel and the console. It is a column that fills its parent. */
export function Review({ review, canAnswer, onAction }: ReviewProps): ReactNode {
  const { id, folders, removals } = review;
  const [unticked, setUnticked] = useState(() => new Set(removals.flatMap((each) => (each.isManual ? each.url : []))));
  const [closed, setClosed] = useState(new Set<string>());
  const [onlyChanges, setOnlyChanges] = useState(false);
  const [isApplying, setIsApplying] = useState(false);
  const lines = useMemo(() => linesOf(review, closed, onlyChanges), [review, closed, onlyChanges]);
  // A proposal may arrive, or replace another, under the pointer.
  const foot = useRef<HTMLDivElement>(null);
  const { settled } = useSettled(foot);

  const filed = folders.flatMap(ticksOf).filter((tick) => !unticked.has(tick));
  const removed = removals.map(({ url }) => url).filter((url) => !unticked.has(url));
  const pages = folders.flatMap(({ tabs }) => tabs).filter(({ url, staysPut }) => !staysPut && !unticked.has(url));
  const act = (action: ReviewAction): Promise<unknown> => onAction(action).catch(toastError);
  function apply(): void {
    setIsApplying(true);
    void onAction({ kind: 'apply', id, filed, removed })
      .then(({ counts }) => {
        // Any other result gets the strip that offers Undo.
        if (counts && counts.created + counts.moved + counts.removed === 0) toast(`Applied: ${briefCounts(counts)}.`);
      }, toastError)
      .finally(() => setIsApplying(false));
  }

  return (
    <div className="sheet">
      <div className="sheet-head inline wrap">
        <p className="grow muted">
          <strong>{plain(review.by)}</strong> proposes {count(folders.length, 'folder')}
          {removals.length > 0 && ` and ${count(removals.length, 'removal')}`}. Your tabs stay open.
        </p>
        {review.isRevision && <Checkbox label="Only changes" isSelected={onlyChanges} onChange={setOnlyChanges} />}
      </div>
      <VirtualList label="Proposal" items={lines} keyOf={keyOf} rowHeight={44}>
        {(line) => {
          const ticked = line.ticks.filter((tick) => !unticked.has(tick)).length;
          const name = nameOf(line);
          return (
            <div className="review-line inline grow" style={{ paddingLeft: line.depth * 24 }}>
              <Checkbox
                hideLabel
                label={plain(name)}
                isSelected={ticked === line.ticks.length}
                isIndeterminate={ticked > 0 && ticked < line.ticks.length}
                onChange={(isTicked) => setUnticked(toggled(unticked, line.ticks, !isTicked))}
              />
              <LineBody line={line} />
              {'isOpen' in line && (
                <IconButton
                  small
                  icon={line.isOpen ? ChevronDown : ChevronRight}
                  label={`${line.isOpen ? 'Collapse' : 'Expand'} ${plain(name)}`}
                  onPress={() => setClosed(toggled(closed, [line.key], line.isOpen))}
                />
              )}
            </div>
          );
        }}
      </VirtualList>
      <div className="sheet-more stack">
        {review.isAnswered && <Notice>{plain(review.by)} has your answer. You can still apply this proposal.</Notice>}
        <Questions review={review} canAnswer={canAnswer && !review.isAnswered} onAction={act} />
      </div>
      <div ref={foot} className="sheet-foot inline">
        <span className="grow hint">
          {count(pages.length, 'page')} to file{removed.length > 0 && `, ${removed.length} to remove`}
        </span>
        <Button isDisabled={isApplying} onPress={() => void act({ kind: 'dismiss', id })}>
          Dismiss
        </Button>
        <Button
          variant="primary"
          icon={Check}
          isPending={isApplying}
          isDisabled={!settled || filed.length + removed.length === 0}
          onPress={apply}
        >
          Apply
        </Button>
      </div>
    </div>
  );
}

function nameOf(line: Line): string {
  if (line.kind === 'tab') return line.tab.title || line.tab.url;
  if (line.kind === 'removal') return `Remove ${line.removal.title}`;
  return line.kind === 'folder' ? line.name : 'Remove from the library';
}

function LineBody({ line }: { line: Line }): ReactNode {
  if (line.kind === 'tab' || line.kind === 'removal') {
    const { title, url, change } = line.kind === 'tab' ? line.tab : line.removal;
    const isManual = line.kind === 'tab' ? line.tab.staysPut : line.removal.isManual;
    return (
      <>
        <TwoLines title={title} detail={line.kind === 'tab' ? domainOf(url) : line.removal.reason || domainOf(url)} />
        {isManual && <Badge icon={Pin}>{line.kind === 'tab' ? 'stays put' : 'filed by you'}</Badge>}
        {change && <Badge tone={change === 'new' ? 'good' : 'warn'}>{change}</Badge>}
      </>
    );
  }
  const folder = line.kind === 'folder' ? line.folder : undefined;
  return (
    <>
      {line.kind === 'folder' ? <Folder className="muted" /> : <Trash2 className="muted" />}
      <div className="grow two-lines" title={folder?.note && plain(folder.note)}>
        <div className="inline">
          <strong className="truncate">{plain(nameOf(line))}</strong>
          <span className="hint">{line.kind === 'folder' ? line.pages : line.ticks.length}</span>
        </div>
        {folder?.note && <div className="hint truncate">{plain(folder.note)}</div>}
      </div>
      {folder?.exists && <Badge>existing</Badge>}
    </>
  );
}
