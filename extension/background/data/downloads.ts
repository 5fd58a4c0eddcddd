import type { InputOf, OutputOf } from '../../../shared/commands/catalogue.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';
import { currentRules } from '../rules.ts';

/** An action's download can begin a little after its result. */
const START_MS = 5000;
const FINISH_MS = 30_000;

type Item = chrome.downloads.DownloadItem;

function keyOf(agent: string): string {
  return `download:${agent}`;
}

/** Remembers an agent's latest download, through a restart of the worker. */
export function creditDownload(agent: string, id: number): Promise<void> {
  return chrome.storage.session.set({ [keyOf(agent)]: id });
}

/** The site that a download came from, unless any address on its way is refused. */
export function sourceOf(job: Job, { url, finalUrl, referrer, incognito }: Item): string | undefined {
  const addresses = [finalUrl, url, referrer]
    .filter((address) => address && !address.startsWith('data:'))
    .map((address) => (address.startsWith('blob:') ? new URL(address).origin : address));
  return !incognito && addresses.every((address) => job.allows(address)) ? addresses[0] : undefined;
}

/** Looks again at each event, until `look` finds something or the time is up. */
async function watch<Found>(
  job: Job,
  event: Pick<chrome.events.Event<() => void>, 'addListener' | 'removeListener'>,
  milliseconds: number,
  look: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const end = AbortSignal.any([job.signal, AbortSignal.timeout(milliseconds)]);
  let changed = Promise.withResolvers<void>();
  const onChange = (): void => changed.resolve();
  event.addListener(onChange);
  end.addEventListener('abort', onChange);
  try {
    for (; ; await changed.promise) {
      changed = Promise.withResolvers();
      const found = await look();
      job.signal.throwIfAborted();
      if (found !== undefined || end.aborted) return found;
    }
  } finally {
    event.removeListener(onChange);
  }
}

async function start(job: Job, url: string): Promise<number> {
  job.landed();
  const id = await chrome.downloads.download({ url, saveAs: false, conflictAction: 'uniquify' });
  await creditDownload(job.agent, id);
  return id;
}

async function latestOf(job: Job): Promise<number> {
  const key = keyOf(job.agent);
  const credited = async (): Promise<number | undefined> =>
    (await chrome.storage.session.get<Record<string, number>>(key))[key];
  const id = await watch(job, chrome.storage.session.onChanged, START_MS, credited);
  if (id !== undefined) return id;
  throw new Failure('no_download', 'No action of yours has started a download. Click its link first, or give url.');
}

/** The browser follows a download's redirects by itself, so one that ends on a refused site is undone. */
async function undo(job: Job, id: number): Promise<never> {
  // A small file may finish whatever is asked.
  await chrome.downloads.cancel(id);
  const ended = await watch(job, chrome.downloads.onChanged, START_MS, async () =>
    (await chrome.downloads.search({ id })).find(({ state }) => state !== 'in_progress'),
  );
  if (ended?.state === 'complete') await chrome.downloads.removeFile(id);
  await chrome.downloads.erase({ id });
  throw new Failure('site_refused', 'The download led to an address that agents may not use. Ask the person.');
}

export async function download({ url }: InputOf<'browser_download'>, job: Job): Promise<OutputOf<'browser_download'>> {
  const id = url === undefined ? await latestOf(job) : await start(job, url);
  let item: Item | undefined;
  await watch(job, chrome.downloads.onChanged, FINISH_MS, async () => {
    [item] = await chrome.downloads.search({ id });
    return item?.state !== 'in_progress' || !sourceOf(job, item) || undefined;
  });
  if (item?.state !== 'in_progress' || !sourceOf(job, item)) await chrome.storage.session.remove(keyOf(job.agent));
  if (!item) throw new Failure('download_failed', 'The person removed the download. Ask them before you repeat it.');
  const isGenerated = item.url.startsWith('data:') && !item.referrer;
  const source = isGenerated ? 'about:blank' : (sourceOf(job, item) ?? (await undo(job, id)));
  if (item.state === 'interrupted')
    throw new Failure('download_failed', `The download stopped with ${item.error}. Check the address, or try again.`);
  return {
    url: source,
    device: currentRules()?.name ?? '',
    path: item.filename,
    mimeType: item.mime,
    size: item.bytesReceived,
    complete: item.state === 'complete',
  };
}
