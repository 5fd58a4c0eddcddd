import type { CaptureOps } from '../../../shared/page/capture.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';
import { inOnePass } from '../core/pass.ts';
import { visibleLines } from '../core/text.ts';
import { identity, isPdf } from '../see/view.ts';
import { fetchOps } from './fetching.ts';
import { scrollerOps } from './scrolling.ts';
import { serialize } from './serialize.ts';

export const captureOps: PageHandlers<CaptureOps> = {
  ...fetchOps,
  ...scrollerOps,
  identify: () => ({ ...identity(), isPdf: isPdf() }),
  wholeText: ({ max }) => visibleLines(document.documentElement, max),
  serialize: ({ html }) => inOnePass(() => serialize(html)),
  storageEntries({ kind }) {
    const storage = kind === 'local' ? localStorage : sessionStorage;
    // A key such as "length" is no property.
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
    return keys.map((key) => [key, storage.getItem(key) ?? '']);
  },
};
