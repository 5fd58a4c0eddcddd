import { useLayoutEffect, useRef, useState, type RefObject } from 'react';

const SETTLE_MS = 500;
const CHECK_MS = 100;

/** Where an element is in the window, and the layout that puts it there. Plain scrolling changes only the first. */
function locate(element: Element): { place: string; layout: string } {
  const { left, top } = element.getBoundingClientRect();
  let scrolled = 0;
  const extents: number[] = [];
  for (let parent = element.parentElement; parent; parent = parent.parentElement) {
    scrolled += parent.scrollTop;
    extents.push(parent.scrollHeight, parent.clientHeight);
  }
  // To come out from behind a dialog is to appear.
  const covered = element.closest('[inert]') !== null;
  const frame = [Math.round(left), window.screenX, window.screenY, document.visibilityState, covered];
  return {
    place: [Math.round(top), ...frame].join(),
    layout: [Math.round(top + scrolled), ...extents, ...frame].join(),
  };
}

interface Settling {
  settled: boolean;
  /** Asks again at the moment of a press, which may come between two checks. */
  isStill: () => boolean;
}

/** False for half a second after the element appears or moves, so that a click meant for something else misses. */
export function useSettled(element: RefObject<Element | null>): Settling {
  const [settled, setSettled] = useState(false);
  const check = useRef((): boolean => false);
  useLayoutEffect(() => {
    const watched = element.current;
    if (!watched) return undefined;
    let last = locate(watched);
    let movedAt = performance.now();
    check.current = () => {
      const now = locate(watched);
      if (now.place !== last.place && now.layout !== last.layout) movedAt = performance.now();
      last = now;
      const still = performance.now() - movedAt >= SETTLE_MS;
      setSettled(still);
      return still;
    };
    // No event reports that an element has moved. A change to the page is the usual cause, and the timer sees the rest.
    const changes = new MutationObserver(check.current);
    changes.observe(document.body, { childList: true, subtree: true });
    const timer = setInterval(check.current, CHECK_MS);
    document.addEventListener('visibilitychange', check.current);
    return () => {
      changes.disconnect();
      clearInterval(timer);
      document.removeEventListener('visibilitychange', check.current);
    };
  }, [element]);
  return { settled, isStill: () => check.current() };
}
