import type { Held, Progress } from '../../../shared/page/act.ts';
import { refuseIfDialogOpen } from '../debugger/session.ts';
import { hasCode } from '../pages/call.ts';
import { topFrame } from '../pages/frames.ts';
import { linkTo } from '../pages/link.ts';
import type { Scene } from './scene.ts';

const WORK_MS = 5000;
const NAVIGATION_MS = 20_000;
/** After a new page is parsed: for its images, and for the data that its scripts ask for. */
const LOAD_MS = 1000;
const DATA_MS = 2000;
/** For the browser to tell us of a navigation, tab or download that the page says it has begun. */
const ANNOUNCED_MS = 1000;
const POLL_MS = 8;

async function progressOf(scene: Scene, wrapUp: Held[] | undefined): Promise<Progress[]> {
  const loading = scene.activity.isLoading('script');
  const all = [...scene.frames.values()].map(async (frame) => {
    try {
      return await scene.call(frame, 'progress', {
        loading,
        fetched: scene.activity.freshScripts(frame.frameId),
        wrapUp,
      });
    } catch (error) {
      if (!hasCode(error, 'page_changed', 'page_unavailable')) throw error;
      scene.frames.delete(frame.documentId);
      if (frame.number === 0) scene.seen.started = 'navigation';
      return { busy: false, lateProbe: false };
    }
  });
  return Promise.all(all);
}

/** The new page has run what was queued at its load, and still asks for nothing. */
async function hasArrived(scene: Scene): Promise<boolean> {
  const { activity, job } = scene;
  try {
    const { status } = await scene.call(await topFrame(job, activity.tabId), 'arrived', {});
    activity.status = status;
  } catch (error) {
    // Whatever keeps us out of the page will be told by the view of it.
    if (hasCode(error, 'dialog_open') || job.signal.aborted) throw error;
    return !hasCode(error, 'page_changed');
  }
  return !activity.isLoading('script', 'xmlhttprequest');
}

/** Waits for a navigation that is under way. Returns false if the old page stays after all. */
async function followNavigation(scene: Scene): Promise<boolean> {
  const { activity } = scene;
  const giveUpAt = Date.now() + NAVIGATION_MS;
  const readsPage = scene.shows !== 'address';
  while (activity.navigation && !activity.closed) {
    await refuseIfDialogOpen(activity.tabId);
    const { navigation } = activity;
    const { stage, since } = navigation;
    if (stage === 'failed') return true;
    if (stage === 'dropped') return activity.navigated;
    // The page script is sent while the page still loads. A refusal shows when the page is read.
    if (activity.navigated && readsPage)
      topFrame(scene.job, activity.tabId)
        .then(linkTo)
        .catch(() => undefined);
    const waited = stage === 'parsed' || stage === 'loaded' ? Date.now() - since : 0;
    const isLoaded = stage === 'loaded' || waited > LOAD_MS;
    const isQuiet = isLoaded && !activity.isLoading('script', 'xmlhttprequest');
    if (isQuiet && (!readsPage || (await hasArrived(scene))) && activity.navigation === navigation) return true;
    if (waited > DATA_MS || Date.now() > giveUpAt) return (scene.stillBusy = true);
    await activity.next(POLL_MS * 4);
  }
  return activity.closed;
}

/** Whether the browser has yet to confirm something that the page has begun. */
function awaitsBrowser({ activity, seen }: Scene): boolean {
  const { navigation, download, openedTab, movedWithinPage } = activity;
  if (seen.popup?.blocked === false && !openedTab) return true;
  if (download) return download.effect.name === undefined;
  if (navigation?.stage === 'dropped') return true;
  return seen.started === 'download' || (seen.started === 'navigation' && !navigation && !movedWithinPage);
}

/** The browser blocks popups from synthetic input, so the tab that the person's click would have opened is made here. */
async function openBlockedPopup({ job, activity, notes }: Scene, url: string): Promise<void> {
  // The page meant to fill it, or to send it somewhere later.
  if (url === 'about:blank') {
    notes.push('The page tried to open a window, which the browser denies to synthetic input. Use browser_ask_user.');
    return;
  }
  if (!job.allows(url, 'change')) {
    notes.push('The page tried to open an address that is closed to agents.');
    return;
  }
  const { id } = await chrome.tabs.create({ url, active: false, openerTabId: job.tab.id, windowId: job.tab.windowId });
  if (id !== undefined) await activity.adoptTab(id, url);
}

/**
 * Waits for the work that the action started, and for nothing else. Past a cap it sets `stillBusy`. The last wait of
 * an action passes `wrapUp`, the fields that it will read back.
 */
export async function settle(scene: Scene, wrapUp?: Held[]): Promise<void> {
  const { activity, seen } = scene;
  const giveUpAt = Date.now() + WORK_MS;
  let announcedAt: number | undefined;
  let mayWrapUp = scene.frames.size === 1 && scene.shows === 'changes' && scene.text === undefined;
  for (let round = 0; !activity.closed; round += 1) {
    if (activity.navigation && (await followNavigation(scene))) return;
    const all = await progressOf(scene, mayWrapUp ? wrapUp : undefined);
    for (const { started, dialog, popup, chooser } of all) {
      if (popup?.blocked && !seen.popup) await openBlockedPopup(scene, popup.url);
      seen.started ??= started;
      seen.dialog ??= dialog;
      seen.popup ??= popup;
      seen.chooser ??= chooser;
    }
    // A late probe misses requests, so the browser's own list stands in.
    const types = all.some(({ lateProbe }) => lateProbe) ? ['script', 'xmlhttprequest'] : ['script'];
    const navigates = activity.navigation !== undefined && activity.navigation.stage !== 'dropped';
    const busy = navigates || all.some((one) => one.busy) || activity.isLoading(...types) || activity.placing > 0;
    const awaits = awaitsBrowser(scene) && Date.now() < (announcedAt ??= Date.now()) + ANNOUNCED_MS;
    if (!busy && !awaits) {
      scene.wrapped = all[0]?.wrapped;
      return;
    }
    // The page thinks that it is quiet while the browser knows better, and would write a report for each round.
    mayWrapUp &&= !all[0]?.wrapped;
    if (Date.now() > giveUpAt && !navigates) {
      scene.stillBusy = busy;
      return;
    }
    await refuseIfDialogOpen(activity.tabId);
    // A render in slices is over within a trip or two, so the first rounds follow each other at once.
    if (round > 1) await activity.next(POLL_MS);
  }
}
