import { z } from 'zod';
import type { ModelView } from '../console/models.ts';
import { operation } from '../operation.ts';
import { modelMessage, type ModelReply } from './messages.ts';
import { applied, review, verdict } from './review.ts';

export type ModelIdentity = Pick<ModelView, 'address' | 'host' | 'model'>;

const chatRequest = z.strictObject({
  kind: z.enum(['chat', 'recall']),
  tools: z.array(z.enum(['submit_proposal', 'request_library', 'report_matches'])),
  messages: z.array(modelMessage),
  /** The model that the person was shown. If another has been chosen since, nothing is sent. */
  to: z.strictObject({ address: z.string(), model: z.string() }),
});
export type ChatRequest = z.infer<typeof chatRequest>;

const libraryStatus = z.strictObject({
  privacy: z.strictObject({ excluded: z.array(z.string()), keepPrivate: z.boolean(), redact: z.boolean() }),
  review: review.optional(),
  applied: applied.optional(),
  /** By ticket. */
  verdicts: z.array(z.tuple([z.string(), verdict])),
});
export type LibraryStatus = z.infer<typeof libraryStatus>;

const indexed = z.tuple([z.string(), z.string(), z.string()]);
/** A bookmark's address, title and folder. */
export type Indexed = z.infer<typeof indexed>;

/** What a device's librarian asks of the hub, or tells it. */
export const libraryRequests = {
  library_model: operation<{ model?: ModelIdentity }>()(z.strictObject({})),
  /** The reply's text is streamed as it comes. */
  library_chat: operation<ModelReply>()(chatRequest),
  library_status: operation()(libraryStatus),
  /** For the console's search, which works while the device is away. */
  library_index: operation()(z.strictObject({ bookmarks: z.array(indexed) })),
};
