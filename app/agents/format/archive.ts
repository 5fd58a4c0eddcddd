import type { archiveCommands, ListedArchive, ListedPage } from '../../../shared/commands/archive.ts';
import { moment } from './data.ts';
import { asJson, cursorLine, headingOf, quoted, shortUrl, untrusted, type Formatters } from './parts.ts';

const MAX_LISTED = 50;
const CLOSINGS: Record<string, string> = {
  closed: 'closed',
  not_saved: 'left open as not fully saved',
  unsaved_input: 'left open with unsaved input, until the person approves',
  moved: 'left open as they show another page now',
  refused: 'could not be closed',
};

function tallyLine(tally: [string, number][]): string {
  return tally.flatMap(([label, count]) => (count > 0 ? [`${count} ${label}`] : [])).join(', ');
}

function archiveLine({ id, state, kinds, counts, listed, captured }: ListedArchive): string {
  const depth = kinds.length > 0 ? kinds.join(', ') : 'the list only';
  const outcomes = tallyLine(Object.entries(counts));
  return `archive ${id} (${state}; ${depth}): ${listed} tabs listed, ${captured} captured${outcomes && `; ${outcomes}`}`;
}

function aboutArchive(archive: ListedArchive): string[] {
  const { folder, files, notes } = archive;
  return [
    archiveLine(archive),
    `folder: ${folder}`,
    ...(files.length > 0 ? [`files: ${files.join(', ')}`] : []),
    ...notes,
  ];
}

function noteOf({ note }: ListedPage): string {
  if (typeof note !== 'object') return note ? ` [catalogue: ${note}]` : '';
  const { value, what, who, why_kept: whyKept, topics } = note;
  return `\n  ${value}: ${quoted(`${what} Who: ${who} Kept: ${whyKept} Topics: ${topics.join(', ')}`, 600)}`;
}

function pageLine(page: ListedPage): string {
  const { id, tab, status, reason } = page;
  const outcome = status === 'ok' ? '' : ` ${tab} ${status}${reason ? ` (${reason})` : ''}`;
  return `page ${id}${outcome} ${headingOf(page)}${noteOf(page)}`;
}

function numbers(ids: number[]): string {
  return ids.slice(0, MAX_LISTED).join(' ') + (ids.length > MAX_LISTED ? ' …' : '');
}

export const archiveFormatters: Formatters<keyof typeof archiveCommands> = {
  archive_create: ({ archive, troubled, missing, closing }) => ({
    lines: [
      ...aboutArchive(archive),
      ...(closing ? [tallyLine(closing.map(([how, count]) => [CLOSINGS[how] ?? how, count]))] : []),
      ...missing.map((tab) => `${tab} not_found`),
      ...untrusted(troubled.map(pageLine).join('\n')),
    ],
  }),
  archive_search({ hits, cursor }) {
    const rows = hits.map(
      (hit) => `page ${hit.id} ${moment(hit.savedAt)} ${headingOf(hit)}${hit.snippet && `\n  ${hit.snippet}`}`,
    );
    if (rows.length === 0) return { lines: ['No archived page holds all of those words. Try fewer.'] };
    return { lines: [...untrusted(rows.join('\n')), ...cursorLine(cursor)] };
  },
  archive_read({ archives, pages, url, title = '', text, names, file, cursor }) {
    const lines = [
      ...(archives?.length === 0 ? ['You have no archives. Make one with archive_create.'] : []),
      ...(archives ?? []).flatMap((archive) => (pages ? aboutArchive(archive) : archiveLine(archive))),
      ...(names ? [names.length > 0 ? `files: ${names.join(', ')}` : 'Only its title and address were saved.'] : []),
      ...untrusted(pages?.map(pageLine).join('\n') ?? text ?? ''),
      ...cursorLine(cursor),
    ];
    return { heading: url && headingOf({ url, title }), lines, files: file && [file] };
  },
  archive_catalogue: ({ tallies, duplicates, stale, notes }) => ({
    lines: [
      ...notes,
      ...tallies.map(({ name, tally }) => `${name}: ${tallyLine(tally) || 'none'}`),
      ...(stale.length > 0 ? [`${stale.length} untouched for 30 days: pages ${numbers(stale)}`] : []),
      ...untrusted(
        duplicates.map(({ url, pages }) => `duplicates: pages ${numbers(pages)} ${shortUrl(url)}`).join('\n'),
      ),
    ],
  }),
  archive_reopen: ({ opened, failed }) => ({
    heading: `${opened.length} reopened, ${failed.length} failed`,
    lines: [
      ...failed.slice(0, MAX_LISTED).map(({ page, reason }) => `page ${page}: ${reason}`),
      ...opened.slice(0, MAX_LISTED).map(({ page, tab }) => `page ${page} is ${tab}`),
    ],
    isError: opened.length === 0,
  }),
  catalogue_reviewed: asJson,
  capture_tab: asJson,
  capture_profile: asJson,
  restore_tab: asJson,
};
