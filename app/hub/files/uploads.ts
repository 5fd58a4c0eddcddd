import { realpathSync, statSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import mime from 'mime';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Agent } from '../agents.ts';
import type { Policy } from '../policy/policy.ts';
import { checkSize, UNKNOWN_TYPE, type Files } from './files.ts';
import { absolutePath } from './paths.ts';

export interface Upload {
  /** With links resolved, so that the card names the file that really travels. */
  path: string;
  name: string;
  mimeType: string;
  size: number;
  /** An approval covers these bytes only. */
  version: string;
}

function versionOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}`;
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** `given` is a path on the hub's machine, or the id of one of the agent's own result files. */
export function describeUpload(
  { home, files, policy }: { home: string; files: Files; policy: Policy },
  agent: Agent,
  given: string,
): Upload {
  const named = files.find(agent.id, given)?.path ?? absolutePath(given);
  const stats = statSync(named, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Failure('no_such_file', `${given} is not a file on the hub's machine. Check the path.`);
  // The native form also settles letter case, on file systems that ignore it.
  const [path, realHome] = [realpathSync.native(named), realpathSync.native(home)];
  if (isInside(realHome, path) && !isInside(join(realHome, relative(home, files.folderOf(agent.id))), path)) {
    throw new Failure(
      'file_refused',
      "Files in Pillion's own data folder cannot be uploaded, apart from your own results.",
    );
  }
  for (const source of isInside(realHome, path) ? files.sourcesOf({ path }) : [])
    policy.checkUrl(agent, source, 'read');
  checkSize(stats.size, given);
  const name = basename(named);
  return { path, name, mimeType: mime.getType(name) ?? UNKNOWN_TYPE, size: stats.size, version: versionOf(stats) };
}

export async function readUploadChunk(upload: Upload, offset: number): Promise<Buffer> {
  const file = await open(upload.path).catch(() => undefined);
  try {
    if (!file || versionOf(await file.stat()) !== upload.version) {
      throw new Failure(
        'approval_void',
        `${upload.name} changed or became unreadable after the call. Upload it again.`,
      );
    }
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(LIMITS.chunkBytes), position: offset });
    return buffer.subarray(0, bytesRead);
  } finally {
    await file?.close();
  }
}
