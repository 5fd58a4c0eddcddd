export interface Credentials {
  url: string;
  token: string;
}

interface Client {
  label: string;
  where: string;
  text: (credentials: Credentials) => string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);
const overHttp = ({ url, token }: Credentials): object => ({ url, headers: { Authorization: `Bearer ${token}` } });

/** What to paste into each MCP client. */
export const CLIENTS: [Client, ...Client[]] = [
  {
    label: 'Claude Code',
    where: 'Run this in a terminal:',
    text: ({ url, token }) =>
      `claude mcp add --transport http pillion ${url} --header "Authorization: Bearer ${token}"`,
  },
  {
    label: 'Claude Desktop',
    where: 'Add this to claude_desktop_config.json. It needs the pillion command on your PATH.',
    text: ({ url, token }) =>
      json({
        mcpServers: { pillion: { command: 'pillion', args: ['mcp'], env: { PILLION_URL: url, PILLION_TOKEN: token } } },
      }),
  },
  {
    label: 'Cursor',
    where: 'Add this to ~/.cursor/mcp.json:',
    text: (credentials) => json({ mcpServers: { pillion: overHttp(credentials) } }),
  },
  {
    label: 'VS Code',
    where: 'Run “MCP: Open User Configuration” and add this:',
    text: (credentials) => json({ servers: { pillion: { type: 'http', ...overHttp(credentials) } } }),
  },
  {
    label: 'Codex',
    where: 'Add this to ~/.codex/config.toml:',
    text: ({ url, token }) =>
      `[mcp_servers.pillion]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer ${token}" }`,
  },
  {
    label: 'Other',
    where: 'Choose Streamable HTTP, with this address and header:',
    text: ({ url, token }) => `${url}\nAuthorization: Bearer ${token}`,
  },
];
