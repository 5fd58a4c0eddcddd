import type { Outcome } from '../../../shared/commands/outcome.ts';
import { formatOutcome } from './outcome.ts';
import { fileLine } from './parts.ts';

export type Content =
  | { type: 'text'; text: string }
  | { type: 'image'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string; mimeType: string; size: number };

/** No `structuredContent`: some clients drop the text when it is there. */
export type ToolResult = { content: Content[]; isError?: true };

export const FILE_URI = 'pillion://files/';

/** An error starts with its code, and any other result about a tab with its handle. */
export function toToolResult(outcome: Outcome): ToolResult {
  const { heading, lines, images = [], files = [], isError } = formatOutcome(outcome);
  const first = isError ? [heading, outcome.tab && `(${outcome.tab})`] : [outcome.tab, heading];
  const text = [first.filter(Boolean).join(' '), ...files.map(fileLine), ...lines].filter(Boolean).join('\n');
  const content: Content[] = [
    { type: 'text', text },
    ...images.map((image) => ({ type: 'image' as const, ...image })),
    ...files.map(({ id, name, mimeType, size }) => ({
      type: 'resource_link' as const,
      uri: FILE_URI + id,
      name,
      mimeType,
      size,
    })),
  ];
  return isError ? { content, isError } : { content };
}
