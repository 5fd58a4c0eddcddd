import type { archiveCommands } from '../../../shared/commands/archive.ts';
import { dataKind } from '../../../shared/commands/data.ts';
import { messageOf } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { redactUrlsIn } from '../../../shared/privacy/text.ts';
import { readCookies } from '../data/handlers.ts';
import { listData } from '../data/lists.ts';
import type { Handlers, Job } from '../job.ts';
import { putToSleep, whileAwake } from './sleep.ts';
import { captureTab } from './tab.ts';

const TITLE_MS = 5000;

/** A tab that is unloaded before its page has committed would forget its address. */
async function sleepOnceLoaded(job: Job, tabId: number): Promise<void> {
  const loaded = Promise.withResolvers<boolean>();
  const onLoad = (event: { tabId: number; frameId: number }): void => {
    if (event.tabId === tabId && event.frameId === 0) loaded.resolve(true);
  };
  chrome.webNavigation.onDOMContentLoaded.addListener(onLoad);
  AbortSignal.any([job.signal, AbortSignal.timeout(TITLE_MS)]).addEventListener('abort', () => loaded.resolve(false));
  const isLoaded = await loaded.promise;
  chrome.webNavigation.onDOMContentLoaded.removeListener(onLoad);
  if (isLoaded) await putToSleep(tabId);
}

export const captureHandlers: Handlers<keyof typeof archiveCommands> = {
  capture_tab: ({ kinds, mayWake }, job) => whileAwake(job, mayWake, () => captureTab(job, kinds)),

  async capture_profile({ lists, cookies }, job) {
    const sources = [
      ...(lists ? dataKind.options : []).map((kind) => ({
        name: kind,
        read: async () => {
          const items = await listData(job, kind, { needed: LIMITS.savedListItems });
          return items.map((item) => ({ ...item, url: redactUrlsIn(item.url), title: redactUrlsIn(item.title) }));
        },
      })),
      ...(cookies ? [{ name: 'cookies', read: () => readCookies(job) }] : []),
    ];
    const files = [];
    const problems: string[] = [];
    for (const { name, read } of sources) {
      const items = await read().catch((error: unknown) => void problems.push(`${name}: ${messageOf(error)}`));
      if (items)
        files.push((await job.saveFile(`${name}.json`, 'application/json', new Blob([JSON.stringify(items)]))).id);
    }
    return { files, problems };
  },

  async restore_tab({ url, pinned, asleep }, job) {
    job.landed();
    const { id } = await chrome.tabs.create({ url, pinned, active: false });
    if (asleep && id !== undefined) await sleepOnceLoaded(job, id);
    return { tabId: id };
  },
};
