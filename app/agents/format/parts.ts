import type { CommandName, OutputOf } from '../../../shared/commands/catalogue.ts';
import type { ActionReport, Effect, FileRef, PageText, Picture } from '../../../shared/commands/results.ts';
import { ownTitle } from '../../../shared/privacy/titles.ts';

const MAX_TITLE = 100;
const MAX_URL = 300;

export interface Formatted {
  /** Follows the tab's handle on the first line. */
  heading?: string;
  lines: string[];
  images?: { data: string; mimeType: string }[];
  files?: FileRef[];
  isError?: boolean;
}

export type Formatters<Names extends PropertyKey = CommandName> = {
  [Name in Names & CommandName]: (output: OutputOf<Name>) => Formatted;
};

function clip(text: string, max: number): string {
  return text.length > max ? `${text.slice(0, max).toWellFormed()}…` : text;
}

/** Quoted, so that a page's words cannot pass for ours or start a line of their own. */
export function quoted(text: string, max = MAX_TITLE): string {
  return JSON.stringify(clip(text, max));
}

export function shortUrl(url: string, max = MAX_URL): string {
  return clip(url.replace(/\s/g, encodeURIComponent), max);
}

/** Fences what a page wrote. The page cannot close the fence. */
export function untrusted(text: string): string[] {
  return text ? [`<untrusted>\n${text.replace(/<(?=\s*\/?\s*untrusted)/gi, '&lt;')}\n</untrusted>`] : [];
}

export function asJson(output: unknown): Formatted {
  return { lines: untrusted(JSON.stringify(output)) };
}

export function cursorLine(cursor: string | undefined): string[] {
  return cursor === undefined ? [] : [`cursor=${cursor}`];
}

export function fileLine({ path, mimeType, size, id }: FileRef): string {
  return `file ${id}: ${path} (${mimeType}, ${size} bytes)`;
}

export function effectLine({ kind, url, method, name, tab }: Effect): string {
  const address = URL.parse(url);
  switch (kind) {
    case 'navigation':
      return `navigated to ${shortUrl(url)}`;
    case 'request':
      return `sent ${clip(method ?? 'a request', 20)} ${shortUrl(address ? address.host + address.pathname : url, 120)}`;
    case 'download':
      return `downloaded ${name ? quoted(name) : shortUrl(url)} to the device`;
    case 'new_tab':
      return `opened tab ${tab ?? '(closed since)'} ${shortUrl(url)}`;
  }
}

export function headingOf({ title, url }: { title: string; url: string }): string {
  return ownTitle(title, url) ? `${quoted(title)} ${shortUrl(url)}` : shortUrl(url);
}

export function formatPageText(page: PageText): Formatted {
  return {
    heading: headingOf(page),
    lines: [...(page.notes ?? []), ...untrusted(page.text), ...cursorLine(page.cursor)],
  };
}

function dialogLine({ type, message }: NonNullable<ActionReport['dialog']>, synthetic = false): string {
  if (synthetic && type === 'alert') return `the page showed an alert: ${quoted(message, 1000)}`;
  return `${type} dialog is open: ${quoted(message, 1000)}. Answer it with browser_handle_dialog.`;
}

export function formatAction(report: ActionReport, ifNothing = ['done; nothing else changed']): Formatted {
  const { effects = [], dialog, notes = [], text } = report;
  const navigated = effects.some(({ kind }) => kind === 'navigation');
  const facts = [
    ...effects.map((effect) =>
      effect.kind === 'navigation' && effect.url === report.url ? 'navigated' : effectLine(effect),
    ),
    ...(dialog ? [dialogLine(dialog, report.synthetic)] : []),
    ...(report.stillBusy ? ['still_busy: the page is still working. Use browser_wait_for.'] : []),
  ];
  const lines = [
    ...(facts.length === 0 && !text ? ifNothing : facts),
    ...(report.synthetic ? ['synthetic input was used'] : []),
    ...notes,
    ...untrusted(text),
    ...cursorLine(report.cursor),
  ];
  // The agent knows which page it acted on, so the address is repeated only when it is a new one.
  return { heading: navigated ? headingOf(report) : undefined, lines };
}

export function formatArrival(report: ActionReport): Formatted {
  const effects = report.effects?.filter(({ kind }) => kind !== 'navigation');
  return { ...formatAction({ ...report, effects }, []), heading: headingOf(report) };
}

export function formatPicture({ data, mimeType, file, notes = [], ...page }: Picture): Formatted {
  return { heading: headingOf(page), lines: notes, images: [{ data, mimeType }], files: file && [file] };
}
