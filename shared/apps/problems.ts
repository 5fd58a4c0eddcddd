import { Failure } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { APP_LIMITS } from './limits.ts';
import type { AppError } from './replies.ts';
import type { ProblemCode } from './runtime.ts';

const TELL_AUTHOR = 'The fault is in the app: use the page itself instead.';
const RAN = 'The tool ran, but';

const MESSAGES: Record<ProblemCode, string> = {
  initialize_failed: 'The app refused to start a session. Reload the tab and call app_tools, or use the page itself.',
  unknown_tool: 'The page offers no such tool now. List its tools with app_tools.',
  tool_unavailable: 'The app says that this tool is unavailable now. Meet its requirements, or use another.',
  invalid_input: "The input does not fit the tool's schema, so nothing ran. app_tools with name shows the schema.",
  no_such_call: 'The page has no such call: it has ended, or the page was reloaded. Look at the page.',
  no_question: 'That call is not waiting for an answer. Use browser_poll for its result.',
  invalid_answer: 'That value does not answer the question, which still waits. Call app_answer again.',
  person_only: 'Only the person can answer that question. Use browser_poll to wait for them.',
  expired: 'The page was too slow to start this, so nothing was done. Call it again.',
  busy: 'A call is still running in this page. Wait for it, or use app_cancel.',
  outcome_unknown:
    'The tool was told to stop, but WebMCP cannot say whether it did. Look at the page before you repeat it.',
  malformed_reply: `The tool may have run, but its reply is not {success, data} or {success, error}. ${TELL_AUTHOR}`,
  cyclic_result: `${RAN} its result contains itself. ${TELL_AUTHOR}`,
  result_too_large: `${RAN} its result passes a limit: ${LIMITS.fileBytes / 2 ** 20} MB, ${APP_LIMITS.files} files, ${LIMITS.nesting} levels or ${APP_LIMITS.nodes} objects. Ask it for less.`,
  bad_binary: `${RAN} a file in its result is damaged. ${TELL_AUTHOR}`,
  download_failed: 'The page could not fetch it.',
  page_error: "The page's script threw an error. Reload the tab, or use the page itself.",
};

/** A page's words within a message of ours: one line, in a fence that they cannot close. */
export function fenced(words: string): string {
  return `<untrusted>${words.replace(/\s+/g, ' ').replace(/<(?=\s*\/?\s*untrusted)/gi, '&lt;')}</untrusted>`;
}

export function failureOf({ code, detail }: { code: string; detail: string }): Failure {
  const known = Object.hasOwn(MESSAGES, code) ? (code as ProblemCode) : 'page_error';
  return new Failure(known, detail ? `${MESSAGES[known]} ${fenced(detail)}` : MESSAGES[known]);
}

export function appFailure(error: AppError, attempts: number, intercepted: string[]): Failure {
  const { code, message, retryable, retryAfter, details } = error;
  const facts = [
    retryable ? 'retryable' : 'not retryable',
    retryable && retryAfter !== undefined && `after ${Math.round(retryAfter)} ms`,
    attempts > 1 && `tried ${attempts} times`,
  ];
  const words = [`${code}: ${message}`, details, ...intercepted.slice(0, 3)].filter(Boolean).join(' ');
  return new Failure('app_error', `The app reports an error (${facts.filter(Boolean).join(', ')}). ${fenced(words)}`);
}

export const DISCONNECTED = new Failure(
  'app_disconnected',
  "The page was reloaded, left, closed or crashed, which ended the app's session. Reconnect with app_tools.",
);
