import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseJson } from 'jsonc-parser';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPillion, type Pillion } from '../../app/start.ts';
import { agentOver, connectAgent } from '../harness/agent.ts';
import { pillion } from '../harness/cli.ts';
import { ROOT, scratchFolder, scratchUser, until } from '../harness/util.ts';

const user = scratchFolder('user');
const home = join(user, '.pillion');
let hub: Pillion;
let verdict = true;
const asked: string[] = [];

beforeAll(async () => {
  hub = await startPillion({ home, port: 0, packageRoot: ROOT, attendant: 'console' });
  hub.onChange(() => {
    const [card] = hub.hub.approvals.list();
    if (!card) return;
    asked.push(card.action);
    void hub.call('approval_decide', { id: card.id, approve: verdict });
  });
});
afterAll(async () => {
  await hub.close();
  fs.rmSync(user, { recursive: true });
});

const connect = (...args: string[]) => pillion(home, ['connect', ...args], scratchUser(user));
const agentNames = async () => (await hub.call('agents_list', {})).map(({ name }) => name);
const read = (path: string) => fs.readFileSync(path, 'utf8');

function folderWith(name: string, text: string) {
  const folder = fs.mkdtempSync(join(user, 'files-'));
  fs.writeFileSync(join(folder, name), text);
  return { folder, file: join(folder, name) };
}

/** Connects as a client that had read this entry would, and returns the agent that the hub saw. */
async function agentBehind(entry: any) {
  const token = (entry.headers ?? entry.http_headers)?.Authorization.replace('Bearer ', '');
  const agent = await (entry.command
    ? agentOver(new StdioClientTransport({ ...entry, env: { ...entry.env, PATH: '' } }))
    : connectAgent({ url: entry.url, token }));
  await agent.ok('browser_devices').finally(() => agent.close());
  return until('the audit row', async () => (await hub.call('audit_query', {})).find((row) => row.kind !== 'settings'));
}

test.each([
  ['claude-code', 'Claude Code', '.claude.json', 'mcpServers'],
  ['Claude Desktop', 'Claude Desktop', 'config/Claude/claude_desktop_config.json', 'mcpServers'],
  ['cursor', 'Cursor', '.cursor/mcp.json', 'mcpServers'],
  ['vs-code', 'VS Code', 'config/Code/User/mcp.json', 'servers'],
  ['codex', 'Codex', '.codex/config.toml', 'mcp_servers'],
])('%s gets a working entry and an agent of its own', async (typed, name, path, section) => {
  const file = join(user, path);
  const { code, stdout } = await connect(typed, '--yes');
  expect(code).toBe(0);
  expect(stdout).not.toContain('pln_');
  expect(asked.at(-1)).toContain(file);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  const settings: any = path.endsWith('.toml') ? parseToml(read(file)) : JSON.parse(read(file));
  expect(await agentBehind(settings[section].pillion)).toMatchObject({ agent: name });
});

test('a linked file keeps its link and text, is closed to others, and a second run replaces only the token', async () => {
  const before = '\uFEFF{\r\n  // mine\r\n  "mcpServers": {\r\n    "git": { "command": "g" }\r\n  }\r\n}\r\n';
  const { folder, file } = folderWith('dotfile.json', before);
  fs.chmodSync(file, 0o660);
  const link = join(user, 'link.json');
  fs.symlinkSync(file, link);
  const run = async () =>
    JSON.parse((await connect('cursor', '--file', link, '--name', 'Work', '-y', '--json')).stdout);
  const entry = () => parseJson(read(link).slice(1)).mcpServers.pillion;

  const { backup } = await run();
  expect(read(backup)).toBe(before);
  expect(fs.readlinkSync(link)).toBe(file);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(fs.readdirSync(folder)).toEqual(['dotfile.json']);
  expect(read(file).replace(/ {4}"pillion".*?\r\n {4}},\r\n/s, '')).toBe(before);

  const first = entry();
  const { id, scope } = (await hub.call('agents_list', {})).at(-1)!;
  await hub.call('agent_set_scope', { id, scope: { ...scope, readOnly: true } });
  await run();
  await expect(agentBehind(first)).rejects.toThrow('bad_token');
  expect(await agentBehind(entry())).toMatchObject({ agent: 'Work' });
  expect((await hub.call('agents_list', {})).at(-1)).toMatchObject({ id, scope: { readOnly: true } });
});

test.each([
  ['a file that does not parse', '{\n"key": "secret" oops', ['-y'], true, /left alone: line 2 is not JSON.*--paste/],
  ['no --yes', '{}', [], true, /^not_confirmed/],
  ['a denial', '{}', ['-y'], false, /denied/],
])('%s changes nothing', async (_, before, flags, approves, message) => {
  verdict = approves;
  onTestFinished(() => void (verdict = true));
  const { folder, file } = folderWith('mcp.json', before);
  const { code, stderr } = await connect('cursor', '--file', file, '--name', 'Stray', ...flags);
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('secret');
  expect(read(file)).toBe(before);
  expect(fs.readdirSync(folder)).toEqual(['mcp.json']);
  expect(await agentNames()).not.toContain('Stray');
});

test('a file that cannot be written leaves no agent behind', async () => {
  // The name fits, but that of its backup is too long for the file system.
  const { folder, file } = folderWith(`${'n'.repeat(245)}.json`, '{}');
  const { stderr } = await connect('cursor', '--file', file, '--name', 'Stray', '-y');
  expect(stderr).toMatch(/config_unusable.*left alone: ENAMETOOLONG/);
  expect(fs.readdirSync(folder)).toHaveLength(1);
  expect(await agentNames()).not.toContain('Stray');
});

test('any other name gets what to paste', async () => {
  const { paste } = JSON.parse((await connect('Amplifier', '--json')).stdout);
  expect(paste[0].text).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp\nAuthorization: Bearer pln_/);
  expect(await agentBehind(JSON.parse(paste[1].text).mcpServers.pillion)).toMatchObject({ agent: 'Amplifier' });
});
