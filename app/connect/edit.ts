import { isDeepStrictEqual } from 'node:util';
import { CLIENTS, SERVER_NAME, type Access, type ClientId } from '../../shared/console/connect.ts';
import { isTable, type Table } from './format.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';

const FORMATS = { json, toml };
const BOM = '\uFEFF';

/** These say how to reach a server. An entry's other keys, such as a list of allowed tools, are the person's. */
const HTTP_KEYS = ['url', 'headers', 'headersHelper', 'http_headers', 'env_http_headers', 'bearer_token_env_var'];
const STDIO_KEYS = ['command', 'args', 'cwd', 'env', 'envFile', 'env_vars'];
const CONNECTION_KEYS = new Set(['type', ...HTTP_KEYS, ...STDIO_KEYS]);

function tableOf(value: unknown, name: string): Table {
  if (value === undefined) return {};
  if (isTable(value)) return value;
  throw new Error(`${name} does not hold named settings`);
}

/** A client's configuration with our entry in it. Throws, with the cause, unless all else is sure to be unchanged. */
export function withEntry(original: string, client: ClientId, access: Access): { text: string; replaces: boolean } {
  const { format: syntax, section } = CLIENTS[client];
  const format = FORMATS[syntax];
  const bom = original.startsWith(BOM) ? BOM : '';
  const text = original.slice(bom.length);

  const settings = tableOf(format.parse(text), 'it');
  const servers = tableOf(settings[section], `its "${section}"`);
  const earlier = Object.entries(tableOf(servers[SERVER_NAME], `its "${SERVER_NAME}" server`));
  const entry = CLIENTS[client].entry(access);
  const stale = earlier.map(([key]) => key).filter((key) => CONNECTION_KEYS.has(key));
  const kept = Object.fromEntries(earlier.filter(([key]) => !stale.includes(key)));
  const wanted = { ...settings, [section]: { ...servers, [SERVER_NAME]: { ...kept, ...entry } } };

  try {
    const edited = format.edit(text, { section, entry, stale, eol: text.includes('\r\n') ? '\r\n' : '\n' });
    // Cloned, because the parsers give their objects other prototypes.
    const isRight = isDeepStrictEqual(structuredClone(format.parse(edited)), structuredClone(wanted));
    if (isRight) return { text: bom + edited, replaces: earlier.length > 0 };
  } catch {
    // The same cause as a wrong result.
  }
  throw new Error(`its "${section}" is written twice or as an inline table, which cannot be edited safely`);
}
