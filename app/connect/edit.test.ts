import * as fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { CLIENT_IDS, entryText } from '../../shared/console/connect.ts';
import { withEntry } from './edit.ts';

const bridge = { command: 'C:\\Program Files\\node.exe', args: ['a "b".js', 'mcp'], home: '/home/é' };
const access = { url: 'http://127.0.0.1:7455/mcp', token: 'pln_new', bridge };
const headers = { Authorization: 'Bearer pln_new' };
const CODEX_TABLE = `[mcp_servers.pillion]\nurl = "${access.url}"\nhttp_headers = { Authorization = "Bearer pln_new" }\n`;

test.each(CLIENT_IDS)('a new file for %s is what the preview shows, and a second edit changes nothing', (client) => {
  const { text, replaces } = withEntry('', client, access);
  expect(text).toBe(`${entryText(client, access)}\n`);
  expect(replaces).toBe(false);
  expect(withEntry(text, client, access)).toEqual({ text, replaces: true });
});

describe('JSON', () => {
  const sample = [
    '// mine',
    '{',
    '\t"servers": {',
    '\t\t/* keep */',
    '\t\t"git": { "command": "git-mcp" }, // the best',
    '\t},',
    '\t"big": 12345678901234567890',
    '}',
    '',
  ];

  test.each([
    ['LF', '', '\n'],
    ['a BOM and CRLF', '\uFEFF', '\r\n'],
  ])('with %s, lines are only added', (_, bom, eol) => {
    const { text } = withEntry(bom + sample.join(eol), 'vscode', access);
    const lines = text.slice(bom.length).split(eol);
    expect(text.startsWith(`${bom}// mine`)).toBe(true);
    expect(lines.filter((line) => sample.includes(line))).toEqual(sample);
    expect(lines.join('')).not.toMatch(/[\r\n]| {2}/);
    expect(parseJson(lines.join('\n')).servers.pillion).toEqual({ type: 'http', url: access.url, headers });
  });

  test("an earlier entry loses its way of connecting, and keeps the person's own keys", () => {
    const earlier = '{"mcpServers": {"pillion": {"command": "pillion", "args": ["mcp"], /* off */ "disabled": true}}}';
    const { text } = withEntry(earlier, 'cursor', access);
    expect(parseJson(text).mcpServers.pillion).toEqual({ url: access.url, headers, disabled: true });
    expect(text).toContain('/* off */');
  });

  test.each(['// nothing yet', '// nothing yet\n', ' \n'])('%j counts as empty', (before) => {
    const { text } = withEntry(before, 'cursor', access);
    expect(text.startsWith(before)).toBe(true);
    expect(parseJson(text).mcpServers.pillion.url).toBe(access.url);
  });

  test.each([
    ['{\n"key": "secret"\n"b": 2}', /^line 3 is not JSON \(comma expected\)$/],
    ['[]', /does not hold named settings/],
    ['null', /does not hold named settings/],
    ['{"mcpServers": []}', /"mcpServers" does not hold/],
    ['{"mcpServers": {}, "mcpServers": {"a": {}}}', /written twice/],
  ])('%j is refused', (before, cause) => {
    expect(() => withEntry(before, 'cursor', access)).toThrow(cause);
  });
});

describe('TOML', () => {
  test('what only looks like our table stays', () => {
    const before = `notes = """\n[mcp_servers.pillion]\nurl = "x"\n"""\ngrid = [\n  [1],\n]\nbig = 9223372036854775807\n# [mcp_servers.pillion]\n[mcp_servers.pillion2]\nurl = "y"`;
    expect(withEntry(before, 'codex', access).text).toBe(`${before}\n\n${CODEX_TABLE}`);
  });

  test("an earlier entry is changed where it stands, and keeps its comments and the person's limits", () => {
    const before = [
      '[ mcp_servers."pillion" ] # browser',
      'command = "a#b" # old way',
      'args = [',
      '  "mcp",',
      ']',
      'disabled_tools = ["browser_evaluate"]',
      '[mcp_servers.pillion.env]',
      'PILLION_TOKEN = "pln_old"',
      '# about git',
      '[mcp_servers.git]',
      'command = "git-mcp"',
      '',
    ];
    expect(withEntry(before.join('\r\n'), 'codex', access).text.split('\r\n')).toEqual([
      before[0],
      ...CODEX_TABLE.split('\n').slice(1, 3),
      '# old way',
      before[5],
      ...before.slice(8),
    ]);
  });

  test.each([
    ['a = "secret"\nb = \n', /^line 2 is not TOML \([^\n]*\)$/],
    ['mcp_servers = { git = { command = "x" } }', /inline table/],
  ])('%j is refused', (before, cause) => {
    expect(() => withEntry(before, 'codex', access)).toThrow(cause);
  });
});

test('any other servers come through unchanged', async () => {
  const name = fc.string({ minLength: 1 }).filter((key) => !['pillion', '__proto__', 'constructor'].includes(key));
  const servers = fc.dictionary(name, fc.record({ command: fc.string(), args: fc.array(fc.string()) }));
  const property = fc.property(servers, fc.constantFrom(0, 2, '\t'), (others, indent) => {
    const json = withEntry(JSON.stringify({ mcpServers: others }, null, indent), 'cursor', access).text;
    expect(JSON.parse(json).mcpServers).toEqual({ ...others, pillion: { url: access.url, headers } });
    const toml = withEntry(stringify({ mcp_servers: others }), 'codex', access).text;
    expect(parseToml(toml).mcp_servers).toEqual({ ...others, pillion: { url: access.url, http_headers: headers } });
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});
