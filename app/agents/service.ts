import { readFile } from 'node:fs/promises';
import { commandNamed } from '../../shared/commands/catalogue.ts';
import { Failure } from '../../shared/failure.ts';
import type { Agent } from '../hub/agents.ts';
import type { Services } from '../hub/services.ts';
import { FILE_URI } from './format/result.ts';
import { TOOL_NAMES, toolDefinition, type ToolDefinition } from './tools.ts';

/** MCP carries a resource as base64 in one message. */
const MAX_RESOURCE_BYTES = 32 * 1024 * 1024;

export type Resource = { contents: { uri: string; mimeType: string; blob: string }[] };

export function toolsOf({ policy }: Services, agent: Agent): ToolDefinition[] {
  return TOOL_NAMES.filter((name) => policy.offers(agent, commandNamed(name))).map(toolDefinition);
}

/** For agents on other machines, to which a path on the hub means nothing. */
export async function readResource({ files, policy }: Services, agent: Agent, uri: string): Promise<Resource> {
  policy.checkStop(agent);
  const file = uri.startsWith(FILE_URI) ? files.find(agent.id, uri.slice(FILE_URI.length)) : undefined;
  if (!file) throw new Failure('no_such_file', 'You have no such file. Files are kept for a week.');
  for (const source of files.sourcesOf(file)) policy.checkUrl(agent, source, 'read');
  if (file.size > MAX_RESOURCE_BYTES) {
    throw new Failure(
      'too_large',
      `Files over ${MAX_RESOURCE_BYTES / 1024 / 1024} MB can be read only by path: ${file.path}`,
    );
  }
  return { contents: [{ uri, mimeType: file.mimeType, blob: await readFile(file.path, 'base64') }] };
}
