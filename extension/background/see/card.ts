import { Failure } from '../../../shared/failure.ts';
import type { Box } from '../../../shared/page/core.ts';
import type { Job } from '../job.ts';
import { topFrame } from '../pages/frames.ts';
import { captureScreen, isOnScreen, noPicture, quotaWait } from './capture.ts';
import { dataUrl, draw, encode } from './draw.ts';
import { awaitPaint, shoot, viewportOf } from './shoot.ts';

const LONGEST_SIDE = 960;

/**
 * A data URL of the viewport with `box` outlined, for an approval card. There is none when it would take the debugger,
 * the focus or a wait.
 */
export async function cardPicture(job: Job, box: Box): Promise<string | undefined> {
  try {
    if (!(await isOnScreen(job.tab.id))) return undefined;
    const top = await topFrame(job, job.tab.id);
    const { shot, stage } = await shoot(job, top, {}, async ({ screen }) => {
      if (quotaWait() > 0) throw noPicture('too many were taken just now');
      await awaitPaint(job, top);
      return { data: await captureScreen(job), ...screen };
    });
    const canvas = await draw(shot, { area: viewportOf(stage), blanks: stage.blanks, outline: box });
    return await dataUrl(await encode(canvas, LONGEST_SIDE));
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
