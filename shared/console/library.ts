import { z } from 'zod';
import { reviewAction, type Applied, type Counts, type Review } from '../library/review.ts';
import { operation } from '../operation.ts';

export interface DeviceLibrary {
  device: string;
  isLive: boolean;
  bookmarks: number;
  review?: Review;
  applied?: Applied;
}

export interface Found {
  device: string;
  url: string;
  title: string;
  /** The handle of an open tab. */
  tab?: string;
  /** Where it is filed. Empty for the library's top level. */
  folder?: string;
}

const device = z.string().max(100);

export const libraryOperations = {
  library_list: operation<DeviceLibrary[]>()(z.strictObject({})),
  /** Open tabs and bookmarks of every device that hold all the words. Open tabs come first. */
  library_search: operation<{ found: Found[]; total: number }>()(z.strictObject({ query: z.string().max(500) })),
  library_open: operation()(z.strictObject({ device, url: z.string().max(32_000) })),
  library_review: operation<{ counts?: Counts }>()(z.strictObject({ device, action: reviewAction })),
};
