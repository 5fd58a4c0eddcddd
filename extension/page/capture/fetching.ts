import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { fetchOptions, type CaptureOps } from '../../../shared/page/capture.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';

const bodies = new Map<string, { reader?: ReadableStreamDefaultReader<Uint8Array>; rest?: Uint8Array }>();

export const fetchOps: PageHandlers<Pick<CaptureOps, 'fetchStart' | 'fetchChunk' | 'fetchEnd'>> = {
  async fetchStart({ id, url, cookies }, signal) {
    const response = await fetch(url, { ...fetchOptions(cookies), signal }).catch(() => {
      throw new Failure(
        'fetch_failed',
        'The page could not fetch it: the site is unreachable, or does not share with that page. Call without tab.',
      );
    });
    bodies.set(id, { reader: response.body?.getReader() });
    return { status: response.status, isRedirect: response.type === 'opaqueredirect', headers: [...response.headers] };
  },
  async fetchChunk({ id }) {
    const body = bodies.get(id);
    const bytes = body?.rest?.length ? body.rest : (await body?.reader?.read())?.value;
    if (!body || !bytes) return null;
    body.rest = bytes.subarray(LIMITS.chunkBytes);
    return bytes.subarray(0, LIMITS.chunkBytes).toBase64();
  },
  async fetchEnd({ id }) {
    const body = bodies.get(id);
    bodies.delete(id);
    await body?.reader?.cancel();
    return null;
  },
};
