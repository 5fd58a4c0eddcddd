// The runtime is our script in the page's own world. The page can replace it, so the client parses every reply.
import type { z } from 'zod';
import type { REPLIES } from './replies.ts';

/** The global that holds the runtime's one function. */
export const RUNTIME_GLOBAL = '__pillionApps';
export const RUNTIME_SCRIPT = 'apps.js';
export const ABP_VERSION = '0.1';

/** Takes a request and resolves to its reply, both as JSON. */
export type Runtime = (request: string) => Promise<string>;

export interface InputFile {
  name: string;
  mimeType: string;
}

interface OnCall {
  call: string;
}

export interface Requests {
  discover: null;
  /** `declared` are the manifest's capabilities. */
  connect: { declared: unknown[]; version: string };
  disconnect: { reason: string };
  list: { name?: string };
  /** Finds a tool, and checks the input unless that still lacks its files. */
  prepare: { name: string; input?: unknown };
  /** Adds base64 bytes to a file that a call is about to get. */
  put: OnCall & { index: number; data: string };
  /** A retry waits out its `delay` in the page, where it can be cancelled like any running call. */
  start: OnCall & { name: string; input: unknown; files: InputFile[]; timeout: number; startBy: number; delay: number };
  next: OnCall;
  /** The agent's answer, and the person's to the `message` that they were shown. */
  answer: OnCall & { value?: unknown; files: InputFile[] };
  confirm: OnCall & { message: string; confirmed: boolean };
  /** With no `call`, every call. `abandon` forgets it whatever the app says. */
  cancel: { call?: string; reason: string; abandon: boolean };
  /** Fetches a part that is a reference, with the page's own rights. */
  fetch: OnCall & { index: number };
  read: OnCall & { index: number; offset: number };
  /** Writes where each part went into the result. A result that is too long then becomes the last part. */
  render: OnCall & { placed: object[] };
  release: OnCall;
  /** What `pillion abp check` needs. It ends the session. */
  inspect: { version: string };
}

export type Op = keyof Requests;
export type Reply<Name extends Op> = z.output<(typeof REPLIES)[Name]>;

/** What the runtime can refuse. The client words each one: only `detail` is the page's. */
export type ProblemCode =
  | 'initialize_failed'
  | 'unknown_tool'
  | 'tool_unavailable'
  | 'invalid_input'
  | 'no_such_call'
  | 'no_question'
  | 'invalid_answer'
  | 'person_only'
  | 'expired'
  | 'busy'
  | 'outcome_unknown'
  | 'malformed_reply'
  | 'cyclic_result'
  | 'result_too_large'
  | 'bad_binary'
  | 'download_failed'
  | 'page_error';
