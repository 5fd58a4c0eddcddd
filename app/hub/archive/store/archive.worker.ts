import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { pageOfText } from '../../../../shared/archive/paging.ts';
import type { Archive, SavedPage } from '../../../../shared/archive/records.ts';
import type { FileRef } from '../../../../shared/commands/results.ts';
import { serveCalls } from '../worker-calls.ts';
import { moveInto, namesIn, textOf, unpack, writeJson } from './folders.ts';
import { ArchiveIndex, type NewArchive, type NewPage } from './index-db.ts';
import { copyOut, summarize, viewOf, type Copied } from './reading.ts';
import { search } from './search.ts';
import type { Viewer } from './viewer.ts';

const COOKIES = 'cookies.json';

let opened: ArchiveIndex | undefined;

/** Opened by the first call, so that a damaged file fails that call by name. */
function index(): ArchiveIndex {
  return (opened ??= new ArchiveIndex((workerData as { home: string }).home));
}

/** An archive's own files are all browser data. Cookies were approved for one agent, and are never shared. */
function forViewer(archive: Archive, { agentId, withoutData }: Viewer): Archive {
  if (withoutData) return { ...archive, files: [] };
  const isOwner = agentId === undefined || agentId === archive.ownerId;
  return isOwner ? archive : { ...archive, files: archive.files.filter((name) => name !== COOKIES) };
}

/** The folder explains itself, without the index. */
function writeManifest(id: string): void {
  const { folder, device, createdAt, kinds, state, notes } = index().archive(id);
  const tabs = index().pages(id);
  writeJson(join(folder, 'tabs.json'), { device, createdAt: new Date(createdAt), kinds, state, notes, tabs });
}

const calls = {
  madeBy: (ticket: string) => index().madeBy(ticket),
  /** Two archives of one second get different names. */
  begin(archive: NewArchive, pages: NewPage[]): Archive {
    let { id } = archive;
    for (let copy = 2; index().find(id); copy++) id = `${archive.id}-${copy}`;
    index().add({ ...archive, id }, pages);
    writeManifest(id);
    return index().archive(id);
  },
  unpack(id: number, files: FileRef[]) {
    const folder = index().folderOf(index().page(id));
    return { folder, ...unpack(folder, files) };
  },
  /** Indexes what is in the page's folder. */
  recordCapture(id: number, change: Partial<NewPage>, origins: string[]): void {
    const page = index().page(id);
    const content = { origins, text: textOf(index(), page, 'text.txt', 'whole.md') };
    index().updatePages([id], { ...change, files: namesIn(index().folderOf(page)) }, content);
  },
  updatePages: (ids: number[], change: Partial<NewPage>) => index().updatePages(ids, change),
  addFiles(id: string, files: FileRef[], notes: string[]): void {
    moveInto(index().archive(id).folder, files);
    index().update(id, { files: files.map(({ name }) => name), notes });
  },
  /** `why` is set when it did not run to its end. */
  end(id: string, why?: string): void {
    const pending = index()
      .pages(id)
      .flatMap((page) => (page.status === 'pending' ? [page.id] : []));
    index().updatePages(pending, { status: 'skipped', reason: 'The archive was stopped first.' });
    const { notes } = index().archive(id);
    index().update(id, why === undefined ? { state: 'done' } : { state: 'stopped', notes: [...notes, why] });
    writeManifest(id);
  },
  writeManifest,
  update: (id: string, change: Partial<NewArchive>) => index().update(id, change),
  remove(id: string): void {
    rmSync(index().archive(id).folder, { recursive: true, force: true });
    index().remove(id);
  },

  list: (viewer: Viewer) =>
    Array.from(index().openTo(viewer).values(), (archive) => summarize(index(), forViewer(archive, viewer), viewer)),
  open: (id: string, viewer: Viewer) => ({
    archive: summarize(index(), forViewer(index().archive(id, viewer), viewer), viewer),
    pages: index().pages(id, viewer),
  }),
  pages: (ids: number[], viewer: Viewer): SavedPage[] => index().pagesNumbered(ids, viewer),
  read(id: number, cursor: string | undefined, viewer: Viewer) {
    const page = index().page(id, viewer);
    return { page, ...pageOfText(textOf(index(), page, 'content.md', 'text.txt', 'main.md'), cursor) };
  },
  excerpts: (ids: number[], length: number): string[] =>
    ids.map((id) => textOf(index(), index().page(id), 'content.md', 'text.txt', 'main.md').slice(0, length)),
  copyOut(source: string | number, name: string, to: string, viewer: Viewer): Copied {
    if (typeof source === 'string')
      return copyOut(forViewer(index().archive(source, viewer), viewer), name, to, viewer);
    const page = index().page(source, viewer);
    return copyOut({ ...page, folder: index().folderOf(page) }, name, to, viewer);
  },
  view: (id: number, viewer: Viewer) => viewOf(index(), id, viewer),
  search: (request: Parameters<typeof search>[2], viewer: Viewer) => search(index(), viewer, request),
};

export type ArchiveCalls = typeof calls;

serveCalls(calls);
