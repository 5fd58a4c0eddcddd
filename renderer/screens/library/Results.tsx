import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { AppWindow, Bookmark, ChevronDown, Folder, Library, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeviceLibrary, Found } from '../../../shared/console/library.ts';
import { plain } from '../../../shared/console/plain.ts';
import { call, Loaded, queryFor, run } from '../../hub/index.ts';
import { Badge, Button, count, Empty, Menu, Tile, toast, toastError, TwoLines, VirtualList } from '../../ui/index.ts';

const keyOf = ({ key }: { key: number }): number => key;

function open(url: string, device: string): void {
  call('library_open', { device, url }).then(() => toast(`Opened on ${device}`), toastError);
}

export function Results({ query, libraries }: { query: string; libraries: DeviceLibrary[] }): ReactNode {
  const search = useQuery({
    ...queryFor('library_search', { query }, 'library', 'tabs'),
    placeholderData: keepPreviousData,
  });
  const filed = libraries.reduce((sum, { bookmarks }) => sum + bookmarks, 0);
  return (
    <Loaded query={search}>
      {({ found, total }) => {
        if (total === 0 && query.trim())
          return (
            <Empty icon={SearchX} title="Nothing matches">
              No open tab or filed page holds all of those words.
            </Empty>
          );
        if (total === 0) {
          return (
            <Empty icon={Library} title="Nothing to search yet">
              Open tabs and filed pages from all your browsers appear here. To file tabs, open the tab library from the
              Pillion icon in a browser.
            </Empty>
          );
        }
        return (
          <>
            <VirtualList
              label="Results"
              items={found.map((each, key) => ({ ...each, key }))}
              keyOf={keyOf}
              rowHeight={52}
            >
              {(result) => <Result result={result} libraries={libraries} />}
            </VirtualList>
            <p className="sheet-foot hint">
              {total > found.length ? `The first ${found.length} of ${count(total, 'result')}` : count(total, 'result')}{' '}
              from {count(libraries.length, 'device')}, with {count(filed, 'filed page')}
            </p>
          </>
        );
      }}
    </Loaded>
  );
}

function Result({ result, libraries }: { result: Found; libraries: DeviceLibrary[] }): ReactNode {
  const { device, url, title, tab, folder } = result;
  const places = libraries
    // A local file is on one machine only.
    .filter((each) => !url.startsWith('file:') || each.device === device)
    .map((each) =>
      tab && each.device === device
        ? { label: `Show the tab on ${device}`, onAction: () => run('tab_activate', { tab }) }
        : {
            label: `Open on ${each.device}${each.isLive ? '' : ' when it is back'}`,
            onAction: () => open(url, each.device),
          },
    );
  return (
    <>
      <Tile icon={tab ? AppWindow : Bookmark} tone={tab ? 'accent' : 'neutral'} />
      <TwoLines title={title || url} detail={url} />
      {folder && <Badge icon={Folder}>{plain(folder)}</Badge>}
      <Badge tone={tab ? 'accent' : 'neutral'}>{tab ? `open on ${device}` : `filed on ${device}`}</Badge>
      <Menu items={places}>
        <Button small aria-label={`Open ${plain(title)}`}>
          Open <ChevronDown />
        </Button>
      </Menu>
    </>
  );
}
