import { Failure, hasCode } from '../failure.ts';
import { connect, offersAbp } from './connect.ts';
import { ask, type AppHost } from './host.ts';
import { APP_LIMITS } from './limits.ts';
import type { AppTool } from './replies.ts';
import type { AppReport } from './report.ts';

const NO_APP = new Failure(
  'no_app',
  'This page offers no ABP or WebMCP tools. Use browser_snapshot and act on the page itself.',
);

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function headline(tool: AppTool, maxDescription: number = APP_LIMITS.description): string {
  const marks = [
    !tool.available && 'unavailable',
    tool.experimental && 'experimental',
    tool.deprecated && 'deprecated',
  ];
  const marked = marks.some(Boolean) ? ` (${marks.filter(Boolean).join(', ')})` : '';
  const description = oneLine(tool.description);
  const shown =
    description.length > maxDescription ? `${description.slice(0, maxDescription).toWellFormed()}…` : description;
  return `${tool.name}${marked}${shown && `: ${shown}`}`;
}

function describe(tool: AppTool, withOutput: boolean): string {
  const details = { note: tool.remarks, input: tool.inputSchema, output: withOutput ? tool.outputSchema : undefined };
  const lines = Object.entries(details).flatMap(([label, text]) => (text ? [`  ${label}: ${oneLine(text)}`] : []));
  return [headline(tool), ...lines].join('\n');
}

/** A list that is too long keeps every name, and gives up its schemas and the ends of its descriptions. */
function toolsText(tools: AppTool[], inDetail: boolean): { text: string; abridged: boolean } {
  const text = tools.map((tool) => describe(tool, inDetail)).join('\n');
  if (inDetail || text.length <= APP_LIMITS.listCharacters) return { text, abridged: false };
  const share = Math.floor(APP_LIMITS.listCharacters / tools.length);
  return {
    text: tools.map((tool) => headline(tool, Math.max(0, share - tool.name.length))).join('\n'),
    abridged: true,
  };
}

/** Discovers, connects and lists. A broken ABP app does not hide the same page's WebMCP tools. */
export async function listTools(host: AppHost, name: string | undefined): Promise<AppReport> {
  const presence = await ask(host, 'discover', null);
  const notes: string[] = [];
  let abpFailure: Failure | undefined;
  if (presence.session !== 'open') host.setConnected(false);
  try {
    if (presence.session !== 'open' && offersAbp(host, presence)) notes.push(...(await connect(host, presence)));
  } catch (error) {
    if (!hasCode(error, 'bad_manifest', 'app_not_ready', 'initialize_failed')) throw error;
    abpFailure = error as Failure;
  }
  const { app, tools, leftOut, notifications } = await ask(host, 'list', { name });
  if (!app && tools.length === 0) throw abpFailure ?? NO_APP;
  const { text, abridged } = toolsText(tools, name !== undefined);
  const protocols = [...new Set([...(app ? ['ABP'] : []), ...tools.map(({ protocol }) => protocol)])];
  if (name === undefined)
    notes.unshift(`${tools.length} ${tools.length === 1 ? 'tool' : 'tools'} (${protocols.join(', ')}).`);
  if (abpFailure) notes.push(`Only WebMCP is listed. ${abpFailure.code}: ${abpFailure.message}`);
  if (abridged) notes.push("Schemas are left out for length. Pass name to see one tool's.");
  if (leftOut > 0)
    notes.push(
      `${leftOut} more are left out: their names are unusable, or they pass the limit of ${APP_LIMITS.tools}.`,
    );
  const about = {
    name: app?.name ?? presence.title,
    version: app?.version ?? '',
    protocols,
    tools: tools.map((tool) => tool.name),
  };
  if (name !== undefined) return { text, notes, notifications };
  return { text: app ? `${oneLine(`${app.name} ${app.version}`)}\n${text}` : text, notes, notifications, app: about };
}
