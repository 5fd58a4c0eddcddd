import { siteOf } from '../../shared/consent/registrable.ts';
import type { Handlers } from './job.ts';

/** History lists the latest pages first. An early visit to any one of them is proof enough. */
const PAGES_CHECKED = 200;

export const visitHandlers: Handlers<'site_visits'> = {
  async site_visits({ site }) {
    const found = await chrome.history.search({ text: site, startTime: 0, maxResults: 5000 });
    const urls = found.flatMap(({ url }) => (url && siteOf(url) === site ? [url] : [])).slice(-PAGES_CHECKED);
    const visits = (await Promise.all(urls.map((url) => chrome.history.getVisits({ url })))).flat();
    const first = visits.reduce((earliest, { visitTime = Infinity }) => Math.min(earliest, visitTime), Infinity);
    return { firstVisitAt: Number.isFinite(first) ? first : undefined };
  },
};
