import { hash } from 'node:crypto';
import { inParallel } from '../../../../shared/archive/pool.ts';
import { catalogueNote, type CatalogueNote } from '../../../../shared/archive/records.ts';
import type { Sending } from '../../../../shared/console/archive.ts';
import { Failure, toFailureData } from '../../../../shared/failure.ts';
import type { ModelMessage } from '../../../../shared/library/messages.ts';
import type { HubJob } from '../../dispatch/hub-jobs.ts';
import type { ModelGateway } from '../../models/gateway.ts';
import type { Services } from '../../services.ts';
import type { Archives } from '../archives.ts';
import { keptBackNow, reasonToKeep } from './sending.ts';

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

/** Each note is written as it arrives, so a run that is cut short goes on with the rest, and loses no earlier one. */
export async function describePages(
  services: Services,
  archives: Archives,
  archive: string,
  sending: Sending,
  job: HubJob,
): Promise<void> {
  const { store, change } = archives;
  await change('update', archive, { approvedSending: sending.fingerprint });
  await change('updatePages', sending.empty, { note: 'no_content' });

  // Notes that were made for other interests, or by another model, are made again.
  const describedWith = hash('sha256', JSON.stringify([sending.model, sending.instructions]));
  const open = sending.items.filter(({ page }) => page.describedWith !== describedWith);
  const total = sending.items.length;
  let progress = total - open.length;
  try {
    await inParallel(open, AT_ONCE, async ({ page: { id }, text }) => {
      // The person may have denied or excluded its site since they saw it.
      const [page] = await store.call('pages', [id], archives.viewerOf(job.agent));
      if (page && !reasonToKeep(page, keptBackNow(services))) {
        const note = await describe(services.models, sending, text, job);
        await change(
          'updatePages',
          [id],
          note ? { note, describedWith } : { note: 'failed', describedWith: undefined },
        );
      }
      job.progress({ progress: ++progress, total, message: 'Describing tabs' });
    });
  } finally {
    await store.call('writeManifest', archive);
  }
}
