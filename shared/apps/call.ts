import { Failure } from '../failure.ts';
import { connect, offersAbp } from './connect.ts';
import { filesIn } from './file-inputs.ts';
import { CANCELLED, follow } from './follow.ts';
import { gateOf, onlyReads } from './gate.ts';
import { ask, type AppHost } from './host.ts';
import { APP_LIMITS, APP_TIMES } from './limits.ts';
import { appFailure, DISCONNECTED, failureOf } from './problems.ts';
import type { AppError, AppTool, Step } from './replies.ts';
import type { AppReport } from './report.ts';
import { collect } from './results.ts';
import type { InputFile } from './runtime.ts';

const RETRY_AFTER_MS = 1000;
/** After these nobody knows whether the tool acted. */
const OUTCOME_UNKNOWN = /^(?:TIMEOUT|DISCONNECTED|TRANSPORT_ERROR)$/;

interface Call {
  name: string;
  input?: unknown;
  /** In seconds. */
  timeout?: number;
}

/** Finds the tool as it is now, connecting first where that has not happened yet. */
async function prepare(host: AppHost, name: string, input: unknown): Promise<{ tool: AppTool; notes: string[] }> {
  const request = { name, input: filesIn(input).length > 0 ? undefined : input };
  const notes: string[] = [];
  let found = await ask(host, 'prepare', request);
  if (!found.tool && found.session === 'none' && (await host.wasConnected())) throw DISCONNECTED;
  if (!found.tool && found.session !== 'open' && offersAbp(host, found)) {
    notes.push(...(await connect(host, found)));
    found = await ask(host, 'prepare', request);
  }
  const { tool, unchecked } = found;
  if (!tool) throw failureOf({ code: 'unknown_tool', detail: '' });
  if (tool.experimental) notes.push('This tool is experimental.');
  if (tool.deprecated) notes.push('This tool is deprecated. app_tools may name another.');
  if (unchecked) notes.push("The tool's schema is broken, so the input was not checked.");
  return { tool, notes };
}

async function putFiles(host: AppHost, call: string, files: File[]): Promise<InputFile[]> {
  for (const [index, file] of files.entries()) {
    for (let offset = 0; offset < file.size; offset += APP_LIMITS.chunkBytes) {
      const bytes = await file.slice(offset, offset + APP_LIMITS.chunkBytes).arrayBuffer();
      await ask(host, 'put', { call, index, data: host.base64.encode(new Uint8Array(bytes)) });
    }
  }
  return files.map(({ name, type }) => ({ name, mimeType: type }));
}

async function reportOf(host: AppHost, call: string, name: string, step: Step, attempts: number): Promise<AppReport> {
  const { end, question, notifications, intercepted = [] } = step;
  if (!end) return { text: question?.text ?? '', notes: [], question: call, notifications };
  if (end.kind === 'cancelled') throw CANCELLED;
  if (end.kind === 'problem') throw failureOf(end.problem);
  if (end.kind === 'error') throw appFailure(end.error, attempts, intercepted);
  return { ...(await collect(host, call, name, end)), notifications, intercepted };
}

/** How long to wait before another attempt, if there is to be one. */
function retryDelay(error: AppError, attempt: number, isHarmless: boolean): number | undefined {
  if (!error.retryable || attempt >= APP_LIMITS.attempts) return undefined;
  if (OUTCOME_UNKNOWN.test(error.code) && !isHarmless) return undefined;
  return (error.retryAfter ?? RETRY_AFTER_MS) * 2 ** (attempt - 1);
}

export async function callTool(host: AppHost, { name, input = {}, timeout: seconds }: Call): Promise<AppReport> {
  const call = host.ticket;
  const timeout = seconds === undefined ? APP_TIMES.call : seconds * 1000;
  const { tool, notes } = await prepare(host, name, input);
  const gate = gateOf(tool);
  if (gate) await host.clear(gate, tool);
  const given = await host.readFiles();
  const until = Date.now() + timeout;
  for (let attempt = 1, delay = 0; ; attempt++) {
    const files = await putFiles(host, call, given);
    host.landed();
    const startBy = Date.now() + Math.min(timeout, APP_TIMES.step);
    const step = await follow(host, call, timeout + delay, { call, name, input, files, timeout, startBy, delay });
    const wait = step.end?.kind === 'error' ? retryDelay(step.end.error, attempt, onlyReads(tool)) : undefined;
    if (wait === undefined || Date.now() + wait > until) {
      const report = await reportOf(host, call, name, step, attempt);
      return {
        ...report,
        notes: [...notes, ...(attempt > 1 ? [`It worked at attempt ${attempt}.`] : []), ...report.notes],
      };
    }
    delay = wait;
    // The error may have ended the session, and the next one may describe the tool differently.
    if (gateOf((await prepare(host, name, input)).tool)?.category !== gate?.category) {
      throw new Failure('page_changed', 'The tool changed before it could be tried again. List it with app_tools.');
    }
  }
}

/** With no `value`, the question is declined. */
export async function answerQuestion(
  host: AppHost,
  { ticket: call, value }: { ticket: string; value?: unknown },
): Promise<AppReport> {
  const files = await putFiles(host, call, await host.readFiles());
  host.landed();
  const { name, timeout, tooLate } = await ask(host, 'answer', { call, value, files });
  const report = await reportOf(
    host,
    call,
    name,
    await follow(host, call, Math.min(timeout, APP_TIMES.longestCall)),
    1,
  );
  if (tooLate) report.notes.unshift('The app had stopped waiting, and went on without this answer.');
  return report;
}

export async function cancelCalls(host: AppHost, call: string | undefined): Promise<string> {
  const { asked, confirmed } = await ask(host, 'cancel', {
    call,
    reason: 'The agent cancelled the call',
    abandon: false,
  });
  if (asked === 0)
    return 'No such call is running, so any result stands. For one that has not started, use browser_poll with cancel.';
  if (confirmed >= asked) return asked === 1 ? 'Cancelled.' : `Cancelled ${asked} calls.`;
  return `The app was told to stop, but has confirmed that for ${confirmed} of ${asked}. A call may still finish.`;
}
