import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SearchHit } from '../../../shared/archive/records.ts';
import { occurrences, wordsOf } from '../../../shared/archive/words.ts';
import { plain } from '../../../shared/console/plain.ts';
import { Loaded, queryFor } from '../../hub/index.ts';
import { Ago, Empty, VirtualList } from '../../ui/index.ts';

const keyOf = ({ id }: SearchHit): number => id;

function marked(given: string, words: string[]): ReactNode[] {
  const text = plain(given);
  const parts: ReactNode[] = [];
  let written = 0;
  for (const [start, end] of occurrences(text, words)) {
    parts.push(text.slice(written, start), <mark key={start}>{text.slice(start, end)}</mark>);
    written = end;
  }
  return [...parts, text.slice(written)];
}

export function Results({ query, onView }: { query: string; onView: (page: number) => void }): ReactNode {
  const found = useQuery({
    ...queryFor('archive_find', { query }, 'archives', 'policy'),
    placeholderData: keepPreviousData,
  });
  const words = wordsOf(query);
  return (
    <Loaded query={found}>
      {(hits) =>
        hits.length === 0 ? (
          <Empty icon={SearchX} title="No saved page holds all of those words">
            Try fewer. A tab that was saved without its text is found by its title and address only.
          </Empty>
        ) : (
          <VirtualList
            kind="listbox"
            label="Search results"
            items={hits}
            keyOf={keyOf}
            rowHeight={96}
            onAction={({ id }) => onView(id)}
          >
            {({ title, url, snippet, savedAt }) => (
              <div className="grow hit">
                <div className="inline">
                  <strong className="grow truncate">{marked(title || url, words)}</strong>
                  <span className="hint">
                    <Ago at={savedAt} />
                  </span>
                </div>
                <div className="hint truncate">{plain(url)}</div>
                <p>{marked(snippet, words)}</p>
              </div>
            )}
          </VirtualList>
        )
      }
    </Loaded>
  );
}
