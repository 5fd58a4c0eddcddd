import type { Box } from '../../../shared/page/core.ts';
import type { Scene } from '../../../shared/page/see.ts';
import type { Caller } from '../pages/call.ts';
import { childFrames, type Frame } from '../pages/frames.ts';
import { callSee } from './call.ts';

/** A tab with all its frames, in the CSS pixels of the top viewport. */
export interface Stage extends Omit<Scene, 'secrets' | 'frames'> {
  /** Secret fields, and every frame that is denied or did not answer. */
  blanks: Box[];
  /** The frames that may be seen, the top one included. */
  open: Frame[];
}

export interface StageRequest {
  target?: { frame: Frame; target: string };
  labels?: 'viewport' | 'page';
}

export function overlap(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Puts a child frame's stage into its box. */
function nest(outer: Stage, inner: Stage, within: Box): void {
  const [scaleX, scaleY] = [within.width / inner.viewport.width, within.height / inner.viewport.height];
  // A frame that is turned or skewed has no simple place for its secrets.
  if (inner.blanks.length > 0 && !(Math.abs(scaleX - scaleY) < 0.03)) outer.blanks.push(within);
  const placed = ({ x, y, width, height }: Box): Box | undefined =>
    overlap(within, {
      x: within.x + x * scaleX,
      y: within.y + y * scaleY,
      width: width * scaleX,
      height: height * scaleY,
    });
  outer.blanks.push(...inner.blanks.flatMap((box) => placed(box) ?? []));
  for (const { box, ref } of inner.labels) {
    const label = placed(box);
    if (label) outer.labels.push({ box: label, ref });
  }
  outer.target ??= inner.target && placed(inner.target);
  outer.open.push(...inner.open);
}

export async function measure(job: Caller, frame: Frame, request: StageRequest = {}): Promise<Stage> {
  const target = request.target?.frame.documentId === frame.documentId ? request.target.target : undefined;
  const look = (): Promise<Scene> => callSee(job, frame, 'scene', { target, labels: request.labels });
  let scene = await look();
  const children = scene.frames.length > 0 ? await childFrames(job, frame) : [];
  // Frames that have only now greeted their parent had no number in the first answer.
  if (children.some((child) => !scene.frames.some(({ number }) => number === child.number))) scene = await look();
  const { secrets, frames, ...rest } = scene;
  const stage: Stage = { ...rest, blanks: secrets, open: [frame] };
  const inner = await Promise.all(
    frames.map(async ({ number }) => {
      const child = children.find((reachable) => reachable.number === number);
      return child && measure(job, child, request).catch(() => undefined);
    }),
  );
  for (const [index, { box }] of frames.entries()) {
    const nested = inner[index];
    if (nested) nest(stage, nested, box);
    else if (box.width > 0 && box.height > 0) stage.blanks.push(box);
  }
  return stage;
}
