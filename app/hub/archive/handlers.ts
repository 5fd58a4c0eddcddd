import mime from 'mime';
import { pageOfList } from '../../../shared/archive/paging.ts';
import { inParallel } from '../../../shared/archive/pool.ts';
import type { archiveCommands } from '../../../shared/commands/archive.ts';
import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import type { FileRef } from '../../../shared/commands/results.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import type { HubHandlers, HubJob } from '../dispatch/hub-jobs.ts';
import { UNKNOWN_TYPE } from '../files/files.ts';
import type { Services } from '../services.ts';
import type { Archives } from './archives.ts';
import { catalogueHandlers } from './catalogue/handlers.ts';
import { createArchive } from './create.ts';
import { listedArchive, listedPage } from './listed.ts';

const PER_PAGE = { hits: 10, archives: 20, pages: 50 };
const OPENING_AT_ONCE = 4;
/** More tabs than this are put to sleep as they load, or reopening an archive would swamp the browser. */
const OPENED_AWAKE = 10;

export function archiveHandlers(services: Services, archives: Archives): HubHandlers<keyof typeof archiveCommands> {
  const { store } = archives;

  async function copyOut({ agent }: HubJob, source: string | number, name: string): Promise<FileRef> {
    const copy = await services.files.create(agent.id, name, mime.getType(name) ?? UNKNOWN_TYPE);
    try {
      const { size, sources } = await store.call('copyOut', source, name, copy.ref.path, archives.viewerOf(agent));
      await services.files.addSources(copy.ref, sources);
      return { ...copy.ref, size };
    } catch (error) {
      await copy.discard();
      throw error;
    }
  }

  return {
    ...catalogueHandlers(services, archives),
    archive_create: (input, job) => createArchive(services, archives, input, job),
    archive_search: (input, { agent }) =>
      store.call('search', { ...input, limit: PER_PAGE.hits }, archives.viewerOf(agent)),

    async archive_read({ archive: id, page: number, file, cursor }, job) {
      const viewer = archives.viewerOf(job.agent);
      if (number !== undefined) {
        const { page, ...text } = await store.call('read', number, cursor, viewer);
        const { url, title, files: names } = page;
        return { url, title, ...(file ? { file: await copyOut(job, number, file) } : { names, ...text }) };
      }
      if (id !== undefined) {
        if (file) return { file: await copyOut(job, id, file) };
        const { archive, pages } = await store.call('open', id, viewer);
        const listed = pageOfList(pages, cursor, PER_PAGE.pages);
        return { archives: [listedArchive(archive)], pages: listed.items.map(listedPage), cursor: listed.cursor };
      }
      if (file) throw new Failure('invalid_arguments', 'Give the archive or the page that the file belongs to.');
      const listed = pageOfList(await store.call('list', viewer), cursor, PER_PAGE.archives);
      return { archives: listed.items.map(listedArchive), cursor: listed.cursor };
    },

    async archive_reopen(input, job) {
      const ids = [...new Set(input.pages)];
      const found = await store.call('pages', ids, archives.viewerOf(job.agent));
      const pages = new Map(found.map((page) => [page.id, page]));
      const { opened, failed }: OutputOf<'archive_reopen'> = { opened: [], failed: [] };
      await inParallel(ids, OPENING_AT_ONCE, async (id) => {
        try {
          const page = pages.get(id);
          if (!page) throw new Failure('no_such_page', 'There is no such page.');
          const { url, pinned } = page;
          const request = { device: job.device?.name, url, pinned, asleep: ids.length > OPENED_AWAKE };
          const { tab = '' } = await job.run('restore_tab', request, { step: String(id) });
          opened.push({ page: id, tab });
        } catch (error) {
          job.signal.throwIfAborted();
          failed.push({ page: id, reason: toFailureData(error).message });
        }
        job.progress({ progress: opened.length + failed.length, total: ids.length });
      });
      return { opened, failed };
    },
  };
}
