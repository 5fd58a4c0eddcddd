import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { capture, type Capture, type SavedPage } from '../../../../shared/archive/records.ts';
import type { FileRef } from '../../../../shared/commands/results.ts';
import { redactUrlsIn } from '../../../../shared/privacy/text.ts';
import { storageFailure } from '../../store/database.ts';
import type { ArchiveIndex } from './index-db.ts';

// Agents on this machine are given an archive's path, so its files hold redacted addresses. Only the index has the real ones.

const CAPTURE = 'capture.json';

function writing(path: string, write: () => void): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write();
  } catch (error) {
    throw storageFailure(error, path);
  }
}

export function writeText(path: string, text: string): void {
  writing(path, () => writeFileSync(path, redactUrlsIn(text), { mode: 0o600 }));
}

export function writeJson(path: string, value: unknown): void {
  const redacted = (_key: string, each: unknown): unknown => (typeof each === 'string' ? redactUrlsIn(each) : each);
  writing(path, () => writeFileSync(path, JSON.stringify(value, redacted, 1), { mode: 0o600 }));
}

/** Takes files out of the agent's results, where they would be cleaned up after a week. */
export function moveInto(folder: string, files: FileRef[]): void {
  for (const { name, path } of files) {
    writing(join(folder, name), () => renameSync(path, join(folder, name)));
    rmSync(dirname(path), { recursive: true, force: true });
  }
}

/** Spreads what a device sent over a page's folder, in place of any earlier attempt. */
export function unpack(folder: string, files: FileRef[]): Pick<Capture, 'url' | 'title' | 'origins'> {
  rmSync(folder, { recursive: true, force: true });
  moveInto(folder, files);
  const sent = capture.parse(JSON.parse(readFileSync(join(folder, CAPTURE), 'utf8')));
  const { url, title, origins, text, markdown, state, history } = sent;
  rmSync(join(folder, CAPTURE));
  if (text) writeText(join(folder, 'text.txt'), text);
  if (markdown) writeText(join(folder, 'content.md'), markdown);
  if (state) writeJson(join(folder, 'state.json'), state);
  if (history) writeJson(join(folder, 'history.json'), history);
  return { url, title, origins };
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

/** The first of these files that a page has. The person may have deleted any of them. */
export function textOf(index: ArchiveIndex, page: SavedPage, ...names: string[]): string {
  const path = names.map((name) => join(index.folderOf(page), name)).find((each) => existsSync(each));
  return path ? readFileSync(path, 'utf8') : '';
}
