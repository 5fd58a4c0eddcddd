import { globSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ClientId } from '../../shared/console/connect.ts';

/** Where desktop programs keep their settings. */
export function settingsFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** Installed as an MSIX package, Claude Desktop reads a private copy of the roaming folder. */
function claudeDesktopFolder(): string {
  const local = process.platform === 'win32' && process.env.LOCALAPPDATA;
  const [packaged] = local ? globSync('Packages/Claude_*/LocalCache/Roaming/Claude', { cwd: local }) : [];
  return local && packaged ? join(local, packaged) : join(settingsFolder(), 'Claude');
}

/** The file that gives each client a server in all of a person's projects. */
export const CONFIG_FILES: Record<ClientId, () => string> = {
  'claude-code': () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
  'claude-desktop': () => join(claudeDesktopFolder(), 'claude_desktop_config.json'),
  cursor: () => join(homedir(), '.cursor/mcp.json'),
  vscode: () => join(settingsFolder(), 'Code/User/mcp.json'),
  codex: () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'),
};
