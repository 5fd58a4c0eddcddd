import type { Finding } from '../../../shared/apps/replies.ts';
import type { Reply } from '../../../shared/apps/runtime.ts';
import { abpObject, disconnect, errorIn, hasMethod, initialize, invoke, REQUIRED_METHODS } from './abp.ts';
import { offences, runningCalls } from './calls.ts';
import { validate } from './tool.ts';
import { fieldsOf, isObject, listOf, Problem, wordsOf, type Fields } from './values.ts';

const NO_SUCH_CAPABILITY = 'com.pillion.check.nothing';
const PATIENCE_MS = 3000;
const SILENT = { success: false, error: { code: 'no answer within 3 s' } };

type Note = (level: Finding['level'], text: string) => void;

function replyOf(work: Promise<unknown>): Promise<unknown> {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, SILENT));
  return Promise.race([work.catch((error: unknown) => ({ success: false, error, threw: true })), silence]);
}

async function expectError(code: string, when: string, note: Note): Promise<void> {
  const reply = fieldsOf(await replyOf(invoke('call', NO_SUCH_CAPABILITY, {}, {})));
  const error = errorIn(reply);
  if (reply.threw) return note('error', `call() ${when} throws. It must resolve to {success: false, error}.`);
  if (reply.success !== false || error.code !== code)
    return note(
      'error',
      `call() ${when} must give ${code}, but gave ${wordsOf(error.code ?? reply, 100) || 'nothing'}.`,
    );
  if (typeof error.message !== 'string' || typeof error.retryable !== 'boolean')
    note('error', `The ${code} error lacks its message or its retryable flag.`);
}

function checkObject(note: Note): void {
  const abp = abpObject();
  for (const name of ['listCapabilities', 'describeCapability', 'supports', 'cancel'])
    if (!hasMethod(name)) note('warning', `window.abp has no ${name}().`);
  for (const name of ['protocolVersion', 'app', 'initialized', 'sessionId'])
    if (abp[name] === undefined) note('warning', `window.abp has no ${name} property.`);
}

function checkSession(session: Fields, note: Note): void {
  const expected = {
    sessionId: 'string',
    protocolVersion: 'string',
    app: 'object',
    capabilities: 'object',
    features: 'object',
  };
  for (const [name, type] of Object.entries(expected))
    if (typeof session[name] !== type) note('error', `The result of initialize() has no ${name}.`);
  if (abpObject().initialized === false) note('error', 'window.abp.initialized is still false after initialize().');
}

function checkCapability({ name, available, description, inputSchema }: Fields, isFull: boolean, note: Note): void {
  const about = wordsOf(name, 128);
  if (typeof name !== 'string' || typeof available !== 'boolean')
    note('error', `Capability ${about} lacks its name or its available flag.`);
  if (!isFull) return;
  if (!description) note('warning', `${about} has no description, so the person is asked before its first use.`);
  if (!isObject(inputSchema))
    note(location.protocol === 'chrome-extension:' ? 'error' : 'warning', `${about} has no inputSchema.`);
  try {
    if (!validate(inputSchema, {}, 'invalid_input'))
      note('error', `The inputSchema of ${about} is not a usable JSON Schema.`);
  } catch {
    // A usable schema may well refuse an empty input.
  }
}

async function checkLifecycle(version: string, note: Note): Promise<string[] | undefined> {
  await replyOf(disconnect('A conformance check is starting'));
  if (abpObject().initialized === true) await replyOf(invoke('shutdown', {}));
  await expectError('NOT_INITIALIZED', 'before initialize()', note);
  const session = fieldsOf(await replyOf(initialize(version)));
  if (session.success === false) {
    const { code, message } = errorIn(session);
    note('error', `initialize() failed: ${wordsOf(code ?? message, 200)}`);
    return undefined;
  }
  checkSession(session, note);
  const listed = await replyOf(invoke('listCapabilities'));
  if (hasMethod('listCapabilities') && !Array.isArray(listed))
    note('error', 'listCapabilities() must resolve to a bare array.');
  const capabilities = listOf(Array.isArray(listed) ? listed : session.capabilities)
    .slice(0, 120)
    .map(fieldsOf);
  for (const capability of capabilities) checkCapability(capability, Array.isArray(listed), note);
  await expectError('UNKNOWN_CAPABILITY', 'of an unknown name', note);
  if (
    hasMethod('cancel') &&
    fieldsOf(await replyOf(invoke('cancel', NO_SUCH_CAPABILITY, 'A check'))).cancelled !== false
  )
    note('error', 'cancel(callId) of an unknown call must give {cancelled: false}.');
  if (fieldsOf(await replyOf(invoke('shutdown', {}))).success === false) note('error', 'shutdown() failed.');
  else if (abpObject().initialized === true || abpObject().sessionId) note('error', 'The session outlives shutdown().');
  return capabilities.map(({ name }) => wordsOf(name, 200));
}

/** Takes the app through a session without running a capability. */
export async function inspect(version: string): Promise<Reply<'inspect'>> {
  if (runningCalls().length > 0) throw new Problem('busy');
  const findings: Finding[] = [];
  const note: Note = (level, text) => findings.push({ level, text });
  const missing = REQUIRED_METHODS.filter((name) => !hasMethod(name));
  if (missing.length > 0) note('error', `window.abp is missing, or lacks ${missing.join(', ')}.`);
  else checkObject(note);
  const names = missing.length > 0 ? undefined : await checkLifecycle(version, note);
  for (const [tool, kinds] of offences)
    note('error', `${tool} used ${[...kinds].join(', ')} when it was called, which is forbidden.`);
  const loaded = performance.getEntriesByType('resource').filter(({ name }) => /\.m?js(?:\?|$)/.test(name));
  const scripts = new Set([...Array.from(document.scripts, ({ src }) => src), ...loaded.map(({ name }) => name)]);
  return {
    findings: findings.slice(0, 500),
    names,
    scripts: [...scripts].filter((url) => /^http.{1,7000}$/.test(url)).slice(0, 50),
  };
}
