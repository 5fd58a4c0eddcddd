import type { CaptureOps } from '../../../shared/page/capture.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';
import { pageScroller, scrollerFor, scrollOnce } from '../act/scroll.ts';
import { refOf } from '../core/refs.ts';
import { resolveTarget } from '../core/targets.ts';

/** Viewers draw a little after the scroll, and nothing announces that a canvas has been drawn on. */
const DRAWING_MS = 150;

let scroller: Element | undefined;

export const scrollerOps: PageHandlers<Pick<CaptureOps, 'scrollerFind' | 'scrollerMove'>> = {
  scrollerFind({ target }) {
    scroller = scrollerFor(target === undefined ? undefined : resolveTarget(target), 'down');
    return { top: scroller.scrollTop, ref: scroller === pageScroller() ? undefined : refOf(scroller) };
  },
  async scrollerMove({ top }) {
    const element = scroller ?? pageScroller();
    const wasAtEnd = element.scrollTop + element.clientHeight >= element.scrollHeight - 1;
    const moved = scrollOnce(element, 'down', top === undefined ? undefined : top - element.scrollTop);
    if (moved) await new Promise((resolve) => setTimeout(resolve, DRAWING_MS));
    return { moved, wasAtEnd };
  },
};
