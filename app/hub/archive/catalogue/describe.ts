import { inParallel } from '../../../../shared/archive/pool.ts';
import { catalogueNote, type CatalogueNote } from '../../../../shared/archive/records.ts';
import type { Sending } from '../../../../shared/console/archive.ts';
import { Failure, toFailureData } from '../../../../shared/failure.ts';
import type { ModelMessage } from '../../../../shared/library/messages.ts';
import type { HubJob } from '../../dispatch/hub-jobs.ts';
import type { ModelGateway } from '../../models/gateway.ts';
import type { Archives } from '../archives.ts';

const AT_ONCE = 4;
const AGAIN = 'Answer with the JSON object alone, with all five keys.';

/** Models like to wrap JSON in a fence or a sentence. */
function noteIn(text: string): CatalogueNote | undefined {
  try {
    return catalogueNote.parse(JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)));
  } catch {
    return undefined;
  }
}

async function describe(
  models: ModelGateway,
  sending: Sending,
  text: string,
  job: HubJob,
): Promise<CatalogueNote | undefined> {
  const ask = async (...messages: ModelMessage[]): Promise<string> => {
    const { host, model } = models.require();
    if (host !== sending.host || model !== sending.model)
      throw new Failure('model_changed', 'Another model was chosen meanwhile. Start the catalogue again.');
    try {
      return (await models.ask({ instructions: sending.instructions, messages, signal: job.signal })).text;
    } catch (error) {
      // One page that a model will not touch says nothing of the others.
      if (toFailureData(error).code === 'model_declined') return '';
      throw error;
    }
  };
  const first = await ask({ role: 'user', text });
  return noteIn(first) ?? noteIn(await ask({ role: 'user', text: `${text}\n\n${AGAIN}` }));
}

/** Each note is written as it arrives, so a run that is cut short goes on with the rest. */
export async function describePages(
  models: ModelGateway,
  archives: Archives,
  archive: string,
  sending: Sending,
  job: HubJob,
): Promise<void> {
  const { store, change } = archives;
  const { archive: before } = await store.call('open', archive, archives.viewerOf(job.agent));
  // Notes that were made for other interests, or by another model, are made again.
  const asked = JSON.stringify([sending.model, sending.instructions]);
  const ids = sending.items.map(({ page }) => page.id);
  if (before.describedWith !== asked) await change('updatePages', ids, { note: undefined });
  await change('update', archive, { approvedSending: sending.fingerprint, describedWith: asked });
  await change('updatePages', sending.empty, { note: 'no_content' });

  const open = sending.items.filter(({ page }) => before.describedWith !== asked || typeof page.note !== 'object');
  let progress = ids.length - open.length;
  try {
    await inParallel(open, AT_ONCE, async ({ page, text }) => {
      // The person may have denied its site since the run began.
      if ((await store.call('pages', [page.id], archives.viewerOf(job.agent))).length === 0) return;
      await change('updatePages', [page.id], { note: (await describe(models, sending, text, job)) ?? 'failed' });
      job.progress({ progress: ++progress, total: ids.length, message: 'Describing tabs' });
    });
  } finally {
    await store.call('writeManifest', archive);
  }
}
