import { ArrowLeft, FileX, FolderOpen } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { CatalogueNote } from '../../../shared/archive/records.ts';
import type { PageView } from '../../../shared/console/archive.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { Card, Empty, Facts, IconButton, Loading, Notice, onEscape, Segmented, TwoLines } from '../../ui/index.ts';
import { Reopen } from './Reopen.tsx';

const Reader = lazy(() => import('./Reader.tsx'));

const FORMS = [
  { value: 'text', label: 'Text' },
  { value: 'screenshot', label: 'Screenshot' },
] as const;

export function Viewer({ id, onBack }: { id: number; onBack: () => void }): ReactNode {
  const view = useQuery('archive_view', { page: id }, 'policy');
  const [form, setForm] = useState<'text' | 'screenshot'>('text');
  const { page, folder = '', screenshot, text } = view.data ?? {};
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the key comes from its controls
    <section className="archive-pane viewer" aria-label="Saved page" onKeyDown={onEscape(onBack)}>
      <div className="archive-head inline">
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the list that had focus is now covered */}
        <IconButton autoFocus icon={ArrowLeft} label="Back" onPress={onBack} />
        {page && <TwoLines title={page.title || page.url} detail={page.url} />}
        {screenshot && text && <Segmented label="Show" options={FORMS} value={form} onChange={setForm} />}
        {page && page.files.length > 0 && (
          <IconButton icon={FolderOpen} label="Show its files" onPress={() => run('path_reveal', { path: folder })} />
        )}
        {page && <Reopen pages={[id]} />}
      </div>
      <Loaded query={view}>{(data) => <Content {...data} wantsScreenshot={form === 'screenshot'} />}</Loaded>
    </section>
  );
}

function Note({ note }: { note: CatalogueNote }): ReactNode {
  const { what, who, why_kept: whyKept, topics, value } = note;
  const facts = { What: what, Who: who, 'Why kept': whyKept, Topics: topics.join(', '), Value: value };
  return (
    <Card padded>
      <Facts items={Object.entries(facts).map(([name, words]) => [name, plain(words) || undefined])} />
    </Card>
  );
}

function Content(props: PageView & { wantsScreenshot: boolean }): ReactNode {
  const { page, text, isMarkdown, isCut, images, screenshot, wantsScreenshot } = props;
  if (!text && !screenshot) {
    return (
      <Empty icon={FileX} title="No text was saved">
        {page.reason ? plain(page.reason) : 'Reopen it to see the page.'}
      </Empty>
    );
  }
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
    <div className="page-scroll" tabIndex={0}>
      <div className="page-column stack loose">
        {page.reason && <Notice tone="warn">{plain(page.reason)}</Notice>}
        {typeof page.note === 'object' && <Note note={page.note} />}
        {screenshot && (wantsScreenshot || !text) ? (
          <img className="card" src={screenshot} alt="The tab when it was saved" />
        ) : (
          <article className="reader">
            <Suspense fallback={<Loading />}>
              {isMarkdown ? <Reader text={text} images={images} /> : <p className="prose">{plain(text)}</p>}
            </Suspense>
          </article>
        )}
        {isCut && <Notice>This is the start of a long page. Its files hold all of it.</Notice>}
      </div>
    </div>
  );
}
