import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { offsetOf, pageOfText, TEXT_PER_PAGE } from '../../../shared/archive/paging.ts';
import type { InputOf, OutputOf } from '../../../shared/commands/catalogue.ts';
import type { Fetched } from '../../../shared/commands/data.ts';
import type { FileRef } from '../../../shared/commands/results.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import type { Converter } from '../archive/converter.ts';
import { outputOf, type HubJob } from '../dispatch/hub-jobs.ts';
import type { Services } from '../services.ts';

type Request = InputOf<'browser_fetch'>;
type Result = OutputOf<'browser_fetch'>;

/** Has the device fetch it. While that waits for a person, so does this job's own ticket. */
async function fetchOnDevice({ tickets }: Services, { url, tab, maxMb }: Request, job: HubJob): Promise<Fetched> {
  const [name, input] = tab
    ? ['fetch_from_tab', { url, maxMb, tab }]
    : ['fetch_from_extension', { url, maxMb, device: job.device?.name }];
  const first = await job.dispatch(name, input, { step: 'fetch' });
  if (first.status !== 'pending') return outputOf(first);
  job.waitsForPerson(tickets.find(first.ticket)?.card);
  const last = await job.dispatch(name, input, { step: 'fetch', throughApproval: true });
  job.waitsForPerson(undefined);
  return outputOf(last);
}

/** The cursor names the file of text and a byte in it, so that reading on fetches nothing, and reads no more than a page. */
async function pageOfFile(file: FileRef, offset?: string): Promise<Pick<Result, 'text' | 'cursor'>> {
  const start = offsetOf(offset);
  // UTF-8 takes at most three bytes for each unit of a string, so this is more than a page.
  const bytes = await buffer(createReadStream(file.path, { start, end: start + 4 * TEXT_PER_PAGE }));
  const { text, cursor } = pageOfText(bytes.toString(), undefined);
  return { text, cursor: cursor && `${file.id}.${start + Buffer.byteLength(text)}` };
}

async function readOn({ files }: Services, cursor: string, { agent }: HubJob): Promise<Result> {
  const [id = '', offset = ''] = cursor.split('.');
  const file = files.find(agent.id, id);
  if (!file?.name.endsWith('.text.txt'))
    throw new Failure('invalid_cursor', 'That cursor is not from browser_fetch, or is too old. Call it without one.');
  return { url: files.sourcesOf(file)[0] ?? '', files: [], notes: [], ...(await pageOfFile(file, offset)) };
}

export async function fetchUrl(services: Services, converter: Converter, input: Request, job: HubJob): Promise<Result> {
  if (input.cursor !== undefined) return readOn(services, input.cursor, job);
  const { url, status, contentType, file: sent, notes } = await fetchOnDevice(services, input, job);
  // The path is the hub's own, whatever the device says.
  const file = services.files.find(job.agent.id, sent.id);
  if (!file) throw new Failure('transfer_lost', 'The file was lost on the way. Call again.');
  await services.files.addSources(file, [new URL(url).origin]);
  const result = { url, status, notes, files: [{ ...file, mimeType: sent.mimeType }], text: '' };
  const extracted = await services.files.create(job.agent.id, 'fetched.text.txt', 'text/plain', url);
  const { ref } = extracted;
  const hasText = await converter
    .convert('extractText', file.path, contentType, url, ref.path)
    .catch((error: unknown) => {
      notes.push(messageOf(error));
      return false;
    });
  const page = hasText ? await pageOfFile(ref) : undefined;
  if (page?.cursor) result.files.push({ ...ref, size: (await stat(ref.path)).size });
  else await extracted.discard();
  return { ...result, ...page };
}
