import { z } from 'zod';
import { operation } from '../operation.ts';

/** The name of our entry among a client's MCP servers. */
export const SERVER_NAME = 'pillion';

/** How a client starts the stdio bridge. Desktop apps have no shell's PATH, so every path is absolute. */
export interface Bridge {
  command: string;
  args: string[];
  home: string;
}

export interface Access {
  url: string;
  token: string;
  bridge: Bridge;
}

export type ServerEntry = Record<string, string | string[] | Record<string, string>>;

interface Client {
  label: string;
  format: 'json' | 'toml';
  /** The top-level key that holds the servers. */
  section: string;
  entry: (access: Access) => ServerEntry;
  whereToPaste: string;
  nextStep: string;
}

const bearer = ({ token }: Access): Record<string, string> => ({ Authorization: `Bearer ${token}` });
const overHttp = (access: Access): ServerEntry => ({ type: 'http', url: access.url, headers: bearer(access) });

function overStdio({ token, bridge: { command, args, home } }: Access): ServerEntry {
  return { command, args, env: { PILLION_HOME: home, PILLION_TOKEN: token } };
}

export const CLIENT_IDS = ['claude-code', 'claude-desktop', 'cursor', 'vscode', 'codex'] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export const CLIENTS: Record<ClientId, Client> = {
  'claude-code': {
    label: 'Claude Code',
    format: 'json',
    section: 'mcpServers',
    entry: overHttp,
    whereToPaste: 'Run this in a terminal:',
    nextStep: 'Start Claude Code again; /mcp then lists pillion.',
  },
  'claude-desktop': {
    label: 'Claude Desktop',
    format: 'json',
    section: 'mcpServers',
    entry: overStdio,
    whereToPaste: 'Add this to claude_desktop_config.json:',
    nextStep: 'Quit Claude Desktop and open it again.',
  },
  cursor: {
    label: 'Cursor',
    format: 'json',
    section: 'mcpServers',
    entry: (access) => ({ url: access.url, headers: bearer(access) }),
    whereToPaste: 'Add this to ~/.cursor/mcp.json:',
    nextStep: 'Restart Cursor; its MCP settings then list pillion.',
  },
  vscode: {
    label: 'VS Code',
    format: 'json',
    section: 'servers',
    entry: overHttp,
    whereToPaste: 'Run “MCP: Open User Configuration” and add this:',
    nextStep: 'In VS Code, run “MCP: List Servers” and start pillion.',
  },
  codex: {
    label: 'Codex',
    format: 'toml',
    section: 'mcp_servers',
    entry: (access) => ({ url: access.url, http_headers: bearer(access) }),
    whereToPaste: 'Add this to ~/.codex/config.toml:',
    nextStep: 'Start Codex again; /mcp then lists pillion.',
  },
};

/** One `key = value` line for each key. JSON's strings and lists are TOML's too. */
export function tomlLines(entry: ServerEntry): string[] {
  return Object.entries(entry).map(([key, value]) => {
    const isTable = typeof value === 'object' && !Array.isArray(value);
    return `${key} = ${isTable ? `{ ${tomlLines(value).join(', ')} }` : JSON.stringify(value)}`;
  });
}

/** Our entry as it stands in the client's file. */
export function entryText(id: ClientId, access: Access): string {
  const { format, section, entry } = CLIENTS[id];
  return format === 'toml'
    ? [`[${section}.${SERVER_NAME}]`, ...tomlLines(entry(access))].join('\n')
    : JSON.stringify({ [section]: { [SERVER_NAME]: entry(access) } }, null, 2);
}

/** What a person pastes to set a client up by hand. */
export function pasteFor(id: ClientId | 'other', access: Access): { where: string; text: string }[] {
  const header = `Authorization: Bearer ${access.token}`;
  if (id === 'other') {
    return [
      { where: 'Choose Streamable HTTP, with this address and header:', text: `${access.url}\n${header}` },
      { where: 'Or, where the client only starts programs (stdio):', text: entryText('claude-desktop', access) },
    ];
  }
  const text =
    id === 'claude-code'
      ? `claude mcp add --scope user --transport http ${SERVER_NAME} ${access.url} --header "${header}"`
      : entryText(id, access);
  return [{ where: CLIENTS[id].whereToPaste, text }];
}

export interface ConnectPlan {
  agent: string;
  file: string;
  /** Our entry, with a stand-in for the token. */
  entry: string;
  /** What will happen, in whole sentences. */
  effects: string[];
}

export interface Connected {
  agent: string;
  file: string;
  /** None for a new file. */
  backup?: string;
}

const target = z.strictObject({
  client: z.enum(CLIENT_IDS),
  /** These default to the client's own name and usual file. */
  name: z.string().max(100).optional(),
  file: z.string().min(1).max(4096).optional(),
});
export type ConnectTarget = z.infer<typeof target>;

export const connectOperations = {
  connect_bridge: operation<Bridge>()(z.strictObject({})),
  /** Changes nothing, and fails wherever `connect_apply` can be seen to fail. */
  connect_plan: operation<ConnectPlan>()(target),
  connect_apply: operation<Connected>()(target),
};
