import './review.css';
import { EyeOff, Lock, Send, Undo2, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import { domainOf, urlKey, type Page } from '../../../shared/library/tree.ts';
import type { KeptBackReason } from '../../../shared/privacy/library-exclusion.ts';
import { Badge, Button, count, IconButton, Notice, Segmented, TwoLines, VirtualList } from '../index.ts';

type Sent = Page & { sentUrl: string; sentTitle: string };
type Kept = Page & { reason: KeptBackReason };

interface BeforeSendingProps {
  host: string;
  items: Sent[];
  keptBack: Kept[];
  /** All that will be sent, to the letter. */
  text: string;
  /** Further facts and choices, under the counts. */
  children?: ReactNode;
  onSend: () => void;
  onCancel: () => void;
  /** These two get URL keys. */
  onSkip?: (urls: string[]) => void;
  onUnskip?: (urls: string[]) => void;
  onExclude?: (site: string) => void;
}

type Line = { key: string } & ({ site: string; sent: Sent[] } | { sent: Sent } | { heading: string } | { kept: Kept });

const REASONS = { excluded: 'excluded site', private: 'private address', skipped: 'skipped' };
const VIEWS = [
  { value: 'pages', label: 'Pages' },
  { value: 'text', label: 'Exact text' },
] as const;
const keyOf = (line: Line): string => line.key;

function linesOf(items: Sent[], keptBack: Kept[]): Line[] {
  const sites = [...Map.groupBy(items, ({ url }) => domainOf(url))].sort(([, a], [, b]) => b.length - a.length);
  return [
    ...sites.flatMap(([site, sent]): Line[] => [
      { key: site, site, sent },
      ...sent.map((item, index) => ({ key: `${site} ${index}`, sent: item })),
    ]),
    ...(keptBack.length > 0 ? [{ key: 'kept back', heading: 'Kept back' }] : []),
    ...keptBack.map((kept, index) => ({ key: `kept back ${index}`, kept })),
  ];
}

/** Shows what is about to go to a model's provider. It is a column that fills its parent. */
export function BeforeSending(props: BeforeSendingProps): ReactNode {
  const { host, items, keptBack, text, children, onSend, onCancel } = props;
  const [view, setView] = useState<'pages' | 'text'>('pages');
  const lines = useMemo(() => linesOf(items, keptBack), [items, keptBack]);
  return (
    <div className="sheet">
      <div className="sheet-head stack">
        <Notice tone="accent">
          {count(items.length, 'page')} will go to <strong>{host}</strong>.{' '}
          {keptBack.length > 0 && `${keptBack.length.toLocaleString('en')} kept back.`}
        </Notice>
        {children}
        <Segmented label="Show" options={VIEWS} value={view} onChange={setView} />
      </div>
      {view === 'text' ? (
        <textarea className="exact-text mono" aria-label="Exact text" readOnly value={text} />
      ) : (
        <VirtualList label="Pages to send" items={lines} keyOf={keyOf} rowHeight={44}>
          {(line) => <SendingLine line={line} {...props} />}
        </VirtualList>
      )}
      <div className="sheet-foot inline end">
        <Button onPress={onCancel}>Cancel</Button>
        <Button variant="primary" icon={Send} onPress={onSend}>
          Send
        </Button>
      </div>
    </div>
  );
}

function SendingLine({ line, onSkip, onUnskip, onExclude }: BeforeSendingProps & { line: Line }): ReactNode {
  if ('heading' in line) return <h2 className="list-heading">{line.heading}</h2>;
  if ('kept' in line) {
    const { title, url, reason } = line.kept;
    return (
      <>
        <TwoLines title={title} detail={url} />
        <Badge icon={Lock}>{REASONS[reason]}</Badge>
        {reason === 'skipped' && onUnskip && (
          <IconButton small icon={Undo2} label={`Unskip ${plain(title)}`} onPress={() => onUnskip([urlKey(url)])} />
        )}
      </>
    );
  }
  if ('site' in line) {
    const { site, sent } = line;
    const urls = sent.map(({ url }) => urlKey(url));
    return (
      <div className="list-heading inline grow">
        <h2 className="truncate">{site === 'file' ? 'Local files' : site}</h2>
        <span className="hint grow">{sent.length}</span>
        {onExclude && (
          <IconButton small icon={EyeOff} label={`Always exclude ${site}`} onPress={() => onExclude(site)} />
        )}
        {onSkip && <IconButton small icon={X} label={`Skip all of ${site}`} onPress={() => onSkip(urls)} />}
      </div>
    );
  }
  const { url, sentTitle, sentUrl } = line.sent;
  return (
    <>
      <TwoLines title={sentTitle} detail={sentUrl} />
      {onSkip && <IconButton small icon={X} label={`Skip ${plain(sentTitle)}`} onPress={() => onSkip([urlKey(url)])} />}
    </>
  );
}
