import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import { SORTING_RULES } from '../../../shared/library/prompts.ts';
import { cursorLine, untrusted, type Formatted } from './parts.ts';

/** The rules come with the state, so that only an agent that sorts pays for them. */
export function formatLibraryState({ text, isFirst, cursor }: OutputOf<'library_state'>): Formatted {
  return {
    lines: [...(isFirst ? [`For library_propose:\n${SORTING_RULES}`] : []), ...untrusted(text), ...cursorLine(cursor)],
  };
}
