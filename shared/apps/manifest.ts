import { z } from 'zod';
import { Failure, hasCode, messageOf } from '../failure.ts';
import type { AppHost } from './host.ts';
import { APP_LIMITS, APP_TIMES } from './limits.ts';
import { ABP_VERSION } from './runtime.ts';

const MAX_CACHED = 50;

const manifestSchema = z.object({
  abp: z.string().regex(/^\d{1,4}\.\d{1,4}(?:\.\d{1,4})?$/, 'expected a version such as "0.1"'),
  app: z.object({ id: z.string().min(1), name: z.string().min(1), version: z.string().min(1) }),
  capabilities: z.array(z.looseObject({ name: z.string().min(1) })).max(APP_LIMITS.tools),
});
export type Manifest = z.infer<typeof manifestSchema>;

type Web = NonNullable<AppHost['web']>;

const cache = new Map<string, { manifest: Manifest; until: number }>();

function broken(cause: string): Failure {
  return new Failure('bad_manifest', `The page's ABP manifest ${cause}. Use the page itself instead.`);
}

/** A body's text, and whether that is all of it. */
export async function readText(response: Response, maxBytes: number): Promise<{ text: string; whole: boolean }> {
  const decoder = new TextDecoder();
  let [text, size] = ['', 0];
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    text += decoder.decode(chunk.subarray(0, maxBytes - size), { stream: true });
    if ((size += chunk.length) > maxBytes) return { text, whole: false };
  }
  return { text: text + decoder.decode(), whole: true };
}

function parseManifest(text: string): Manifest {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw broken('is not valid JSON');
  }
  const parsed = manifestSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'the top'}: ${message}`);
  throw broken(`is invalid (${issues.join('; ')})`);
}

export async function fetchManifest(web: Web, url: string, signal: AbortSignal): Promise<Manifest> {
  const timeout = AbortSignal.timeout(APP_TIMES.step);
  try {
    const response = await web.fetch(url, { accept: 'application/json' }, AbortSignal.any([signal, timeout]));
    if (!response.ok) throw broken(`is not there (HTTP ${response.status})`);
    if (!/^application\/(?:[\w.-]+\+)?json\b/i.test(response.headers.get('content-type') ?? ''))
      throw broken('is not served as application/json');
    const { text, whole } = await readText(response, APP_LIMITS.manifestBytes);
    if (!whole) throw broken('is larger than 1 MB');
    return parseManifest(text);
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, 'bad_manifest')) throw error;
    throw broken(timeout.aborted ? 'took longer than 10 s' : `could not be fetched (${messageOf(error)})`);
  }
}

export async function cachedManifest(web: Web, url: string, signal: AbortSignal): Promise<Manifest> {
  // What a page may fetch depends on its origin.
  const key = `${new URL(web.url).origin} ${url}`;
  const cached = cache.get(key);
  if (cached && cached.until > Date.now()) return cached.manifest;
  const manifest = await fetchManifest(web, url, signal);
  cache.set(key, { manifest, until: Date.now() + APP_TIMES.manifestCache });
  if (cache.size > MAX_CACHED) cache.delete(cache.keys().next().value ?? '');
  return manifest;
}

export function versionWarning(version: string): string | undefined {
  const major = parseInt(version);
  if (!(major > parseInt(ABP_VERSION))) return undefined;
  return `The app speaks ABP ${major}.x and Pillion ${ABP_VERSION}, so some of it may not work.`;
}
