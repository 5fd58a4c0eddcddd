import { z } from 'zod';
import { appRequests } from '../apps/requests.ts';
import type { FileRef } from '../commands/results.ts';
import { decision } from '../consent/approval.ts';
import { libraryRequests } from '../library/requests.ts';
import { LIMITS } from '../limits.ts';
import { operation } from '../operation.ts';

const command = z.string().max(100);

/** What a device may ask of the hub. Files move one answered chunk at a time, which is their backpressure. */
export const linkRequests = {
  stop: operation()(z.strictObject({})),
  decide: operation()(decision),
  /** Starts a file that belongs to the agent whose command is running. */
  file_create: operation<{ file: string }>()(
    z.strictObject({ command, name: z.string().max(1000), mimeType: z.string().max(200) }),
  ),
  file_append: operation()(z.strictObject({ file: z.string().max(100), data: z.string().max(LIMITS.chunkBytes * 2) })),
  file_finish: operation<FileRef>()(z.strictObject({ file: z.string().max(100) })),
  /** A chunk, in base64, of one of the files that a running command uploads. */
  file_read: operation<{ data: string }>()(z.strictObject({ command, index: z.int().min(0), offset: z.int().min(0) })),
};

export const DEVICE_REQUESTS = { ...linkRequests, ...appRequests, ...libraryRequests };
export type DeviceRequests = typeof DEVICE_REQUESTS;
