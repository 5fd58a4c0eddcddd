import type { CoreOps, PageHandlers } from '../../../shared/page/core.ts';
import { awaitFrame, contentBox, expectFrame, frameOwner, seenFrameNumbers } from './frames.ts';
import { inOnePass } from './pass.ts';
import { describe } from './refs.ts';
import { resolveTarget } from './targets.ts';

export const coreOps: PageHandlers<CoreOps> = {
  checkTarget: ({ target }) => describe(resolveTarget(target)),
  expectFrame({ token, frame }) {
    expectFrame(token, frame);
    return null;
  },
  greetParent({ token }) {
    parent.postMessage(token, '*');
    return origin;
  },
  async awaitFrame({ token }) {
    await awaitFrame(token);
    return null;
  },
  seenFrames: () => inOnePass(seenFrameNumbers),
  frameBox: ({ frame }) => contentBox(frameOwner(frame)),
};
