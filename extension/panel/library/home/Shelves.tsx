import { ExternalLink, Folder, FolderInput, FolderPlus, Pencil, Pin, Trash2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { count, IconButton, VirtualList } from '../../../../renderer/ui/index.ts';
import { plain } from '../../../../shared/console/plain.ts';
import { bookmarksIn, urlKey, type LibraryNode } from '../../../../shared/library/tree.ts';
import { edit, focusPage, openUrls, quote } from '../actions.ts';
import { useHoldStill, useSecondTap, useSwitches } from '../hooks.ts';
import { dragging, dropping } from './drag.ts';
import { nodeLines, type NodeLine } from './lines.ts';
import { NameDialog } from './NameDialog.tsx';
import {
  ListSection,
  Mark,
  PageLabel,
  RowActions,
  rowHeightFor,
  runByKey,
  Twisty,
  type ListProps,
  type RowAction,
} from './parts.tsx';

/** Opening more tabs than this at once takes a second tap. */
const MANY_TABS = 25;

const keyOf = (line: NodeLine): string => line.key;

export function Shelves({ world: { pages, library }, filter, keptBack, closedLists, onPick }: ListProps): ReactNode {
  const { tree, placements, notes } = library;
  const expanded = useSwitches('library.expanded');
  const foldedResults = useSwitches();
  const { armed, tap } = useSecondTap();
  const [naming, setNaming] = useState<{ folder: LibraryNode; isRename: boolean }>();
  useHoldStill(naming !== undefined);
  const flipped = filter ? foldedResults : expanded;
  const { lines, total } = useMemo(() => nodeLines(tree, filter, flipped.on), [tree, filter, flipped.on]);
  const setOpen = (id: string, isOpen: boolean): void => flipped.set(id, isOpen === !filter);

  function activate({ node: { id, url }, isOpen }: NodeLine): void {
    if (url === undefined) return setOpen(id, !isOpen);
    const open = pages.find(({ key }) => key === urlKey(url));
    return open ? focusPage(open) : openUrls([url], true);
  }

  function actionsOf({ node }: NodeLine): RowAction[] {
    const remove = (): void => edit({ kind: 'delete', id: node.id }, `Deleted ${quote(node.title)}`);
    const move: RowAction = { label: 'Move', icon: FolderInput, key: 'm', run: () => onPick({ node }) };
    if (!node.children) return [move, { label: 'Delete', icon: Trash2, key: 'Delete', run: remove }];
    const urls = (): string[] => bookmarksIn(node).map(({ url }) => url);
    const guarded = (
      verb: string,
      noun: string,
      above: number,
      run: () => void,
    ): Pick<RowAction, 'confirm' | 'run'> => ({
      confirm: armed === verb + node.id ? `${verb} ${count(urls().length, noun)}?` : undefined,
      run: () => (urls().length > above ? tap(verb + node.id, run) : run()),
    });
    return [
      {
        label: 'Open all in',
        icon: ExternalLink,
        key: 'o',
        ...guarded('Open', 'tab', MANY_TABS, () => openUrls(urls(), false)),
      },
      { label: 'New folder in', icon: FolderPlus, key: 'n', run: () => setNaming({ folder: node, isRename: false }) },
      { label: 'Rename', icon: Pencil, key: 'F2', run: () => setNaming({ folder: node, isRename: true }) },
      move,
      { label: 'Delete', icon: Trash2, key: 'Delete', ...guarded('Delete', 'bookmark', 0, remove) },
    ];
  }

  function onKey(key: string, line: NodeLine): string | undefined {
    if (key === 'ArrowLeft' && !line.isOpen) return line.parent === tree ? undefined : line.parent.id;
    if (line.node.children && (key === 'ArrowLeft' || key === 'ArrowRight')) setOpen(line.key, key === 'ArrowRight');
    runByKey(actionsOf(line), key);
    return undefined;
  }

  function name(title: string): void {
    if (!naming) return;
    const { id } = naming.folder;
    if (naming.isRename) return edit({ kind: 'rename', id, title }, `Renamed to ${quote(title)}`);
    expanded.set(id, true);
    edit({ kind: 'folder', parentId: id, title }, `Made ${quote(title)}`);
  }

  function draw(line: NodeLine): ReactNode {
    const { node, parent, path, isOpen } = line;
    const { id, title, url } = node;
    const target = url === undefined ? node : parent;
    const shared = { ...dragging({ node }, url), ...dropping(target === tree ? undefined : target) };
    const actions = <RowActions actions={actionsOf(line)} about={title} />;
    if (url === undefined) {
      const rename = (): void => setNaming({ folder: node, isRename: true });
      return (
        <div className="line" style={{ paddingLeft: 12 + path.length * 16 }} onDoubleClick={rename} {...shared}>
          <Twisty isOpen={isOpen} />
          <Folder className="folder-icon" />
          <span className="grow truncate line-name" title={plain(notes[id] ?? title)}>
            {plain(title)}
          </span>
          <span className="hint">{line.total.toLocaleString('en')}</span>
          {actions}
        </div>
      );
    }
    const { source, bookmarkId } = placements[urlKey(url)] ?? {};
    return (
      <div className="line" style={{ paddingLeft: 12 + path.length * 16 + (path.length > 0 ? 21 : 0) }} {...shared}>
        <PageLabel page={{ title, url }} filter={filter} keptBack={keptBack} />
        {(source === 'manual' || bookmarkId !== id) && <Mark icon={Pin} label="Filed by you" />}
        {actions}
      </div>
    );
  }

  const rowHeight = rowHeightFor(filter);
  const newFolder = (): void => setNaming({ folder: tree, isRename: false });
  return (
    <>
      <ListSection
        name="Library"
        total={total}
        closedLists={closedLists}
        actions={<IconButton small icon={FolderPlus} label="New folder" onPress={newFolder} />}
        {...dropping()}
      >
        {lines.length === 0 ? (
          <p className="list-empty muted">
            {filter ? 'No bookmark matches.' : 'Nothing is filed yet. Press Sort, or drag a tab here.'}
          </p>
        ) : (
          <VirtualList
            key={rowHeight}
            kind="tree"
            label="Library"
            items={lines}
            keyOf={keyOf}
            rowHeight={rowHeight}
            ariaOf={({ node, path, isOpen }) => ({
              'aria-level': path.length + 1,
              'aria-expanded': node.children && isOpen,
            })}
            onAction={activate}
            onKey={onKey}
          >
            {draw}
          </VirtualList>
        )}
      </ListSection>
      {naming && (
        <NameDialog
          current={naming.isRename ? naming.folder.title : undefined}
          onName={name}
          onClose={() => setNaming(undefined)}
        />
      )}
    </>
  );
}
