import { useState, type ReactNode } from 'react';
import type { DeviceLibrary } from '../../../shared/console/library.ts';
import { call, Loaded, useQuery } from '../../hub/index.ts';
import { Notice, Page, SearchField, Segmented } from '../../ui/index.ts';
import { AppliedStrip } from '../../ui/review/AppliedStrip.tsx';
import { Review } from '../../ui/review/Review.tsx';
import { Results } from './Results.tsx';

/** No device can have this name. */
const SEARCH = '/search';

export function Library(): ReactNode {
  const listing = useQuery('library_list', {}, 'library', 'devices');
  const [query, setQuery] = useState('');
  const [chosen, setChosen] = useState<string>();
  const waiting = (listing.data ?? []).filter(({ review }) => review);
  const reviewed = chosen === SEARCH ? undefined : (waiting.find(({ device }) => device === chosen) ?? waiting[0]);
  const views = [
    { value: SEARCH, label: 'Search' },
    ...waiting.map(({ device }) => ({ value: device, label: `Review for ${device}` })),
  ];
  function search(typed: string): void {
    setQuery(typed);
    setChosen(SEARCH);
  }
  const actions = (
    <>
      {waiting.length > 0 && (
        <Segmented label="Show" options={views} value={reviewed?.device ?? SEARCH} onChange={setChosen} />
      )}
      <SearchField label="Search every device" value={query} onChange={search} />
    </>
  );
  return (
    <Page fill title="Library" actions={actions}>
      <Loaded query={listing}>
        {(libraries) =>
          reviewed ? (
            <DeviceReview {...reviewed} />
          ) : (
            <>
              {libraries.map(
                ({ device, applied }) =>
                  applied && (
                    <AppliedStrip
                      key={device}
                      applied={applied}
                      device={device}
                      onAction={(action) => call('library_review', { device, action })}
                    />
                  ),
              )}
              <Results query={query} libraries={libraries} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function DeviceReview({ device, isLive, review }: DeviceLibrary): ReactNode {
  return (
    review && (
      <>
        {!isLive && <Notice tone="warn">{device} is offline. You can apply this when it is back.</Notice>}
        <Review
          key={review.id}
          review={review}
          canAnswer={review.proposer === 'agent'}
          onAction={(action) => call('library_review', { device, action })}
        />
      </>
    )
  );
}
