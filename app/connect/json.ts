import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { SERVER_NAME } from '../../shared/console/connect.ts';
import type { Format } from './format.ts';

/** JSON as editors allow it, with comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, first.offset).split('\n').length} is not JSON (${fault.toLowerCase()})`);
  },

  edit(text, { section, entry, stale, eol }) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol };
    // A new key goes first: after the last one it would come between that and its comment.
    const options = { formattingOptions, getInsertionIndex: () => 0 };
    const wasEmpty = parse(text) === undefined;
    let edited = wasEmpty ? `${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}` : text;
    for (const key of new Set([...Object.keys(entry).toReversed(), ...stale])) {
      edited = applyEdits(edited, modify(edited, [section, SERVER_NAME, key], entry[key], options));
    }
    return edited;
  },
};
