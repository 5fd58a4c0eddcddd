import type { DataItem, DataKind } from '../../../shared/commands/data.ts';
import { Failure } from '../../../shared/failure.ts';
import { redactUrlsIn } from '../../../shared/privacy/text.ts';
import { percentDecoded } from '../../../shared/privacy/urls.ts';
import type { Job } from '../job.ts';
import { sourceOf } from './downloads.ts';

interface Wanted {
  query: string;
  since: number;
  /** How many the browser should look at. Only history is long enough to need it. */
  max: number;
}

const FIRST_BATCH = 250;

function* bookmarksIn(nodes: chrome.bookmarks.BookmarkTreeNode[], path: string[]): Generator<DataItem> {
  for (const { url, title, dateAdded, children = [] } of nodes) {
    if (url) yield { url, title, at: dateAdded, detail: path.join('/') };
    yield* bookmarksIn(children, title ? [...path, title] : path);
  }
}

/** Each with the API that it needs. */
const SOURCES: Record<DataKind, [keyof typeof chrome, (wanted: Wanted, job: Job) => Promise<DataItem[]>]> = {
  history: [
    'history',
    async ({ query, since, max }) => {
      const visited = await chrome.history.search({ text: query, startTime: since, maxResults: max });
      return visited.map(({ url = '', title = '', lastVisitTime, visitCount = 1 }) => ({
        url,
        title,
        at: lastVisitTime,
        detail: visitCount > 1 ? `${visitCount} visits` : undefined,
      }));
    },
  ],
  bookmarks: ['bookmarks', async () => [...bookmarksIn(await chrome.bookmarks.getTree(), [])]],
  closed: [
    'sessions',
    async () =>
      (await chrome.sessions.getRecentlyClosed()).flatMap(({ tab, window, lastModified }) =>
        (tab ? [tab] : (window?.tabs ?? [])).map(({ url = '', title = '' }) => ({
          url,
          title,
          at: lastModified * 1000,
        })),
      ),
  ],
  top_sites: ['topSites', async () => (await chrome.topSites.get()).map(({ url, title }) => ({ url, title }))],
  reading_list: [
    'readingList',
    async () =>
      (await chrome.readingList.query({}))
        .sort((a, b) => b.creationTime - a.creationTime)
        .map(({ url, title, creationTime, hasBeenRead }) => ({
          url,
          title,
          at: creationTime,
          detail: hasBeenRead ? 'read' : 'unread',
        })),
  ],
  downloads: [
    'downloads',
    async (_wanted, job) =>
      (await chrome.downloads.search({ orderBy: ['-startTime'], limit: 0 })).map((item) => ({
        url: sourceOf(job, item) ?? '',
        title: item.filename,
        at: Date.parse(item.startTime),
        detail: `${item.state}, ${item.bytesReceived} bytes`,
      })),
  ],
};

/** At least `needed` of a list's items, or all that there are, without what the agent may not see. */
export async function listData(
  job: Job,
  kind: DataKind,
  { query = '', since = 0, needed }: { query?: string; since?: number; needed: number },
): Promise<DataItem[]> {
  const [api, read] = SOURCES[kind];
  if (!chrome[api]) throw new Failure('not_supported', `This browser has no ${api} API. Use another device.`);
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  // Only what the agent would be shown is searched, or a token in an address could be guessed piece by piece.
  const matches = ({ title, url, detail = '' }: DataItem): boolean => {
    const shown = percentDecoded(redactUrlsIn(`${title} ${url} ${detail}`)).toLowerCase();
    return words.every((word) => shown.includes(word));
  };
  for (let max = Math.max(FIRST_BATCH, needed); ; max *= 8) {
    const all = await read({ query, since, max }, job);
    const items = all.filter(
      (item) =>
        item.url !== 'about:blank' &&
        job.allows(item.url) &&
        (item.at ?? since) >= since &&
        (words.length === 0 || matches(item)),
    );
    if (kind !== 'history' || all.length < max || items.length >= needed) return items;
  }
}
