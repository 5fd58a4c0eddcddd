import type { Box } from '../../../shared/page/core.ts';
import type { Job } from '../job.ts';
import type { Frame } from '../pages/frames.ts';
import { callSee } from './call.ts';
import { noPicture } from './capture.ts';
import type { Shot } from './draw.ts';
import { measure, type Stage, type StageRequest } from './stage.ts';
import { pause } from './wait.ts';

const ATTEMPTS = 3;
const PAINT_MS = 1000;

export function viewportOf({ viewport }: Stage): Box {
  return { x: 0, y: 0, ...viewport };
}

/** The screen can lag behind the page by a frame, in which a secret stands somewhere else. */
export async function awaitPaint(job: Job, top: Frame): Promise<void> {
  await Promise.race([callSee(job, top, 'painted', null), pause(PAINT_MS)]);
}

/** A viewport that shrank, as under the debugger's banner, may have cut the target off. */
function isSteady(before: Stage, after: Stage): boolean {
  const places = ({ blanks, target, viewport }: Stage): string =>
    JSON.stringify([blanks, target, target && viewport], (_, value: unknown) =>
      typeof value === 'number' ? Math.round(value) : value,
    );
  return places(before) === places(after);
}

/**
 * Takes a picture between two measurements, and again if anything to be blanked moved. The second measurement also
 * proves that the tab still shows the same document.
 */
export async function shoot(
  job: Job,
  top: Frame,
  request: StageRequest,
  capture: (stage: Stage) => Promise<Shot>,
): Promise<{ shot: Shot; stage: Stage }> {
  let stage = await measure(job, top, request);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = stage;
    const shot = await capture(before);
    stage = await measure(job, top, request);
    if (isSteady(before, stage)) return { shot, stage };
  }
  throw noPicture('the target, a secret field or a closed frame keeps moving');
}
