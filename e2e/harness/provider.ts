import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Provider } from '../../shared/console/models.ts';

export const PROVIDER_KEY = 'test-key-5f1c0de9a7b3';
export const PROVIDER_MODEL = 'test-model';

export interface ProviderRequest {
  provider: Provider;
  path: string;
  headers: IncomingMessage['headers'];
  /** The body as it arrived, and parsed. */
  raw: string;
  body: any;
  /** The text of the last user message. */
  prompt: string;
}

interface Answer {
  text?: string;
  calls?: { name: string; input: unknown }[];
  /** An HTTP error, with `text` as its message. */
  status?: number;
  /** How the stream ends, if not in good order: out of tokens, never, or with a dropped connection. */
  end?: 'length' | 'never' | 'drop';
  /** The compatible server's word for a good end. */
  stop?: string;
}

type Script = Answer | ((request: ProviderRequest) => Answer | Promise<Answer>);
/** The events of a stream: those that carry the answer, and those that end it. */
type Events = [content: object[], ending: (object | string)[]];

const piecesOf = (text: string) => text.match(/[^]{1,24}/gu) ?? [];
let lastCall = 0;

function anthropicEvents({ text = '', calls = [], end }: Answer): Events {
  const blocks = [
    ...(text
      ? [
          {
            start: { type: 'text', text: '' },
            deltas: piecesOf(text).map((piece) => ({ type: 'text_delta', text: piece })),
          },
        ]
      : []),
    ...calls.map(({ name, input }) => ({
      start: { type: 'tool_use', id: `toolu_${++lastCall}`, name, input: {} },
      deltas: piecesOf(JSON.stringify(input)).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
    })),
  ];
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: PROVIDER_MODEL, content: [] };
  const reason = end === 'length' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  return [
    [
      { type: 'message_start', message: { ...message, usage: { input_tokens: 1, output_tokens: 1 } } },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ],
    [
      { type: 'message_delta', delta: { stop_reason: reason, stop_sequence: null }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ],
  ];
}

function googleEvents({ text = '', calls = [], end }: Answer): Events {
  const chunk = (part: object, finishReason?: string) => ({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason, index: 0 }],
  });
  return [
    [
      ...piecesOf(text).map((piece) => chunk({ text: piece })),
      ...calls.map(({ name, input }) => chunk({ functionCall: { name, args: input } })),
    ],
    [chunk({ text: '' }, end === 'length' ? 'MAX_TOKENS' : 'STOP')],
  ];
}

function compatibleEvents({ text = '', calls = [], end, stop = 'stop' }: Answer): Events {
  const chunk = (delta: object, reason: string | null = null) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    created: 1,
    model: PROVIDER_MODEL,
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  return [
    [
      chunk({ role: 'assistant', content: '' }),
      ...piecesOf(text).map((content) => chunk({ content })),
      ...calls.flatMap(({ name, input }, index) => [
        chunk({
          tool_calls: [{ index, id: `call_${++lastCall}`, type: 'function', function: { name, arguments: '' } }],
        }),
        ...piecesOf(JSON.stringify(input)).map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
    ],
    [chunk({}, end === 'length' ? 'length' : calls.length > 0 ? 'tool_calls' : stop), '[DONE]'],
  ];
}

const FORMATS = {
  anthropic: { base: '/anthropic/v1', endpoint: '/messages', keyHeader: 'x-api-key', events: anthropicEvents },
  google: {
    base: '/google/v1beta',
    endpoint: `/models/${PROVIDER_MODEL}:streamGenerateContent`,
    keyHeader: 'x-goog-api-key',
    events: googleEvents,
  },
  compatible: {
    base: '/compatible/v1',
    endpoint: '/chat/completions',
    keyHeader: 'authorization',
    events: compatibleEvents,
  },
};

function promptOf(body: any): string {
  const last = (body.messages ?? body.contents).findLast(({ role }: any) => role === 'user');
  const content = last.content ?? last.parts;
  return typeof content === 'string' ? content : content.map((part: any) => part.text ?? '').join('');
}

export type ProviderServer = Awaited<ReturnType<typeof startProvider>>;

/** Plays Anthropic, Google and an OpenAI-compatible server on loopback, in their streaming wire formats. */
export async function startProvider() {
  const requests: ProviderRequest[] = [];
  const queued: Script[] = [];
  let standing: Script = { status: 400, text: 'The test scripted no answer.' };

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const path = new URL(request.url!, 'http://provider').pathname;
    const provider = path.split('/')[1] as Provider;
    const json = (status: number, body: object) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' })
        .end(JSON.stringify(body));
    const fail = (code: number, message: string) =>
      json(code, { type: 'error', error: { code, type: 'error', status: 'ERROR', message } });
    if (!Object.hasOwn(FORMATS, provider)) return fail(404, 'Not found');
    const { base, endpoint, keyHeader, events } = FORMATS[provider];

    // Like a local server, the compatible one also answers with no key.
    const key = request.headers[keyHeader]?.toString().replace('Bearer ', '');
    if (key !== PROVIDER_KEY && (key || provider !== 'compatible')) {
      return provider === 'google' ? fail(400, 'API key not valid.') : fail(401, `Incorrect key provided: ${key}`);
    }
    if (path === `${base}/models`) {
      const google = { models: [{ name: `models/${PROVIDER_MODEL}` }] };
      return json(200, provider === 'google' ? google : { data: [{ id: PROVIDER_MODEL }] });
    }
    if (path !== base + endpoint) return fail(404, 'Not found');

    const raw = await readText(request);
    const body = JSON.parse(raw);
    const received = { provider, path, headers: request.headers, raw, body, prompt: promptOf(body) };
    requests.push(received);
    const script = queued.shift() ?? standing;
    const answer = typeof script === 'function' ? await script(received) : script;
    if (answer.status) return fail(answer.status, answer.text ?? 'Scripted failure');

    const [content, ending] = events(answer);
    const encode = (event: any) =>
      `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(content.map(encode).join(''), () => answer.end === 'drop' && response.destroy());
    if (answer.end !== 'never' && answer.end !== 'drop') response.end(ending.map(encode).join(''));
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    host: `127.0.0.1:${port}`,
    /** Every request that would have cost tokens. */
    requests,
    /** The input for the console's `model_save`. */
    choice: (provider: Provider = 'compatible') => ({
      provider,
      model: PROVIDER_MODEL,
      address: `http://127.0.0.1:${port}${FORMATS[provider].base}`,
      key: PROVIDER_KEY,
    }),
    /** Answers the next requests, one each. The gateway repeats a request once after 429 or 5xx. */
    answer: (...scripts: Script[]) => void queued.push(...scripts),
    /** Answers whenever nothing is queued. */
    always: (script: Script) => void (standing = script),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
