import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { appendFile, glob, mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import mime from 'mime';
import type { FileRef } from '../../../shared/commands/results.ts';
import { HOUR } from '../../../shared/duration.ts';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { newId } from '../ids.ts';
import { storageFailure } from '../store/database.ts';
import { safeFileName } from './names.ts';

const KEEP_MS = 7 * 24 * HOUR;
/** The quota is also enforced after this much has been written, so that a burst cannot fill the disk. */
const CLEAN_AFTER_BYTES = LIMITS.filesQuotaBytes / 32;

/** Beside each file: the addresses that it came from, one to a line. No safe name starts with a dot. */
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
  #bytesSinceClean = 0;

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
        if ((this.#bytesSinceClean += bytes.length) >= CLEAN_AFTER_BYTES) this.clean().catch(() => undefined);
      });
    return { ref, append, discard };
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

  /** For what turns out later, such as where a redirect led. */
  addSources({ path }: Pick<FileRef, 'path'>, sources: string[]): Promise<void> {
    return appendFile(join(dirname(path), SOURCE), sources.map((source) => `\n${source}`).join(''));
  }

  /** An agent may have the file only while it may read every one of these. */
  sourcesOf({ path }: Pick<FileRef, 'path'>): string[] {
    return readFileSync(join(dirname(path), SOURCE), 'utf8')
      .split('\n')
      .filter(Boolean);
  }

  /** Removes files after a week, and the oldest sooner when the quota is passed. */
  async clean(): Promise<void> {
    this.#bytesSinceClean = 0;
    const files = [];
    for await (const path of glob('*/*/*', { cwd: this.#root })) {
      // An archive may have taken it meanwhile.
      const stats = await stat(join(this.#root, path)).catch(() => undefined);
      if (stats) files.push({ folder: join(this.#root, dirname(path)), size: stats.size, mtimeMs: stats.mtimeMs });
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
