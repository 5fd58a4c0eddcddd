import { z } from 'zod';

const toolCall = z.strictObject({ id: z.string(), name: z.string(), input: z.unknown() });
export type ToolCall = z.infer<typeof toolCall>;

/** One message to or from a model, whichever provider serves it. */
export const modelMessage = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('user'),
    text: z.string(),
    /** `data` is base64. */
    images: z.array(z.strictObject({ data: z.string(), mimeType: z.string() })).optional(),
  }),
  z.strictObject({ role: z.literal('assistant'), text: z.string(), calls: z.array(toolCall).optional() }),
  z.strictObject({ role: z.literal('tool'), callId: z.string(), name: z.string(), text: z.string() }),
]);
export type ModelMessage = z.infer<typeof modelMessage>;

export interface ModelReply {
  text: string;
  /** Their input is as the model wrote it. Validate it. */
  calls: ToolCall[];
  model: string;
  /** It ran out of tokens before it had finished. */
  isCut: boolean;
}
