import { Failure } from '../../../shared/failure.ts';
import type { Box } from '../../../shared/page/core.ts';
import type { Scene } from '../../../shared/page/see.ts';
import { FRAME_OWNERS, contentBox, frameNumberOf } from '../core/frames.ts';
import { oncePerPass } from '../core/pass.ts';
import { refOf } from '../core/refs.ts';
import { CONTROL_SELECTOR, isControl } from '../core/roles.ts';
import { isSecret } from '../core/secrets.ts';
import { isSeen, lookOf } from '../core/seen.ts';
import { resolveTarget } from '../core/targets.ts';
import { allShadowRoots, closest, contains, elementAt, queryAll } from '../core/tree.ts';
import { valueOf } from '../core/values.ts';
import { mayShowRemoved } from './removals.ts';
import { identity, isPdf } from './view.ts';

const MOST_LABELS = 400;
/** If the worker dies in mid-picture, the page gets its fields back by itself. */
const CONCEAL_MS = 20_000;

function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

const isDrawn = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

const allSecretFields = oncePerPass(() =>
  queryAll('input,textarea,select,[contenteditable],[role=textbox]').filter(isSecret),
);
const allFrameOwners = oncePerPass(() => queryAll(FRAME_OWNERS));

function secretFields(): Element[] {
  return allSecretFields().filter((field) => isDrawn(field) && valueOf(field) !== '');
}

/** A field may just have been emptied or hidden, a frame hidden, or either removed where no observer sees. */
function mayLag(): boolean {
  return mayShowRemoved() || [allSecretFields(), allFrameOwners(), allShadowRoots()].some(({ length }) => length > 0);
}

/** A PDF's viewer is a frame too, but shows the document that policy has allowed. */
function frameOwners(): Element[] {
  return isPdf() ? [] : allFrameOwners().filter(isDrawn);
}

function isScrolledAway(element: Element, y: number): boolean {
  const hides = (outer: Element): boolean => {
    if (!lookOf(outer)?.scrolls) return false;
    const { top, bottom } = outer.getBoundingClientRect();
    return y < top || y > bottom;
  };
  return closest(element, hides) !== undefined;
}

function labelsFor(area: 'viewport' | 'page'): Scene['labels'] {
  const labels = [];
  for (const element of queryAll(area === 'page' ? CONTROL_SELECTOR : '*')) {
    const box = boxOf(element);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const inView = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
    if (box.width < 2 || (area === 'viewport' && !inView) || !isControl(element) || !isSeen(element)) continue;
    if (!inView && isScrolledAway(element, y)) continue;
    const top = inView ? elementAt(x, y) : element;
    if (top && (contains(element, top) || contains(top, element) || top.closest('label')))
      labels.push({ box, ref: refOf(element) });
    if (labels.length === MOST_LABELS) break;
  }
  return labels;
}

export function scene(target?: string, labels?: 'viewport' | 'page'): Scene {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const { offsetLeft = 0, offsetTop = 0, scale = 1 } = visualViewport ?? {};
  return {
    ...identity(),
    viewport: { width: innerWidth, height: innerHeight },
    page: { x: -scrollX, y: -scrollY, width: scrollWidth, height: scrollHeight },
    screen: { x: offsetLeft, y: offsetTop, scale: scale * devicePixelRatio },
    secrets: secretFields().map(boxOf),
    mayLag: mayLag(),
    frames: frameOwners().map((owner) => ({ box: contentBox(owner), number: frameNumberOf(owner) })),
    labels: labels ? labelsFor(labels) : [],
    target: target === undefined ? undefined : boxOf(resolveTarget(target)),
  };
}

export function reveal(target: string): boolean {
  const element = resolveTarget(target);
  const before = boxOf(element);
  if (!isSeen(element) || before.width < 1 || before.height < 1) {
    throw new Failure(
      'not_visible',
      'The target is hidden, so there is nothing to picture. Take a snapshot of the page.',
    );
  }
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const after = boxOf(element);
  return after.x !== before.x || after.y !== before.y;
}

let concealing: Animation[] = [];

/** An animation changes what is drawn and leaves the DOM, the layout and the focus alone. */
export function conceal(except: number[] | undefined): void {
  for (const animation of concealing) animation.cancel();
  const foreign = except ? frameOwners().filter((owner) => !except.includes(frameNumberOf(owner) ?? -1)) : [];
  const blank = { filter: 'contrast(0)', clipPath: 'inset(50%)' };
  concealing = (except ? [...secretFields(), ...foreign] : []).map((element) =>
    element.animate([blank, blank], CONCEAL_MS),
  );
  if (!except || window !== top) return;
  // The browser drops the scroll bar for such a picture, and a page that grew into its room would slip from its marks.
  const pinned = { maxWidth: getComputedStyle(document.documentElement).width };
  concealing.push(document.documentElement.animate([pinned, pinned], CONCEAL_MS));
}
