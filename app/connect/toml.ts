import { parse, TomlError } from 'smol-toml';
import { SERVER_NAME, tomlLines } from '../../shared/console/connect.ts';
import { isTable, type Format, type Table } from './format.ts';

const read = (text: string): Table => parse(text, { integersAsBigInt: 'asNeeded' });

function isWhole(text: string): boolean {
  try {
    read(text);
    return true;
  } catch {
    return false;
  }
}

/** Headers, values and comments, each with its line ends. The parser knows where a value of many lines ends. */
function statementsOf(text: string): string[] {
  const statements: string[] = [];
  let open = '';
  for (const line of text.split(/(?<=\n)/)) {
    const mayEnd = open === '' || /['"]{3}|[\]}]/.test(line);
    open += line;
    if (!mayEnd || !isWhole(open)) continue;
    statements.push(open);
    open = '';
  }
  return statements;
}

function commentAfter(statement: string): string {
  const start = [...statement.matchAll(/#/g)].find(({ index }) => isWhole(statement.slice(0, index)));
  return start ? statement.slice(start.index) : '';
}

/** No library edits TOML in place, so this drops our old statements, adds the new ones, and copies all the rest. */
export const toml: Format = {
  parse(text) {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const fault = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
      throw new Error(`line ${error.line} is not TOML (${fault})`, { cause: error });
    }
  },

  edit(text, { section, entry, stale, eol }) {
    const lines = tomlLines(entry).join(eol) + eol;
    const ended = /[^\n]$/.test(text) ? text + eol : text;
    let header = '';
    let hasTable = false;
    const kept = statementsOf(ended).map((statement) => {
      const isHeader = statement.trimStart().startsWith('[');
      if (isHeader) header = statement;
      const ours = (read(isHeader ? header : header + statement)[section] as Table | undefined)?.[SERVER_NAME];
      if (!isTable(ours) || !statement.trim()) return statement;
      if (stale.some((key) => key in ours)) return commentAfter(statement);
      if (!isHeader || Object.keys(ours).length > 0) return statement;
      hasTable = true;
      return statement + lines;
    });
    const added = hasTable ? '' : `${ended.trim() ? eol : ''}[${section}.${SERVER_NAME}]${eol}${lines}`;
    return kept.join('') + added;
  },
};
