import { offsetOf, pageOfList, pageOfText } from '../../../shared/archive/paging.ts';
import type { dataCommands } from '../../../shared/commands/data.ts';
import { Failure } from '../../../shared/failure.ts';
import { callCapture } from '../capture/call.ts';
import type { Handlers, Job } from '../job.ts';
import { pageOf } from '../pages/frames.ts';
import { download } from './downloads.ts';
import { fetchToFile } from './fetch.ts';
import { fromPage } from './hops.ts';
import { listData } from './lists.ts';
import { longScreenshot } from './long-screenshot.ts';

const ITEMS_PER_PAGE = 40;
const DAY = 24 * 3_600_000;

/** Cookies with the address of their site, leaving out those of refused sites. */
export async function readCookies(job: Job, url?: string): Promise<(chrome.cookies.Cookie & { url: string })[]> {
  if (!chrome.cookies) throw new Failure('not_supported', 'This browser has no cookies API. Use another device.');
  return (await chrome.cookies.getAll({ url }))
    .map((cookie) => ({ ...cookie, url: `https://${cookie.domain.replace(/^\./, '')}/` }))
    .filter((cookie) => url !== undefined || job.allows(cookie.url));
}

export const dataHandlers: Handlers<keyof typeof dataCommands> = {
  async browser_data({ kind, query, days, cursor }, job) {
    const since = days === undefined ? 0 : Math.max(0, Date.now() - days * DAY);
    const needed = Math.min(offsetOf(cursor) + ITEMS_PER_PAGE + 1, 2 ** 24);
    return pageOfList(await listData(job, kind, { query, since, needed }), cursor, ITEMS_PER_PAGE);
  },

  async browser_storage({ kind, name, cursor }, job) {
    const frame = await pageOf(job);
    const { url, title } = await callCapture(job, frame, 'identify', null);
    const entries =
      kind === 'cookies'
        ? (await readCookies(job, url)).map((cookie) => [cookie.name, cookie.value])
        : await callCapture(job, frame, 'storageEntries', { kind });
    const lines = entries
      .filter(([key]) => name === undefined || key === name)
      .map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
    const notes = lines.length === 0 ? ['Nothing is stored there.'] : [];
    return { url, title, notes, ...pageOfText(lines.sort().join('\n'), cursor) };
  },

  fetch_from_extension: ({ url, maxMb }, job) => fetchToFile(job, { url, maxMb }),
  fetch_from_tab: async ({ url, maxMb }, job) =>
    fetchToFile(job, { url, maxMb, send: fromPage(job, await pageOf(job)) }),
  browser_download: download,
  browser_long_screenshot: longScreenshot,
};
