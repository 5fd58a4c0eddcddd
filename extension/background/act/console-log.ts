import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { PageText } from '../../../shared/commands/results.ts';
import { redactText } from '../../../shared/privacy/text.ts';
import { onDebuggerEvent, refuseIfDialogOpen, withDebugger, type Send } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { pageOf } from '../pages/frames.ts';
import { LINE_CHARACTERS, pageOfLines } from './log-pages.ts';
import { callAct } from './scripts.ts';

const PREVIEWED_OBJECTS = 200;
const LEVELS = ['error', 'warning', 'info', 'debug'];
const LEVEL_OF_TYPE: Record<string, string> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
  debug: 'debug',
  verbose: 'debug',
};

interface RemoteValue {
  type: string;
  objectId?: string;
  value?: unknown;
  description?: string;
  preview?: { properties: { name: string; value?: string }[] };
}

interface ConsoleEvent {
  context?: { id: number; origin: string };
  executionContextId?: number;
  type?: string;
  args?: RemoteValue[];
  exceptionDetails?: { text: string; exception?: RemoteValue; executionContextId?: number };
  entry?: { level: string; text: string; url?: string };
}

/** A replayed message names its objects without showing them. */
async function addPreview(send: Send, object: RemoteValue): Promise<void> {
  const params = {
    objectId: object.objectId,
    functionDeclaration: 'function () { return this; }',
    generatePreview: true,
  };
  const answer = await send<{ result: RemoteValue }>('Runtime.callFunctionOn', params).catch(() => undefined);
  object.preview = answer?.result.preview;
}

function textOf({ type, value, description, preview }: RemoteValue): string {
  if (typeof value === 'string') return value;
  if (!preview || description?.includes('\n')) return description ?? JSON.stringify(value) ?? type;
  return `{${preview.properties.map((property) => `${property.name}: ${property.value}`).join(', ')}}`;
}

/** The browser keeps each page's messages and replays them to a debugger, so no page pays for a recorder of ours. */
export async function consoleMessages(
  { level = 'info', cursor }: InputOf<'browser_console_messages'>,
  job: Job,
): Promise<PageText> {
  await refuseIfDialogOpen(job.tab.id);
  const events: ConsoleEvent[] = [];
  const stopHearing = onDebuggerEvent(job.tab.id, (method, params) => {
    if (/^(Runtime|Log)\./.test(method)) events.push(params as ConsoleEvent);
  });
  await withDebugger(job, async (send) => {
    await Promise.all([send('Runtime.enable'), send('Log.enable')]);
    const objects = events
      .flatMap(({ args = [] }) => args.filter(({ objectId }) => objectId))
      .slice(-PREVIEWED_OBJECTS);
    await Promise.all(objects.map((object) => addPreview(send, object)));
    await Promise.all([send('Runtime.disable'), send('Log.disable')]);
  }).finally(stopHearing);
  const top = await pageOf(job);
  const open = new Set(events.flatMap(({ context }) => (context && job.allows(context.origin) ? [context.id] : [])));
  const lines = events.flatMap(({ type = '', args, executionContextId, exceptionDetails: thrown, entry }) => {
    const isOpen = entry
      ? job.allows(entry.url || top.url)
      : open.has(executionContextId ?? thrown?.executionContextId ?? -1);
    const severity = thrown ? 'error' : (LEVEL_OF_TYPE[entry?.level ?? type] ?? 'info');
    if (!isOpen || LEVELS.indexOf(severity) > LEVELS.indexOf(level)) return [];
    const parts = args?.map(textOf) ?? [
      thrown?.text,
      thrown?.exception && textOf(thrown.exception),
      entry?.text,
      entry?.url,
    ];
    const text = parts.filter(Boolean).join(' ');
    const namesClosedSite = text.match(/https?:\/\/[^\s'")]+/g)?.some((url) => !job.allows(url));
    return namesClosedSite ? [] : [`${severity}: ${redactText(text).replaceAll(/\s+/g, ' ')}`];
  });
  const masked = await callAct(job, top, 'maskSecrets', { lines });
  const shortened = masked.map((line) => line.slice(0, LINE_CHARACTERS));
  return pageOfLines(job, shortened, cursor, lines.length > 0 ? [] : ['The console is empty.']);
}
