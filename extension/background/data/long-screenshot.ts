import type { InputOf, OutputOf } from '../../../shared/commands/catalogue.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { callCapture, TIDYING } from '../capture/call.ts';
import { holdDebugger } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { hasCode } from '../pages/call.ts';
import { pageOf } from '../pages/frames.ts';
import { frameOf } from '../pages/targets.ts';
import { screenshot } from '../see/screenshot.ts';

const PER_PAGE_MS = 5000;

type Result = OutputOf<'browser_long_screenshot'>;

export async function saveScreenshot(job: Job, name: string, target?: string): Promise<Result['files'][number]> {
  const { data, mimeType } = await screenshot({ tab: '', target }, job);
  return job.saveFile(name, mimeType, new Blob([Uint8Array.fromBase64(data)]));
}

/** A hidden tab draws nothing on a scroll until the debugger lends it focus. */
async function keepDrawing(job: Job): Promise<() => void> {
  try {
    return job.tab.active ? () => undefined : (await holdDebugger(job)).release;
  } catch (error) {
    if (hasCode(error, 'debugger_unavailable')) return () => undefined;
    throw error;
  }
}

/** From where the element stands to its end. It is then put back. */
export async function longScreenshot(input: InputOf<'browser_long_screenshot'>, job: Job): Promise<Result> {
  const { target, pages = LIMITS.longScreenshotPages } = input;
  const top = await pageOf(job);
  const frame = target === undefined ? top : await frameOf(job, target);
  const { url, title } = await callCapture(job, top, 'identify', null);
  const start = await callCapture(job, frame, 'scrollerFind', { target });
  const files = [];
  const release = await keepDrawing(job);
  try {
    for (;;) {
      job.extend(PER_PAGE_MS);
      files.push(await saveScreenshot(job, `page-${String(files.length + 1).padStart(2, '0')}.jpg`, start.ref));
      job.progress({ progress: files.length });
      const { moved, wasAtEnd } = await callCapture(job, frame, 'scrollerMove', {});
      if (!moved) return { url, title, files, stopped: wasAtEnd ? 'end' : 'stuck' };
      if (files.length === pages) return { url, title, files, stopped: 'limit' };
    }
  } finally {
    await callCapture(TIDYING, frame, 'scrollerMove', { top: start.top }).catch(() => undefined);
    release();
  }
}
