import { MINUTE } from '../../../shared/duration.ts';
import { inParallel } from '../../../shared/archive/pool.ts';
import type { SavedPage } from '../../../shared/archive/records.ts';
import type { InputOf, OutputOf } from '../../../shared/commands/catalogue.ts';
import type { HubJob } from '../dispatch/hub-jobs.ts';
import type { Services } from '../services.ts';
import type { Archives } from './archives.ts';
import { closeSaved } from './closing.ts';
import { listedArchive, listedPage, tally } from './listed.ts';
import { plan } from './plan.ts';
import { savePage, saveProfile, type Run } from './saving.ts';

/** Waking a tab loads it afresh, so fewer of those go at once. */
const AT_ONCE = { awake: 4, asleep: 3 };
const TROUBLES_LISTED = 10;

async function savePending(run: Run, pages: SavedPage[]): Promise<void> {
  const pending = pages.filter(({ status }) => status === 'pending');
  let progress = pages.length - pending.length;
  const report = (): void => run.job.progress({ progress, total: pages.length, message: 'Saving tabs' });
  report();
  for (const state of ['awake', 'asleep'] as const) {
    const group = pending.filter(({ asleep }) => asleep === (state === 'asleep'));
    await inParallel(group, AT_ONCE[state], async (page) => {
      await savePage(run, page);
      progress++;
      report();
    });
  }
}

/** These jobs can outlast the time that an action may wait, and must still resume after a restart. */
export async function keepTicket({ tickets, settings }: Services, job: HubJob): Promise<void> {
  const ticket = tickets.find(job.ticket);
  if (!ticket) return;
  ticket.record.expiresAt = Date.now() + settings.current.queuedReadMinutes * MINUTE;
  await tickets.save(ticket);
}

/** The index is the job's place: run again with the same ticket, it goes on with the tabs that are still pending. */
export async function createArchive(
  services: Services,
  archives: Archives,
  input: InputOf<'archive_create'>,
  job: HubJob,
): Promise<OutputOf<'archive_create'>> {
  const device = job.device ?? services.policy.findDevice(job.agent, input.device);
  await keepTicket(services, job);
  const earlier = await archives.store.call('madeBy', job.ticket);
  job.signal.throwIfAborted();
  const archive = earlier ?? (await archives.change('begin', ...plan(services, input, job, device)));
  const run = { services, archives, job, archive, input };
  const open = (): ReturnType<typeof archives.store.call<'open'>> =>
    archives.store.call('open', archive.id, archives.viewerOf(job.agent));

  await savePending(run, (await open()).pages);
  await saveProfile(run);
  if (input.close) await closeSaved(run, device, (await open()).pages);
  job.signal.throwIfAborted();
  await archives.change('end', archive.id);

  const { archive: summary, pages } = await open();
  const troubled = pages.filter(({ status }) => status !== 'ok');
  // Sleeping tabs are many and alike, and must not crowd out a failure.
  troubled.sort((a, b) => Number(a.status === 'skipped') - Number(b.status === 'skipped'));
  return {
    archive: listedArchive(summary),
    troubled: troubled.slice(0, TROUBLES_LISTED).map(listedPage),
    missing: summary.missing.slice(0, TROUBLES_LISTED),
    closing: input.close ? tally(pages.map(({ closing }) => closing ?? 'not_saved')) : undefined,
  };
}
