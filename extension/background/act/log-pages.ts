import type { PageText } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';

const PAGE_CHARACTERS = 10_000;
export const LINE_CHARACTERS = 500;

export function pageOfLines(job: Job, lines: string[], cursor: string | undefined, notes: string[]): PageText {
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0)
    throw new Failure('invalid_cursor', 'That is no cursor of this log. Leave it out.');
  let end = start;
  for (let size = 0; end < lines.length && size < PAGE_CHARACTERS; end += 1) size += lines[end]?.length ?? 0;
  const { url = '', title = '' } = job.tab;
  return {
    url,
    title,
    text: lines.slice(start, end).join('\n'),
    cursor: end < lines.length ? String(end) : undefined,
    notes,
  };
}
