import { inParallel } from '../../../shared/archive/pool.ts';
import type { SavedPage } from '../../../shared/archive/records.ts';
import type { Device } from '../devices/device.ts';
import { isCut, type Run } from './saving.ts';

const AT_ONCE = 8;

function tabOf(device: Device, { tab }: SavedPage): ReturnType<Device['mirror']['numbered']> {
  return device.mirror.numbered(Number(tab.split('/').at(-1)));
}

async function close({ job }: Run, device: Device, page: SavedPage): Promise<SavedPage['closing']> {
  const url = tabOf(device, page)?.state.url;
  if (url === undefined) return 'closed';
  if (isCut(page.url) || !(isCut(url) ? page.url.startsWith(url) : page.url === url)) return 'moved';
  // Unsaved input raises a card, which stays for the person to answer.
  const outcome = await job.dispatch('browser_tab_close', { tab: page.tab }, { step: `close:${page.id}` });
  return ({ done: 'closed', pending: 'unsaved_input', failed: 'refused' } as const)[outcome.status];
}

/** Closes the tabs that were saved in full and still show what was saved. */
export async function closeSaved(run: Run, device: Device, pages: SavedPage[]): Promise<void> {
  const { job, archives } = run;
  const saved = pages.filter(({ status, closing }) => status === 'ok' && !closing);
  const closing = new Set(saved.map((page) => tabOf(device, page)));
  if (saved.length > 0 && device.mirror.list().every((tab) => closing.has(tab))) {
    // A browser quits with its last tab.
    const blank = { device: device.name, url: 'about:blank', pinned: false, asleep: false };
    await job.run('restore_tab', blank, { step: 'blank' });
  }
  await inParallel(saved, AT_ONCE, async (page) => {
    await archives.change('updatePages', [page.id], { closing: await close(run, device, page) });
  });
}
