import type { AppTool } from '../../../shared/apps/replies.ts';
import { ABP_VERSION, type Reply } from '../../../shared/apps/runtime.ts';
import { installCallbacks } from './callbacks.ts';
import { ELICITATIONS } from './questions.ts';
import { schemaText, type Tool } from './tool.ts';
import { fieldsOf, listOf, Problem, wordsOf, type Fields } from './values.ts';

export const REQUIRED_METHODS = ['initialize', 'call', 'shutdown'];
const SESSION_OVER = /^(?:NOT_INITIALIZED|SESSION_EXPIRED|SESSION_INVALID|DISCONNECTED)$/;

interface Session {
  object: Fields;
  uninstall: () => void;
  opened: Promise<Reply<'connect'>>;
  app?: Reply<'connect'>;
  /** The manifest's capabilities by name, and those that `initialize` gave. */
  declared: Map<unknown, Fields>;
  initial?: unknown[];
  tools?: Tool[];
  lost?: true;
}

let session: Session | undefined;

/** Looked up on every use, as an app may replace an early placeholder. */
export function abpObject(): Fields {
  return fieldsOf(Reflect.get(window, 'abp'));
}

export function hasMethod(name: string): boolean {
  return typeof abpObject()[name] === 'function';
}

/** A method that the app lacks gives undefined. */
export async function invoke(method: string, ...args: unknown[]): Promise<unknown> {
  const abp = abpObject();
  return hasMethod(method) ? Reflect.apply(abp[method] as () => unknown, abp, args) : undefined;
}

/** The error in a reply, or in what a method threw. */
export function errorIn(value: unknown): Fields {
  const fields = fieldsOf(value);
  return fields.error ? fieldsOf(fields.error) : fields;
}

export function initialize(version: string): Promise<unknown> {
  return invoke('initialize', {
    agent: { name: 'pillion', version },
    protocolVersion: ABP_VERSION,
    features: { notifications: true, progress: true, elicitation: true },
    agentCapabilities: { allowedRequests: ELICITATIONS },
  });
}

export function sessionState(): Reply<'discover'>['session'] {
  if (!session?.app) return 'none';
  return session.lost || session.object !== abpObject() ? 'lost' : 'open';
}

export function connectedApp(): Reply<'connect'> | undefined {
  return sessionState() === 'open' ? session?.app : undefined;
}

async function open(version: string): Promise<{ app: Reply<'connect'>; initial?: unknown[] }> {
  const result = fieldsOf(await initialize(version).catch((error: unknown) => ({ success: false, error })));
  const { code, message } = errorIn(result);
  // An app may start its session itself, or have one with another client. That one is shared, not ended.
  const isShared = /ALREADY.INITIALIZED/i.test(wordsOf([code, message]));
  if (result.success === false && !isShared) {
    throw new Problem(
      'initialize_failed',
      [code, message ?? result.error]
        .map((each) => wordsOf(each))
        .join(' ')
        .trim(),
    );
  }
  const abp = abpObject();
  const app = fieldsOf(result.app ?? abp.app);
  const protocolVersion = wordsOf(result.protocolVersion ?? abp.protocolVersion, 20);
  return {
    app: { name: wordsOf(app.name ?? document.title, 200), version: wordsOf(app.version, 50), protocolVersion },
    initial: Array.isArray(result.capabilities) ? result.capabilities : undefined,
  };
}

export function connect(declared: unknown[], version: string): Promise<Reply<'connect'>> {
  if (session && sessionState() !== 'lost') return session.opened;
  session?.uninstall();
  const object = abpObject();
  const uninstall = installCallbacks(object, () => delete session?.tools);
  const opening: Session = {
    object,
    uninstall,
    declared: new Map(declared.map(fieldsOf).map((each) => [each.name, each])),
    opened: open(version).then((opened) => Object.assign(opening, opened).app),
  };
  session = opening;
  return opening.opened;
}

/** Lets go first, so that a shutdown that fails or hangs blocks nothing. */
export async function disconnect(reason: string): Promise<boolean> {
  if (!session) return false;
  session.uninstall();
  session = undefined;
  await invoke('shutdown', { reason }).catch(() => undefined);
  return true;
}

function remarksOf(capability: Fields): string | undefined {
  const { requirements, reason, deprecationMessage, alternatives, browserRequirement } = capability;
  const unmet = listOf(requirements).filter((each) => fieldsOf(each).met === false);
  const remarks = {
    reason,
    unmet: unmet.length > 0 ? unmet : undefined,
    deprecationMessage,
    alternatives,
    browserRequirement,
  };
  return Object.values(remarks).some((each) => each !== undefined) ? wordsOf(remarks) : undefined;
}

function aboutOf(capability: Fields): AppTool {
  return {
    name: wordsOf(capability.name),
    protocol: 'ABP',
    description: wordsOf(capability.description),
    inputSchema: schemaText(capability.inputSchema),
    outputSchema: schemaText(capability.outputSchema),
    available: capability.available !== false,
    experimental: Boolean(capability.experimental),
    deprecated: Boolean(capability.deprecated),
    remarks: remarksOf(capability),
  };
}

function toolOf(capability: Fields, owner: Session): Tool & { capability: Fields } {
  const noteEnd = (outcome: unknown): void => {
    const { code } = errorIn(outcome);
    if (typeof code === 'string' && SESSION_OVER.test(code)) owner.lost = true;
    if (code === 'UNKNOWN_CAPABILITY' || code === 'CAPABILITY_UNAVAILABLE') delete owner.tools;
  };
  return {
    capability,
    about: aboutOf(capability),
    schema: capability.inputSchema,
    run(input, { callId, timeout, signal }) {
      const reply = invoke('call', capability.name, input, { timeout, progressToken: callId, callId, signal });
      reply.then(noteEnd, noteEnd);
      return reply;
    },
    async cancel({ callId }, reason) {
      const agrees = async (...args: unknown[]): Promise<boolean> =>
        fieldsOf(await invoke('cancel', ...args).catch(() => undefined)).cancelled === true;
      return (await agrees(callId, reason)) || agrees({ callId, reason });
    },
  };
}

/** What the app says at run time overrides its manifest, which only fills the gaps. */
export async function abpTools(fresh: boolean): Promise<Tool[]> {
  const owner = session;
  if (!owner || sessionState() !== 'open') return [];
  if (owner.tools && !fresh) return owner.tools;
  const reply = await invoke('listCapabilities').catch(() => undefined);
  const listed = [reply, fieldsOf(reply).data, fieldsOf(reply).capabilities, owner.initial].find(Array.isArray);
  const tools = (listed ?? [...owner.declared.values()]).map((each: unknown) => {
    const capability = typeof each === 'string' ? { name: each } : fieldsOf(each);
    const stated = Object.entries(capability).filter(([, value]) => value !== undefined);
    return toolOf({ ...owner.declared.get(capability.name), ...Object.fromEntries(stated) }, owner);
  });
  return (owner.tools = tools);
}

/** A tool with all that `describeCapability` and `supports` add to it. */
export async function inDetail(tool: Tool): Promise<AppTool> {
  if (!('capability' in tool)) return tool.about;
  const { name } = tool.about;
  const more = await Promise.all(
    ['describeCapability', 'supports'].map((method) => invoke(method, name).catch(() => undefined)),
  );
  return aboutOf(Object.assign({}, tool.capability, ...more.map(fieldsOf), { name }) as Fields);
}
