import { notify } from './notifications.ts';
import { schemaText, type Tool } from './tool.ts';
import { fieldsOf, listOf, wordsOf, type Fields } from './values.ts';

interface ModelContext extends EventTarget {
  getTools(): Promise<Fields[]>;
  executeTool(tool: Fields, input: object, options: { signal: AbortSignal }): Promise<unknown>;
}

const changed = (): void => notify('tools changed');

/** An id that is too long for a number keeps its digits. */
function keepingDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? '')
    ? context?.source
    : value;
}

function parsed(text: unknown, reviver?: typeof keepingDigits): unknown {
  try {
    return typeof text === 'string' && /^\s*[[{]/.test(text) ? JSON.parse(text, reviver) : text;
  } catch {
    return text;
  }
}

/** Newer browsers take an object, and older ones a JSON string. This is both, so no call is ever tried twice. */
function inEitherForm(input: unknown): object {
  return Object.defineProperty({ ...fieldsOf(input) }, Symbol.toPrimitive, { value: () => JSON.stringify(input) });
}

/** Many tools answer as an MCP server would. */
function unwrapped(result: unknown): Fields {
  const { content, isError, structuredContent } = fieldsOf(result);
  const parts = listOf(content).map(fieldsOf);
  if (parts.length === 0 || !parts.every(({ type }) => typeof type === 'string'))
    return { success: true, data: result };
  const items = parts.map((part) => {
    if (part.type === 'text') return part.text;
    const isMedia = part.type === 'image' || part.type === 'audio';
    return isMedia ? { content: part.data, mimeType: part.mimeType, encoding: 'base64' } : part;
  });
  const isText = parts.every(({ type }) => type === 'text');
  const data = isText ? (structuredContent ?? items.map((item) => wordsOf(item, Infinity)).join('\n')) : items;
  return isError === true ? { success: false, error: { message: data } } : { success: true, data };
}

function toolOf(context: ModelContext, registered: Fields): Tool {
  // From Chrome 160 a tool has no fields of its own to copy, so each is read by name.
  const { name, description, inputSchema, annotations } = registered;
  const { readOnlyHint, consequentialHint, destructiveHint } = fieldsOf(annotations);
  const schema = parsed(inputSchema);
  return {
    about: {
      name: wordsOf(name),
      protocol: 'WebMCP',
      description: wordsOf(description),
      inputSchema: schemaText(schema),
      available: true,
      experimental: false,
      deprecated: false,
      claims: consequentialHint || destructiveHint ? 'consequential' : readOnlyHint ? 'reads' : 'changes',
    },
    schema,
    async run(input, { signal }) {
      const result = await context.executeTool(registered, inEitherForm(input), { signal });
      // The browser turns every result into a string, even that of a tool which returns nothing.
      return unwrapped(result === 'undefined' ? undefined : parsed(result, keepingDigits));
    },
    // The signal is all that WebMCP has, and the browser ends the call whether or not the tool heeds it.
    cancel: async () => false,
  };
}

/** Tools of frames on other origins are left out: policy has decided on this origin alone. */
export async function webMcpTools(): Promise<Tool[]> {
  const context = (document as { modelContext?: ModelContext }).modelContext;
  if (typeof context?.getTools !== 'function') return [];
  context.addEventListener?.('toolchange', changed);
  const registered = await context.getTools().catch(() => []);
  return registered
    .filter(({ origin = location.origin }) => origin === location.origin)
    .map((each) => toolOf(context, each));
}
