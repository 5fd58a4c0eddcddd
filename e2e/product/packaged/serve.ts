import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execFile } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { agentOver, handleIn, type Agent } from '../../harness/agent.ts';
import { startBrowser } from '../../harness/browser.ts';
import { startHubProcess } from '../../harness/cli.ts';
import { startSite } from '../../harness/site.ts';
import { scratchFolder, scratchUser } from '../../harness/util.ts';

export const exec = promisify(execFile);

/** A folder far from the checkout, so that nothing is found in its node_modules by luck. */
export function outsideFolder(): string {
  const folder = scratchFolder('é installed');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** Pairs a real browser, and has the agent click, and archive a page, which takes both workers. */
export async function expectRide(agent: Agent, { url, extensionDir }: { url: string; extensionDir: string }) {
  const site = await startSite();
  onTestFinished(() => site.close());
  const browser = await startBrowser({ extensionDirs: [extensionDir], url });
  onTestFinished(() => browser.close());
  await expect.poll(() => agent.ok('browser_devices')).toContain('live');

  const page = site.page(`<title>Tea</title><p>A dormouse</p><button onclick="document.title='Poured'">More</button>`);
  const tab = handleIn(await agent.ok('browser_tab_open', { url: page }));
  await agent.ok('browser_click', { tab, target: 'button' });
  expect(await browser.evaluate(page, 'document.title')).toBe('Poured');
  await agent.ok('archive_create', { tabs: [tab], depth: 1 });
  await expect.poll(() => agent.ok('archive_search', { query: 'dormouse' })).toContain('Poured');
  return tab;
}

/** Starts the stdio bridge from what `pillion connect` wrote for Claude Desktop, with no PATH and no display. */
export async function claudeDesktopOf(user: string): Promise<Agent> {
  const config = readFileSync(join(user, 'config/Claude/claude_desktop_config.json'), 'utf8');
  const entry = JSON.parse(config).mcpServers.pillion;
  const agent = await agentOver(new StdioClientTransport({ ...entry, env: { ...entry.env, PATH: '' } }));
  onTestFinished(() => agent.close());
  return agent;
}

/** `pillion hub` pairs a browser and serves an agent, with `cli` as the only way in. */
export async function expectHubToServe(cli: string, PATH: string) {
  const user = outsideFolder();
  const home = join(user, '.pillion');
  const settings = Object.entries({ ...scratchUser(user), PATH, PILLION_HOME: home });
  const words = ['-u', 'DISPLAY', ...settings.map(([name, value]) => `${name}=${value}`), cli];
  const run = async (...args: string[]) => JSON.parse((await exec('env', [...words, ...args, '--json'])).stdout);
  const hub = await startHubProcess(home, { command: ['env', ...words] });
  onTestFinished(() => hub.close());

  await run('connect', 'claude-desktop', '--yes');
  const tab = await expectRide(await claudeDesktopOf(user), await run('pair'));
  expect(JSON.stringify(await run('read', tab))).toContain('dormouse');
  return { run, tab };
}
