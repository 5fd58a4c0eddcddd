import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { PageText } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { redactText } from '../../../shared/privacy/text.ts';
import { redactUrl } from '../../../shared/privacy/urls.ts';
import { onDebuggerEvent, refuseIfDialogOpen, withDebugger } from '../debugger/session.ts';
import { onHalt } from '../halt.ts';
import type { Job } from '../job.ts';
import { pageOf } from '../pages/frames.ts';
import { tapRequests, type RequestEnd, type RequestStart } from './requests.ts';
import { callAct } from './scripts.ts';

const MAX_REQUESTS = 500;
const RECORDING_MS = 10 * 60_000;
const PAGE_CHARACTERS = 10_000;
const LINE_CHARACTERS = 500;
const LEVELS = ['error', 'warning', 'info', 'debug'];
const LEVEL_OF_TYPE: Record<string, string> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
  debug: 'debug',
  verbose: 'debug',
};

interface Recording {
  requests: Map<string, RequestStart & { end?: RequestEnd; site: string }>;
  stop(): void;
  timer?: ReturnType<typeof setTimeout>;
}

interface RemoteValue {
  type: string;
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

const recordings = new Map<number, Recording>();

function pageOfLines(job: Job, lines: string[], cursor: string | undefined, notes: string[]): PageText {
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0)
    throw new Failure('invalid_cursor', 'That is no cursor of this log. Leave it out.');
  let end = start;
  for (let size = 0; end < lines.length && size < PAGE_CHARACTERS; end += 1) size += lines[end]?.length ?? 0;
  const { url = '', title = '' } = job.tab;
  return {
    url,
    title,
    text: lines.slice(start, end).join('\n'),
    cursor: end < lines.length ? String(end) : undefined,
    notes,
  };
}

function stopRecording(tabId: number): void {
  const recording = recordings.get(tabId);
  recording?.stop();
  clearTimeout(recording?.timer);
  recordings.delete(tabId);
}

function record(tabId: number): Recording {
  const requests: Recording['requests'] = new Map();
  const start = (request: RequestStart): void => {
    const { requestId, url, method, type, frameId, timeStamp, initiator = url } = request;
    requests.set(requestId, { requestId, url: url.slice(0, 4000), method, type, frameId, timeStamp, site: initiator });
    if (requests.size > MAX_REQUESTS) requests.delete(requests.keys().next().value ?? '');
  };
  const end = ({ requestId, timeStamp, statusCode, error }: RequestEnd): void => {
    const request = requests.get(requestId);
    if (request) request.end = { requestId, timeStamp, statusCode, error };
  };
  return { requests, stop: tapRequests(tabId, start, end) };
}

export async function networkRequests(
  { filter = '', cursor }: InputOf<'browser_network_requests'>,
  job: Job,
): Promise<PageText> {
  const { id } = job.tab;
  const isNew = !recordings.has(id);
  const recording = recordings.get(id) ?? record(id);
  recordings.set(id, recording);
  clearTimeout(recording.timer);
  recording.timer = setTimeout(() => stopRecording(id), RECORDING_MS);
  const lines = [...recording.requests.values()]
    // What a closed site asks of an open one would give it away too.
    .filter(({ url, site }) => job.allows(url) && (!/^https?:/.test(site) || job.allows(site)))
    .map(({ method, url, type, timeStamp, end }) => {
      const outcome = end ? `${end.error ?? end.statusCode} ${Math.round(end.timeStamp - timeStamp)} ms` : 'pending';
      return `${method} ${redactUrl(url).slice(0, LINE_CHARACTERS)} ${type} ${outcome}`;
    })
    // The filter sees only what is shown, so it cannot spell out a token.
    .filter((line) => line.toLowerCase().includes(filter.toLowerCase()));
  const note = isNew ? 'Recording has started. Act or reload, then ask again.' : 'No requests match.';
  return pageOfLines(job, lines, cursor, lines.length > 0 ? [] : [note]);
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

chrome.tabs.onRemoved.addListener(stopRecording);
onHalt(() => {
  for (const tabId of recordings.keys()) stopRecording(tabId);
});
