import { Settings, Sparkles, SunMoon } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { Button, count, IconButton, Logo, Notice, SearchField, toastError } from '../../../../renderer/ui/index.ts';
import { FolderPicker } from '../../../../renderer/ui/review/FolderPicker.tsx';
import { privacyRules } from '../../../../shared/library/settings.ts';
import { foldersIn } from '../../../../shared/library/tree.ts';
import { keptBackBy } from '../../../../shared/privacy/library-exclusion.ts';
import type { Chat, Recalled } from '../chat/useChat.ts';
import { useHoldStill, useSwitches } from '../hooks.ts';
import type { World } from '../store.ts';
import { toggleTheme } from '../theme.ts';
import { put, titleOf, type Movable } from './drag.ts';
import { JustClosed } from './JustClosed.tsx';
import { Shelves } from './Shelves.tsx';
import { Unsorted } from './Unsorted.tsx';

interface HomeProps {
  world: World;
  recall: Chat['recall'];
  onSort: () => void;
  onOptions: () => void;
  /** Notices, above the lists. */
  children: ReactNode;
}

export function Home({ world, recall, onSort, onOptions, children }: HomeProps): ReactNode {
  const { settings, denied, library } = world;
  const [query, setQuery] = useState('');
  const [recalled, setRecalled] = useState<Recalled | 'asking'>();
  const recalling = useRef<AbortController>(undefined);
  const [picking, setPicking] = useState<Movable>();
  const closedLists = useSwitches('library.closedLists');
  const keptBack = useMemo(() => keptBackBy(privacyRules(settings, denied)), [settings, denied]);
  useHoldStill(picking !== undefined);

  function search(typed: string): void {
    recalling.current?.abort();
    setRecalled(undefined);
    setQuery(typed);
  }

  function startRecall(): void {
    if (query.trim() === '' || recalled === 'asking') return;
    const { signal } = (recalling.current = new AbortController());
    setRecalled('asking');
    void recall(query.trim(), signal)
      .catch((error: unknown): undefined => {
        if (!signal.aborted) toastError(error);
      })
      .then((result) => signal.aborted || setRecalled(result));
  }

  function pick(movable: Movable, path: string[]): void {
    const folder = foldersIn(library.tree).find((each) => each.path.join('\n') === path.join('\n'));
    put(movable, folder?.node.id ?? path, path.at(-1));
  }

  const found = typeof recalled === 'object' ? recalled : undefined;
  const filter = found?.matches ?? (query.trim().toLowerCase() || undefined);
  const lists = { world, filter, keptBack, closedLists, onPick: setPicking };
  return (
    <>
      <header className="bar">
        <Logo />
        <h1 className="grow">Library</h1>
        <IconButton icon={SunMoon} label="Switch between light and dark" onPress={toggleTheme} />
        <IconButton icon={Settings} label="Options" onPress={onOptions} />
      </header>
      <div className="home-tools stack">
        <div className="inline">
          <SearchField label="Search, or describe a page" value={query} onChange={search} onSubmit={startRecall} />
          <Button variant="primary" icon={Sparkles} onPress={onSort}>
            Sort
          </Button>
        </div>
        {query.trim() && !recalled && <p className="hint">Press Enter to recall a page by description.</p>}
        {recalled === 'asking' && <Notice>Recalling…</Notice>}
        {found && (
          <Notice tone="accent">
            {count(found.matches.size, 'page')} recalled{' '}
            {found.model ? `by ${found.model}` : 'by their words, with no model'}.
          </Notice>
        )}
        {children}
        <JustClosed world={world} />
      </div>
      <div className="lists">
        <Unsorted {...lists} />
        <Shelves {...lists} />
      </div>
      {picking && (
        <FolderPicker
          title={`${'node' in picking ? 'Move' : 'File'} ${titleOf(picking)}`}
          folders={foldersIn(library.tree).map(({ path }) => path)}
          onPick={(path) => pick(picking, path)}
          onClose={() => setPicking(undefined)}
        />
      )}
    </>
  );
}
