import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { appendFile, glob, mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import mime from 'mime';
import type { FileRef } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { newId } from '../ids.ts';
import { storageFailure } from '../store/database.ts';
import { safeFileName } from './names.ts';

const KEEP_MS = 7 * 24 * 3_600_000;

/** Beside each file: where it came from. No safe name starts with a dot. */
const SOURCE = '.source';

export const UNKNOWN_TYPE = 'application/octet-stream';

/** A file that is still arriving. */
export interface IncomingFile {
  ref: FileRef;
  append(bytes: Uint8Array): Promise<void>;
  discard(): Promise<void>;
}

/** Large and binary results, as `files/AGENT/FILE/NAME` in the data folder. */
export class Files {
  readonly #root: string;

  constructor(home: string) {
    this.#root = join(home, 'files');
  }

  folderOf(agentId: string): string {
    return join(this.#root, agentId);
  }

  /** `source` is the address that it comes from, so that a later change of policy covers it. */
  async create(agentId: string, suggestedName: string, mimeType: string, source = ''): Promise<IncomingFile> {
    const id = newId('f');
    const name = safeFileName(suggestedName, mimeType);
    const folder = join(this.folderOf(agentId), id);
    const ref = { id, name, path: join(folder, name), mimeType, size: 0 };
    // What cannot be removed now goes with the next clean-up.
    const discard = (): Promise<void> => rm(folder, { recursive: true, force: true }).catch(() => undefined);
    const writing = async (work: () => Promise<unknown>): Promise<void> => {
      try {
        await work();
      } catch (error) {
        await discard();
        throw storageFailure(error, ref.path);
      }
    };
    await writing(async () => {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(ref.path, '', { mode: 0o600 });
      await writeFile(join(folder, SOURCE), source);
    });
    const append = (bytes: Uint8Array): Promise<void> =>
      writing(async () => {
        ref.size += bytes.length;
        checkSize(ref.size, name);
        await appendFile(ref.path, bytes);
      });
    return { ref, append, discard };
  }

  async save(agentId: string, name: string, mimeType: string, bytes: Uint8Array, source?: string): Promise<FileRef> {
    const file = await this.create(agentId, name, mimeType, source);
    await file.append(bytes);
    return file.ref;
  }

  find(agentId: string, id: string): FileRef | undefined {
    const folder = join(this.folderOf(agentId), id);
    const name =
      /^f_[a-z0-9]+$/.test(id) && existsSync(folder)
        ? readdirSync(folder).find((each) => !each.startsWith('.'))
        : undefined;
    if (name === undefined) return undefined;
    const path = join(folder, name);
    return { id, name, path, mimeType: mime.getType(name) ?? UNKNOWN_TYPE, size: statSync(path).size };
  }

  sourceOf({ path }: Pick<FileRef, 'path'>): string {
    return readFileSync(join(dirname(path), SOURCE), 'utf8');
  }

  /** Removes files after a week, and the oldest sooner when the quota is passed. */
  async clean(): Promise<void> {
    const files = [];
    for await (const path of glob('*/*/*', { cwd: this.#root })) {
      const { size, mtimeMs } = await stat(join(this.#root, path));
      files.push({ folder: join(this.#root, dirname(path)), size, mtimeMs });
    }
    let total = 0;
    for (const { folder, size, mtimeMs } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += size;
      if (total > LIMITS.filesQuotaBytes || Date.now() - mtimeMs > KEEP_MS)
        await rm(folder, { recursive: true, force: true });
    }
  }
}

export function checkSize(size: number, name: string): void {
  if (size <= LIMITS.fileBytes) return;
  throw new Failure(
    'file_too_large',
    `${name} is larger than ${LIMITS.fileBytes / 1024 / 1024} MB. Use a smaller file.`,
  );
}
