import { Failure } from '../../../shared/failure.ts';
import type { Point } from '../../../shared/page/act.ts';
import { contentBox } from '../core/frames.ts';
import { describe } from '../core/refs.ts';
import { isControl } from '../core/roles.ts';
import { closest, contains, elementAt, shadowOf } from '../core/tree.ts';
import { visibleText } from '../core/text.ts';
import { controlOf } from './controls.ts';

/** The middle first, then around it, as fractions of a box. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85].map((x) => ({ x, y })));
/** A sticky bar may cover one edge, or the middle. */
const ALIGNMENTS = ['center', 'end', 'start'] as const;

export interface Aim {
  point: Point;
  hit: Element;
}

export function hitAt({ x, y }: Point): Element | undefined {
  const hit = elementAt(x, y) ?? undefined;
  const root = hit && shadowOf(hit);
  // Slotted text belongs to the host, yet its events go through what the shadow tree draws around it.
  return root?.elementsFromPoint(x, y).find((one) => one !== hit && contains(hit as Element, one)) ?? hit;
}

function boxesOf(element: Element): DOMRect[] {
  const hasArea = ({ width, height }: DOMRect): boolean => width > 0 && height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  const contents = new Range();
  contents.selectNodeContents(element);
  return [...contents.getClientRects()].filter(hasArea);
}

function* pointsOn(element: Element): Generator<Point> {
  for (const box of boxesOf(element).slice(0, 4)) {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width > 0 && height > 0) for (const { x, y } of SPOTS) yield { x: left + width * x, y: top + height * y };
  }
}

function covered(target: Element, hit: Element): Failure {
  const floats = (one: Element): boolean => /fixed|sticky|absolute/.test(getComputedStyle(one).position);
  const cover = closest(hit, (one) => floats(one) && !contains(one, target)) ?? hit;
  const words = visibleText(cover, 120).replaceAll(/\s+/g, ' ').trim();
  return new Failure(
    'covered',
    `${describe(target)} is covered by ${describe(cover)}${words && ` (${JSON.stringify(words)})`}. Close or answer that first.`,
  );
}

/** Scrolls only if it must, and finds a point where the pointer reaches `target` itself or its label. */
export function aimAt(target: Element): Aim {
  const labels = 'labels' in target && target.labels instanceof NodeList ? ([...target.labels] as Element[]) : [];
  // A list that cannot be searched may keep an unseen input for the keys, and take its clicks on the box around that.
  const isUnseen = target.matches('input[role=combobox]') && getComputedStyle(target).opacity === '0';
  const box = isUnseen && target.parentElement ? [target.parentElement] : [];
  const surfaces = [target, ...labels, ...box].filter((surface) => boxesOf(surface).length > 0);
  let cover: Element | undefined;
  let inner: Aim | undefined;
  const search = (surface: Element): Aim | undefined => {
    for (const point of pointsOn(surface)) {
      const hit = hitAt(point);
      if (!hit) continue;
      const taker = controlOf(hit);
      if (taker === target) return { point, hit };
      if (!contains(surface, hit)) cover = contains(hit, surface) ? (cover ?? hit) : hit;
      // A row's own Delete button may lie in its middle.
      else if (isControl(target) && isControl(taker)) inner ??= { point, hit };
      else return { point, hit };
    }
    return inner;
  };
  for (const block of [undefined, ...ALIGNMENTS]) {
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      const aim = search(surface);
      if (aim) return aim;
    }
  }
  if (cover && !contains(cover, target)) throw covered(target, cover);
  const modal = document.querySelector(':modal');
  if (cover && modal && !contains(modal, target)) throw covered(target, modal);
  throw new Failure(
    'not_visible',
    `${describe(target)} is hidden or takes no pointer input. Open what holds it, or take a new snapshot.`,
  );
}

function scaleOf(owner: Element): number {
  return owner.getBoundingClientRect().width / (owner as HTMLElement).offsetWidth || 1;
}

export function pointInFrame(owner: Element, { x, y }: Point): Point {
  const box = contentBox(owner);
  return { x: (x - box.x) / scaleOf(owner), y: (y - box.y) / scaleOf(owner) };
}

/** The opposite of `pointInFrame`, scrolling until the pointer can reach the frame there. */
export function aimThroughFrame(owner: Element, inner: Point): Point {
  const outer = (): Point => {
    const box = contentBox(owner);
    return { x: box.x + inner.x * scaleOf(owner), y: box.y + inner.y * scaleOf(owner) };
  };
  const moves = [
    () => {},
    () => owner.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' }),
    () => scrollBy({ top: outer().y - innerHeight / 2, behavior: 'instant' }),
  ];
  let hit: Element | undefined;
  for (const move of moves) {
    move();
    hit = hitAt(outer());
    if (hit === owner) return outer();
  }
  if (hit) throw covered(owner, hit);
  throw new Failure('not_visible', 'The frame that holds the target is hidden. Open what holds it first.');
}
