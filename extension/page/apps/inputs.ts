import { replaceFiles } from '../../../shared/apps/file-inputs.ts';
import { APP_TIMES } from '../../../shared/apps/limits.ts';
import type { InputFile } from '../../../shared/apps/runtime.ts';
import { decodeText } from '../../../shared/archive/decoding.ts';

/** By call, the chunks of each file that is arriving for it. */
const arriving = new Map<string, Uint8Array<ArrayBuffer>[][]>();

export function putChunk(call: string, index: number, data: string): void {
  const files = arriving.get(call) ?? [];
  if (!arriving.has(call)) setTimeout(() => arriving.get(call) === files && arriving.delete(call), APP_TIMES.abandoned);
  arriving.set(call, files);
  (files[index] ??= []).push(Uint8Array.fromBase64(data));
}

/** An input with the files that have arrived in place of their references. */
export async function withFiles(call: string, input: unknown, files: InputFile[]): Promise<unknown> {
  const chunks = arriving.get(call) ?? [];
  arriving.delete(call);
  const contents = await Promise.all(files.map((_, index) => new Blob(chunks[index] ?? []).bytes()));
  let next = 0;
  return replaceFiles(input, ({ as }) => {
    const [bytes = new Uint8Array(), file] = [contents[next], files[next++]];
    if (as === 'text') return decodeText(bytes);
    const content = bytes.toBase64();
    return as === 'base64'
      ? content
      : { content, mimeType: file?.mimeType, encoding: 'base64', size: bytes.length, filename: file?.name };
  });
}
