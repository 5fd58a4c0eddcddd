import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogle } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import * as ai from 'ai';
import { z } from 'zod';
import { Failure } from '../../../shared/failure.ts';
import type { ModelMessage, ModelReply } from '../../../shared/library/messages.ts';
import { fetchInPlace, type Connection } from './connection.ts';
import { explain } from './errors.ts';

export interface ModelRequest {
  instructions?: string;
  messages: ModelMessage[];
  tools?: Record<string, { description: string; input: z.ZodType }>;
  /** The tool that the model must call. */
  forceTool?: string;
  signal?: AbortSignal;
  onText?(this: void, text: string): void;
}

/** A local model may think for minutes over a long prompt before its first word. */
const SILENCE_MS = 5 * 60_000;
/** What some OpenAI-compatible servers say for "stop", which the SDK does not know. */
const ENDED_WELL = /^(?:eos|eos_token|stop_sequence)$/;

// The SDK's warnings would go to the CLI's output.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

function modelOf({ provider, model, address, key }: Connection): ai.LanguageModel {
  // Both are always given, so that the SDK never falls back on the environment.
  const settings = { baseURL: address, apiKey: key, fetch: fetchInPlace };
  switch (provider) {
    case 'anthropic':
      return createAnthropic(settings)(model);
    case 'google':
      return createGoogle(settings)(model);
    case 'compatible':
      return createOpenAICompatible({ ...settings, name: 'compatible' })(model);
  }
}

function toSdk(message: ModelMessage): ai.ModelMessage {
  const text = message.text ? [{ type: 'text' as const, text: message.text }] : [];
  switch (message.role) {
    case 'user': {
      const images = (message.images ?? []).map(({ data, mimeType }) => ({
        type: 'file' as const,
        data: Buffer.from(data, 'base64'),
        mediaType: mimeType,
      }));
      return { role: 'user', content: [...images, ...text] };
    }
    case 'assistant': {
      const calls = (message.calls ?? []).map(({ id, name, input }) => ({
        type: 'tool-call' as const,
        toolCallId: id,
        toolName: name,
        input,
      }));
      return { role: 'assistant', content: [...text, ...calls] };
    }
    case 'tool': {
      const output = { type: 'text' as const, value: message.text };
      const result = { type: 'tool-result' as const, toolCallId: message.callId, toolName: message.name, output };
      return { role: 'tool', content: [result] };
    }
  }
}

function failureOf(connection: Connection, error: unknown): Failure {
  const cause = ai.RetryError.isInstance(error) ? error.lastError : error;
  if (ai.APICallError.isInstance(cause)) return explain(connection, cause.statusCode, cause);
  // An error inside a stream that began well arrives as the provider's own object.
  return explain(connection, 200, (cause as { message?: string } | undefined)?.message ?? '');
}

export async function streamReply(connection: Connection, request: ModelRequest): Promise<ModelReply> {
  const { instructions, messages, tools = {}, forceTool, signal, onText } = request;
  const { stream } = ai.streamText({
    model: modelOf(connection),
    instructions,
    messages: messages.map(toSdk),
    // A bare JSON schema does not validate: callers keep the good parts of a partly malformed call.
    tools: Object.fromEntries(
      Object.entries(tools).map(([name, { description, input }]) => [
        name,
        { description, inputSchema: ai.jsonSchema(z.toJSONSchema(input, { target: 'draft-7' }) as ai.JSONSchema7) },
      ]),
    ),
    toolChoice: forceTool === undefined ? undefined : { type: 'tool', toolName: forceTool },
    maxRetries: 1,
    abortSignal: signal,
    timeout: { firstChunkMs: SILENCE_MS, chunkMs: SILENCE_MS },
    onError: () => {},
  });
  const reply: ModelReply = { text: '', calls: [], model: connection.model, isCut: false };
  let finish: ai.FinishReason | undefined;
  try {
    for await (const part of stream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'finish') finish = ENDED_WELL.test(part.rawFinishReason ?? '') ? 'stop' : part.finishReason;
      if (part.type === 'tool-call') reply.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
      if (part.type !== 'text-delta') continue;
      reply.text += part.text;
      onText?.(part.text);
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw failureOf(connection, error);
  }
  signal?.throwIfAborted();
  if (finish === 'content-filter') throw new Failure('model_declined', 'The model declined to answer. Reword it.');
  if (finish === undefined || finish === 'error' || finish === 'other') throw explain(connection, 200, '');
  return { ...reply, isCut: finish === 'length' };
}
