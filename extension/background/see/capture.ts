import { Failure, messageOf } from '../../../shared/failure.ts';
import type { Box } from '../../../shared/page/core.ts';
import { keepDrawn, type Send } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { getTab } from '../tab-cache.ts';

export const QUALITY = 80;
const CAPTURE_MS = 8000;
/** `captureVisibleTab` may be called twice a second. */
const QUOTA = { calls: 2, milliseconds: 1050 };

let recentCalls: number[] = [];

export function noPicture(cause: string): Failure {
  return new Failure(
    'screenshot_unavailable',
    `No picture could be taken: ${cause}. Use browser_snapshot, or browser_tab_activate first.`,
  );
}

/** A window that is minimised or asleep draws nothing, and the browser then waits for ever. */
async function inTime<Result>(job: Job, capture: Promise<Result>): Promise<Result> {
  const signal = AbortSignal.any([job.signal, AbortSignal.timeout(CAPTURE_MS)]);
  const late = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () =>
      reject(job.signal.aborted ? job.signal.reason : noPicture('the tab is not being drawn')),
    );
  });
  try {
    return await Promise.race([capture, late]);
  } catch (error) {
    throw error instanceof Failure || job.signal.aborted ? error : noPicture(`the browser said "${messageOf(error)}"`);
  }
}

export async function isOnScreen(tabId: number): Promise<boolean> {
  const { active, windowId } = await getTab(tabId);
  return active && (await chrome.windows.get(windowId)).state !== 'minimized';
}

/** How long until the browser allows another `captureScreen`. */
export function quotaWait(): number {
  recentCalls = recentCalls.filter((time) => time > Date.now() - QUOTA.milliseconds);
  return recentCalls.length < QUOTA.calls ? 0 : (recentCalls[0] ?? 0) + QUOTA.milliseconds - Date.now();
}

/** A base64 JPEG of the job's tab, without the debugger. The browser pictures a window, so any switch of tabs voids it. */
export async function captureScreen(job: Job): Promise<string> {
  let switched = false;
  const onSwitch = (): void => void (switched = true);
  chrome.tabs.onActivated.addListener(onSwitch);
  try {
    recentCalls.push(Date.now());
    const before = await getTab(job.tab.id);
    const url = await inTime(job, chrome.tabs.captureVisibleTab(before.windowId, { format: 'jpeg', quality: QUALITY }));
    const after = await chrome.tabs.get(job.tab.id);
    if (switched || !before.active || !after.active || after.windowId !== before.windowId)
      throw noPicture('the person switched tabs');
    return url.slice(url.indexOf(',') + 1);
  } finally {
    chrome.tabs.onActivated.removeListener(onSwitch);
  }
}

/** A base64 JPEG of the viewport, or of `area`, which is in the document's CSS pixels and may reach beyond it. */
export async function captureByDebugger(job: Job, send: Send, onScreen: boolean, area?: Box): Promise<string> {
  const zoom = area ? await chrome.tabs.getZoom(job.tab.id) : 1;
  const clip = area && {
    x: area.x * zoom,
    y: area.y * zoom,
    width: area.width * zoom,
    height: area.height * zoom,
    scale: 1,
  };
  const options = {
    format: 'jpeg',
    quality: QUALITY,
    optimizeForSpeed: true,
    clip,
    captureBeyondViewport: area !== undefined,
  };
  const capture = async (): Promise<string> => {
    await keepDrawn(job.tab.id, !onScreen);
    return (await send<{ data: string }>('Page.captureScreenshot', options)).data;
  };
  return inTime(job, capture());
}
