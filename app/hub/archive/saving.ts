import { join } from 'node:path';
import { pageKey } from '../../../shared/archive/overview.ts';
import type { Archive, SavedPage } from '../../../shared/archive/records.ts';
import type { InputOf, OutputOf } from '../../../shared/commands/catalogue.ts';
import type { FileRef } from '../../../shared/commands/results.ts';
import { Failure, messageOf, toFailureData } from '../../../shared/failure.ts';
import type { HubJob } from '../dispatch/hub-jobs.ts';
import { pageOf } from '../dispatch/review.ts';
import type { Services } from '../services.ts';
import type { Archives } from './archives.ts';
import type { NewPage } from './store/index-db.ts';

/** How often a failure is worth trying. Most say only that the connection or the hub went away mid-way. */
const ATTEMPTS: Record<string, number> = {
  hub_offline: 8,
  transfer_lost: 8,
  cancelled: 4,
  key_reused: 4,
  page_changed: 3,
  page_unresponsive: 2,
};
/** A tab that has moved out of reach must look like one that has closed. */
const GONE = new Set(['no_such_tab', 'site_refused', 'person_needed', 'not_allowed', 'out_of_scope']);
/** No other tab would fare better. */
const ENDS_THE_RUN = new Set(['disk_full', 'stopped', 'device_paused', 'extension_outdated', 'hub_stopping']);

export interface Run {
  services: Services;
  archives: Archives;
  job: HubJob;
  archive: Archive;
  input: InputOf<'archive_create'>;
}

type Sent = OutputOf<'capture_tab'>;

/** Each attempt is a named step, so that after a restart the job rejoins the one that the device still has. */
async function receive(
  { services, job }: Run,
  step: string,
  ask: (step: string) => Promise<Sent>,
): Promise<{ files: FileRef[]; problems: string[] }> {
  for (let attempt = 1; ; attempt++) {
    try {
      const { files: ids, problems } = await ask(`${step}:${attempt}`);
      const files = ids.flatMap((id) => services.files.find(job.agent.id, id) ?? []);
      if (files.length < ids.length) throw new Failure('transfer_lost', 'Its files were lost on the way.');
      return { files, problems };
    } catch (error) {
      job.signal.throwIfAborted();
      if (attempt >= (ATTEMPTS[toFailureData(error).code] ?? 1)) throw error;
    }
  }
}

async function capture(run: Run, page: SavedPage): Promise<void> {
  const { archives, job, archive, input } = run;
  const request = { tab: page.tab, kinds: archive.kinds, mayWake: input.wake === true };
  const { files, problems } = await receive(run, `page:${page.id}`, (step) =>
    job.run('capture_tab', request, { step }),
  );
  const { folder, url, title, origins } = await archives.store.call('unpack', page.id, files);
  const has = (name: string): boolean => files.some((file) => file.name === name);
  try {
    if (has('page.mhtml')) await archives.converter.convert('convertSavedPage', folder);
    if (has('document.pdf')) {
      const [from, to] = [join(folder, 'document.pdf'), join(folder, 'text.txt')];
      await archives.converter.convert('extractText', from, 'application/pdf', url, to);
    }
  } catch (error) {
    job.signal.throwIfAborted();
    problems.push(`conversion: ${messageOf(error)}`);
  }
  // A tab that wakes on a sign-in page has not been saved, and keeps its own address.
  // Some sites tell those two pages apart by the query alone.
  const keyOf = page.asleep ? pageKey : pageOf;
  const isSamePage = isCut(page.url) ? url.startsWith(page.url) : keyOf(url) === keyOf(page.url);
  if (!isSamePage) problems.push('The tab had gone to another page, which was saved instead.');
  const change: Partial<NewPage> = {
    ...(isSamePage && { url, title: title || page.title }),
    status: problems.length > 0 ? 'partial' : 'ok',
    reason: problems.join(' ') || undefined,
  };
  await archives.change('recordCapture', page.id, change, [url, ...origins]);
}

/** The mirror holds only the start of a very long address. */
export function isCut(url: string): boolean {
  return url.length === 4000;
}

function outcomeOf(error: unknown): Partial<NewPage> {
  const { code, message } = toFailureData(error);
  if (ENDS_THE_RUN.has(code)) throw error;
  if (GONE.has(code)) return { status: 'not_found', reason: 'The tab is no longer there.' };
  if (code === 'tab_asleep') return { status: 'skipped', reason: 'The tab is asleep.' };
  // The rest of a message is advice on other tools.
  return { status: 'failed', reason: `${code}: ${message.replace(/(?<=\.) [A-Z].*/s, '')}` };
}

/** Saves one tab, and records how that went. */
export async function savePage(run: Run, page: SavedPage): Promise<void> {
  try {
    await capture(run, page);
  } catch (error) {
    run.job.signal.throwIfAborted();
    await run.archives.change('updatePages', [page.id], outcomeOf(error));
  }
}

export async function saveProfile(run: Run): Promise<void> {
  const { archives, job, archive, input } = run;
  const request = { device: job.device?.name, lists: archive.kinds.includes('profile'), cookies: !!input.cookies };
  if ((!request.lists && !request.cookies) || archive.files.length > 0) return;
  const { files, problems } = await receive(run, 'profile', (step) =>
    job.run('capture_profile', request, { step }),
  ).catch((error: unknown) => ({ files: [], problems: [`Browser data was not saved. ${outcomeOf(error).reason}`] }));
  job.signal.throwIfAborted();
  await archives.change('addFiles', archive.id, files, [...archive.notes, ...problems]);
}
