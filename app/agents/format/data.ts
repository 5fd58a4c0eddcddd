import type { dataCommands } from '../../../shared/commands/data.ts';
import {
  asJson,
  cursorLine,
  formatPageText,
  headingOf,
  quoted,
  shortUrl,
  untrusted,
  type Formatters,
} from './parts.ts';

const WHY_STOPPED = {
  end: 'It reached the end.',
  limit: 'It stopped at the limit of pages; more follows. Scroll there and call again.',
  stuck: 'It stopped because the element would not scroll further.',
};

/** Local time, to the minute. */
export function moment(at: number): string {
  return new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
}

export const dataFormatters: Formatters<keyof typeof dataCommands> = {
  browser_data({ items, cursor }) {
    const rows = items.map(({ at, detail, ...page }) =>
      [at && moment(at), headingOf(page), detail && `(${quoted(detail, 200).slice(1, -1)})`].filter(Boolean).join(' '),
    );
    return { lines: rows.length > 0 ? [...untrusted(rows.join('\n')), ...cursorLine(cursor)] : ['Nothing found.'] };
  },
  browser_storage: formatPageText,
  browser_vision_read: formatPageText,
  browser_fetch: ({ url, status, files, notes, text, cursor }) => ({
    heading: [status && `HTTP ${status}`, shortUrl(url)].filter(Boolean).join(' '),
    lines: [...notes, ...untrusted(text), ...cursorLine(cursor)],
    files,
  }),
  fetch_from_extension: asJson,
  fetch_from_tab: asJson,
  browser_download: ({ device, path, mimeType, size, complete }) => ({
    lines: [
      complete
        ? `Downloaded to ${quoted(path, 1000)} on ${device} (${quoted(mimeType)}, ${size} bytes).`
        : `Still downloading to ${quoted(path, 1000)} on ${device} (${size} bytes so far). Call browser_download with no url to wait on.`,
    ],
  }),
  browser_long_screenshot: ({ files, stopped, ...page }) => ({
    heading: headingOf(page),
    lines: [`${files.length} ${files.length === 1 ? 'page' : 'pages'}. ${WHY_STOPPED[stopped]}`],
    files,
  }),
};
