import { replaceFiles } from '../../../shared/apps/file-inputs.ts';
import { APP_TIMES } from '../../../shared/apps/limits.ts';
import type { InputFile } from '../../../shared/apps/runtime.ts';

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
    if (as === 'text') return textOf(bytes);
    const content = bytes.toBase64();
    return as === 'base64'
      ? content
      : { content, mimeType: file?.mimeType, encoding: 'base64', size: bytes.length, filename: file?.name };
  });
}

/** Spreadsheets and Windows tools still save UTF-16 and Windows-1252. */
function textOf(bytes: Uint8Array): string {
  const byMark = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(byMark, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}
