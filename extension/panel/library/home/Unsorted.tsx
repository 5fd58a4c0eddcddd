import { FolderInput, X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Button, count, VirtualList } from '../../../../renderer/ui/index.ts';
import type { OpenPage } from '../../../../shared/library/tabs.ts';
import { closePages, focusPage } from '../actions.ts';
import { useSecondTap, useSwitches } from '../hooks.ts';
import { dragging } from './drag.ts';
import { tabLines, type TabLine } from './lines.ts';
import {
  Favicon,
  ListSection,
  PageLabel,
  RowActions,
  rowHeightFor,
  runByKey,
  Twisty,
  type ListProps,
  type RowAction,
} from './parts.tsx';

const MIN_SORTED_TO_CLOSE = 4;

const keyOf = (line: TabLine): string => line.key;
const tabsIn = (pages: OpenPage[]): number => pages.reduce((sum, { tabs }) => sum + tabs.length, 0);

export function Unsorted({ world: { pages, library }, filter, keptBack, closedLists, onPick }: ListProps): ReactNode {
  const groups = useSwitches('library.groups');
  const { armed, tap } = useSecondTap();
  const unsorted = useMemo(() => pages.filter(({ key }) => !library.placements[key]), [pages, library]);
  const lines = useMemo(() => tabLines(unsorted, filter, groups.on), [unsorted, filter, groups.on]);
  // A pinned tab is meant to stay, filed or not.
  const sorted = pages
    .filter(({ key }) => library.placements[key])
    .map((page) => ({ ...page, tabs: page.tabs.filter(({ pinned }) => !pinned) }));

  function actionsOf(line: TabLine): RowAction[] {
    if ('page' in line) {
      return [
        { label: 'File', icon: FolderInput, key: 'f', run: () => onPick({ pages: [line.page] }) },
        { label: 'Close', icon: X, key: 'Delete', run: () => closePages([line.page], false) },
      ];
    }
    const confirm = armed === line.key ? `Close ${count(tabsIn(line.pages), 'tab')}?` : undefined;
    return [
      {
        label: 'Close all of',
        icon: X,
        key: 'Delete',
        confirm,
        run: () => tap(line.key, () => closePages(line.pages, true)),
      },
    ];
  }

  function onKey(key: string, line: TabLine): string | undefined {
    if (key === 'ArrowLeft' && 'page' in line) return line.group;
    if ('domain' in line && (key === 'ArrowLeft' || key === 'ArrowRight'))
      groups.set(line.domain, key === 'ArrowRight');
    runByKey(actionsOf(line), key);
    return undefined;
  }

  const rowHeight = rowHeightFor(filter);
  return (
    <ListSection
      name="Unsorted"
      total={filter ? lines.length : unsorted.length}
      wants={lines.length * rowHeight}
      closedLists={closedLists}
      actions={
        tabsIn(sorted) >= MIN_SORTED_TO_CLOSE && (
          <Button small onPress={() => closePages(sorted, true)}>
            Close {tabsIn(sorted)} sorted tabs
          </Button>
        )
      }
    >
      {lines.length === 0 ? (
        <p className="list-empty muted">{filter ? 'No unsorted tab matches.' : 'Every open tab is filed.'}</p>
      ) : (
        <VirtualList
          key={rowHeight}
          kind="tree"
          label="Unsorted tabs"
          items={lines}
          keyOf={keyOf}
          rowHeight={rowHeight}
          ariaOf={(line) =>
            'page' in line ? { 'aria-level': line.group ? 2 : 1 } : { 'aria-level': 1, 'aria-expanded': line.isOpen }
          }
          onAction={(line) => ('page' in line ? focusPage(line.page) : groups.set(line.domain, !line.isOpen))}
          onKey={onKey}
        >
          {(line) =>
            'page' in line ? (
              <div
                className="line"
                style={{ paddingLeft: line.group && 34 }}
                {...dragging({ pages: [line.page] }, line.page.url)}
              >
                <PageLabel page={line.page} filter={filter} keptBack={keptBack} />
                {line.page.tabs.length > 1 && <span className="hint">×{line.page.tabs.length}</span>}
                <RowActions actions={actionsOf(line)} about={line.page.title} />
              </div>
            ) : (
              <div className="line">
                <Twisty isOpen={line.isOpen} />
                <Favicon url={line.pages[0]?.url ?? ''} />
                <span className="grow truncate line-name">{line.domain === 'file' ? 'Local files' : line.domain}</span>
                <span className="hint">{line.pages.length}</span>
                <RowActions actions={actionsOf(line)} about={line.domain} />
              </div>
            )
          }
        </VirtualList>
      )}
    </ListSection>
  );
}
