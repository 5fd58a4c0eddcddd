import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { PageText } from '../../../shared/commands/results.ts';
import { redactUrl } from '../../../shared/privacy/urls.ts';
import { onHalt } from '../halt.ts';
import type { Job } from '../job.ts';
import { LINE_CHARACTERS, pageOfLines } from './log-pages.ts';
import { tapRequests, type RequestEnd, type RequestStart } from './requests.ts';

const MAX_REQUESTS = 500;
const RECORDING_MS = 10 * 60_000;

interface Recording {
  requests: Map<string, RequestStart & { end?: RequestEnd; site: string }>;
  stop(): void;
  timer?: ReturnType<typeof setTimeout>;
}

const recordings = new Map<number, Recording>();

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

chrome.tabs.onRemoved.addListener(stopRecording);
onHalt(() => {
  for (const tabId of recordings.keys()) stopRecording(tabId);
});
