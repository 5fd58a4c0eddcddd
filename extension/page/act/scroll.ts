import type { Direction } from '../../../shared/page/act.ts';
import { closest, parentOf } from '../core/tree.ts';
import { hitAt } from './aim.ts';

/** A step leaves a little of the last view in sight. */
const PAGE_FRACTION = 0.9;
const LINE_PIXELS = 40;
const SEARCHED_ELEMENTS = 300;
const KEY_SCROLLS: Record<string, [Direction, number?]> = {
  ArrowDown: ['down', LINE_PIXELS],
  ArrowUp: ['up', LINE_PIXELS],
  ArrowLeft: ['left', LINE_PIXELS],
  ArrowRight: ['right', LINE_PIXELS],
  PageDown: ['down'],
  PageUp: ['up'],
  ' ': ['down'],
  Home: ['top'],
  End: ['bottom'],
};

export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function isSideways(direction: Direction): boolean {
  return direction === 'left' || direction === 'right';
}

function scrolls(element: Element, direction: Direction): boolean {
  const sideways = isSideways(direction);
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room <= 1 || element === pageScroller()) return room > 1;
  return /auto|scroll/.test(getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY']);
}

/** The target itself, a list inside it, or the nearest around it. With no target, the page or its main pane. */
export function scrollerFor(target: Element | undefined, direction: Direction): Element {
  const moves = (one: Element): boolean => scrolls(one, direction);
  if (!target) {
    const middle = hitAt({ x: innerWidth / 2, y: innerHeight / 2 });
    const modal = middle && closest(middle, (one) => one.matches(':modal, [aria-modal=true]'));
    if (moves(pageScroller()) && !modal) return pageScroller();
    return (middle && closest(middle, moves)) ?? pageScroller();
  }
  const inside = [target, ...[...target.querySelectorAll('*')].slice(0, SEARCHED_ELEMENTS)].find(moves);
  const parent = parentOf(target);
  return inside ?? (parent && closest(parent, moves)) ?? pageScroller();
}

/** Returns whether it moved. */
export function scrollOnce(scroller: Element, direction: Direction, pixels?: number): boolean {
  const sideways = isSideways(direction);
  const { scrollTop, scrollLeft } = scroller;
  const view = sideways ? scroller.clientWidth : scroller.clientHeight;
  const distance = /top|bottom/.test(direction) ? scroller.scrollHeight : (pixels ?? view * PAGE_FRACTION);
  const signed = /up|left|top/.test(direction) ? -distance : distance;
  scroller.scrollBy({ [sideways ? 'left' : 'top']: signed, behavior: 'instant' });
  // Scroll events come with frames, which a hidden page does not get.
  const isPage = scroller === pageScroller();
  if (document.hidden) (isPage ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: isPage }));
  return scrollTop !== scroller.scrollTop || scrollLeft !== scroller.scrollLeft;
}

export function positionOf(scroller: Element, direction: Direction): string {
  const [offset, room] = isSideways(direction)
    ? [Math.abs(scroller.scrollLeft), scroller.scrollWidth - scroller.clientWidth]
    : [Math.abs(scroller.scrollTop), scroller.scrollHeight - scroller.clientHeight];
  return `${Math.round(offset)} of ${room} px`;
}

export function scrollByKey(focused: Element, key: string): void {
  const [direction, pixels] = KEY_SCROLLS[key] ?? [];
  if (!direction) return;
  const scroller = closest(focused, (one) => scrolls(one, direction)) ?? pageScroller();
  scrollOnce(scroller, direction, pixels);
}
