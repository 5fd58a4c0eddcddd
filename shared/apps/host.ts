import { z } from 'zod';
import type { FileRef } from '../commands/results.ts';
import type { Gate } from '../consent/categories.ts';
import { Failure } from '../failure.ts';
import type { Progress } from '../protocol/frames.ts';
import { APP_LIMITS, APP_TIMES } from './limits.ts';
import { failureOf } from './problems.ts';
import { problem, REPLIES, type AppTool } from './replies.ts';
import type { Op, Reply, Requests } from './runtime.ts';

/** What the client needs of the place where an app runs: a tab on a device, or a browser that the hub started. */
export interface AppHost {
  ticket: string;
  signal: AbortSignal;
  /** Hands a request to the page's runtime. It rejects with `app_disconnected` when the document goes. */
  send(request: string): Promise<unknown>;
  /** Set for a web page, which has a manifest and may not fetch from other origins itself. */
  web?: { url: string; fetch(url: string, headers: Record<string, string>, signal: AbortSignal): Promise<Response> };
  /** Whether the agent last heard that a session was open here. */
  wasConnected(): Promise<boolean>;
  setConnected(connected: boolean): void;
  /** Returns once the gate is passed, and throws otherwise. */
  clear(gate: Gate, tool: AppTool): void | Promise<void>;
  /** Call it just before the app is made to act. */
  landed(): void;
  /** Asks for this much more time than a command usually has. */
  extend(milliseconds: number): void;
  progress(progress: Progress): void;
  /** Puts the app's question to the person. */
  confirm(message: string, signal: AbortSignal): Promise<boolean>;
  readFiles(): Promise<File[]>;
  saveFile(name: string, mimeType: string, bytes: AsyncIterable<Uint8Array>): Promise<FileRef>;
  print(name: string): Promise<FileRef>;
  /** Node and the browser spell these differently. */
  base64: { encode(bytes: Uint8Array): string; decode(text: string): Uint8Array };
}

const envelope = z.object({ output: z.unknown().optional(), problem: problem.optional() });

const UNRESPONSIVE = new Failure(
  'app_unresponsive',
  'The app does not answer: it is stuck, or shows a dialog. Reload the tab, or use the page itself.',
);

function parseReply<Name extends Op>(op: Name, reply: unknown): z.infer<typeof envelope> {
  try {
    if (typeof reply !== 'string' || reply.length > APP_LIMITS.replyCharacters) throw new TypeError();
    const parsed = envelope.parse(JSON.parse(reply));
    return parsed.problem ? parsed : { output: REPLIES[op].parse(parsed.output) };
  } catch {
    throw new Failure(
      'malformed_reply',
      "The page interferes with Pillion's script in it. Use the page itself instead.",
    );
  }
}

interface Patience {
  ms?: number;
  /** What to throw after `ms`. */
  late?: Failure;
  /** In place of the host's, for tidying up after that has aborted. */
  signal?: AbortSignal;
}

/** Settles as `work` does, unless the signal aborts or the time passes first. */
export async function within<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
  ms: number,
  late: () => Result,
): Promise<Result> {
  const ended = Promise.withResolvers<void>();
  const end = (): void => ended.resolve();
  const timer = setTimeout(end, signal.aborted ? 0 : ms);
  signal.addEventListener('abort', end);
  try {
    const settled = await Promise.race([work.then((result) => ({ result })), ended.promise]);
    if (settled) return settled.result;
    signal.throwIfAborted();
    return late();
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
  }
}

/** One request to the runtime. It never hangs. */
export async function ask<Name extends Op>(
  host: AppHost,
  op: Name,
  input: Requests[Name],
  { ms = APP_TIMES.step, late = UNRESPONSIVE, signal = host.signal }: Patience = {},
): Promise<Reply<Name>> {
  signal.throwIfAborted();
  const reply = await within(host.send(JSON.stringify({ op, input })), signal, ms, () => {
    throw late;
  });
  const { output, problem: refusal } = parseReply(op, reply);
  if (refusal) throw failureOf(refusal);
  return output as Reply<Name>;
}

/** Short enough to fit the second that a cancelled command has to say how it ended. */
const TIDY_MS = 800;

/** A request that is still sent after a cancellation, and whose failure changes nothing. */
export function tidy<Name extends Op>(
  host: AppHost,
  op: Name,
  input: Requests[Name],
): Promise<Reply<Name> | undefined> {
  return ask(host, op, input, { ms: TIDY_MS, signal: new AbortController().signal }).catch(() => undefined);
}
