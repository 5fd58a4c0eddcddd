import type { FileRef } from '../../shared/commands/results.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { CommandFrame } from '../../shared/protocol/frames.ts';
import { askHub } from './link/channel.ts';

export async function readFiles(
  { id, files = [] }: CommandFrame,
  signal: AbortSignal,
  onChunk: () => void,
): Promise<File[]> {
  const read: File[] = [];
  for (const [index, { name, mimeType, size }] of files.entries()) {
    const chunks = [];
    for (let offset = 0; offset < size; offset += LIMITS.chunkBytes) {
      const { data } = await askHub('file_read', { command: id, index, offset }, { signal });
      chunks.push(Uint8Array.fromBase64(data));
      onChunk();
    }
    read.push(new File(chunks, name, { type: mimeType }));
  }
  return read;
}

async function* chunksOf(bytes: Blob | AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  if (bytes instanceof Blob) {
    for (let offset = 0; offset < bytes.size; offset += LIMITS.chunkBytes) {
      yield new Uint8Array(await bytes.slice(offset, offset + LIMITS.chunkBytes).arrayBuffer());
    }
    return;
  }
  for await (const piece of bytes) {
    for (let offset = 0; offset < piece.length; offset += LIMITS.chunkBytes)
      yield piece.subarray(offset, offset + LIMITS.chunkBytes);
  }
}

export async function saveFile(
  about: { command: string; name: string; mimeType: string },
  bytes: Blob | AsyncIterable<Uint8Array>,
  signal: AbortSignal,
  onChunk: () => void,
): Promise<FileRef> {
  const { file } = await askHub(
    'file_create',
    { ...about, name: about.name.slice(-1000), mimeType: about.mimeType.slice(0, 200) },
    { signal },
  );
  for await (const chunk of chunksOf(bytes)) {
    await askHub('file_append', { file, data: chunk.toBase64() }, { signal });
    onChunk();
  }
  return askHub('file_finish', { file }, { signal });
}
