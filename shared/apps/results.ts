import type { FileRef } from '../commands/results.ts';
import { Failure, hasCode, messageOf } from '../failure.ts';
import { ask, tidy, type AppHost } from './host.ts';
import { APP_LIMITS, APP_TIMES } from './limits.ts';
import { failureOf } from './problems.ts';
import type { Ending, Part } from './replies.ts';
import type { AppReport } from './report.ts';

/** Encoding hundreds of megabytes keeps a page busy for longer than an ordinary step. */
const RENDER_MS = 60_000;

interface Source {
  host: AppHost;
  call: string;
  /** For a part with no name of its own. The hub adds the extension. */
  defaultName: string;
}

/** The page encodes the next chunk while this one is on its way to the disk. */
async function* bytesInPage({ host, call }: Source, index: number, size: number): AsyncIterable<Uint8Array> {
  const read = (offset: number): Promise<string> => ask(host, 'read', { call, index, offset });
  let ahead: Promise<string> | undefined;
  for (let offset = 0; offset < size; offset += APP_LIMITS.chunkBytes) {
    const bytes = host.base64.decode(await (ahead ?? read(offset)));
    if (bytes.length !== Math.min(APP_LIMITS.chunkBytes, size - offset))
      throw failureOf({ code: 'bad_binary', detail: '' });
    ahead = offset + bytes.length < size ? read(offset + bytes.length) : undefined;
    // Nobody awaits it if the saving fails first.
    ahead?.catch(() => undefined);
    yield bytes;
  }
}

/** A size of 0 is one that the app did not state. */
async function* ofSize(expected: number, bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    yield chunk;
  }
  if (expected > 0 && size !== expected) throw new Error(`it has ${size} bytes, not the stated ${expected}`);
}

async function bytesOf(source: Source, { reference, size }: Part, index: number): Promise<AsyncIterable<Uint8Array>> {
  const { host, call } = source;
  if (!reference) return bytesInPage(source, index, size);
  host.extend(APP_TIMES.download);
  if (!host.web || !/^https?:/.test(reference.address)) {
    const fetched = await ask(host, 'fetch', { call, index }, { ms: APP_TIMES.download });
    return ofSize(size, bytesInPage(source, index, fetched.size));
  }
  const signal = AbortSignal.any([host.signal, AbortSignal.timeout(APP_TIMES.download)]);
  const response = await host.web.fetch(reference.address, reference.headers, signal);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return ofSize(size, (response.body ?? []) as AsyncIterable<Uint8Array>);
}

/** Returns what stands for the part in the result. */
async function save(
  source: Source,
  part: Part,
  index: number,
  report: Required<Pick<AppReport, 'files' | 'notes'>>,
): Promise<object> {
  try {
    const bytes = await bytesOf(source, part, index);
    const file = await source.host.saveFile(part.name || source.defaultName, part.mimeType, bytes);
    report.files.push(file);
    return { $file: file.id };
  } catch (error) {
    source.host.signal.throwIfAborted();
    if (!part.reference) throw error;
    const note = 'A file could not be downloaded. The result has its address and the error.';
    if (!report.notes.includes(note)) report.notes.push(note);
    // A refused address is never named.
    const downloadUrl = hasCode(error, 'site_refused') ? undefined : part.reference.address;
    return { downloadUrl, error: messageOf(error) };
  }
}

async function printed({ host, defaultName }: Source): Promise<{ files: FileRef[]; notes: string[] }> {
  try {
    return { files: [await host.print(defaultName)], notes: ['The tool printed the page, so here is its PDF.'] };
  } catch (error) {
    if (!(error instanceof Failure) || host.signal.aborted) throw error;
    return {
      files: [],
      notes: [`The tool printed the page, but no PDF could be made. ${error.code}: ${error.message}`],
    };
  }
}

/** Moves a finished call's files out of the page, and returns its result. */
export async function collect(
  host: AppHost,
  call: string,
  name: string,
  end: Ending & { kind: 'result' },
): Promise<AppReport> {
  const source = { host, call, defaultName: `${name.replace(/[.:/-]/g, '_')}_${Date.now()}` };
  const report = end.printed ? await printed(source) : { files: [], notes: [] };
  if (end.text !== undefined) return { ...report, text: end.text };
  try {
    const placed = [];
    for (const [index, part] of end.parts.entries()) placed.push(await save(source, part, index, report));
    host.extend(RENDER_MS);
    const { text, overflow } = await ask(host, 'render', { call, placed }, { ms: RENDER_MS });
    if (overflow) {
      await save(source, { ...overflow, reference: undefined }, placed.length, report);
      report.notes.push('The result is too long to show, so it is in the last file. It starts:');
    }
    return { ...report, text };
  } finally {
    await tidy(host, 'release', { call });
  }
}
