import { pageColour, paintedOver, standsOut, type Colour } from './colours.ts';
import { letteringOf, readPaint, type Paint } from './paint.ts';
import { inOnePass, oncePerPass } from './pass.ts';
import { isSecretEditor } from './secrets.ts';
import { childrenOf, closest, matches, parentOf, shadowOf } from './tree.ts';
import { twinsOf, type Twins } from './twins.ts';

/** The part of the plane that a person can see or scroll to, in viewport coordinates. */
interface Reach {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How an element shows, given its ancestors. */
export interface Look {
  tag: string;
  attributes: string[];
  shadow: ShadowRoot | null;
  /** What its children may share styles through. */
  twins: Twins | undefined;
  paint: Paint;
  /** Its box is drawn somewhere that a person can get to. */
  shown: boolean;
  placed: boolean;
  erased: boolean;
  /** Its own, times its ancestors'. */
  opacity: number;
  outdented: boolean;
  /** It has a pointing cursor of its own. */
  invitesClick: boolean;
  scrolls: boolean;
  /** It draws its first child at the bottom, as a chat does to start at the newest message. */
  reversed: boolean;
  backdrop: Colour;
  reach: Reach;
  /** Absolute boxes escape the clipping of ancestors that are not positioned. */
  absoluteReach: Reach;
}

/** Further to the side than this, an absolute box was put there to hide it. */
const FAR = 4000;
/** Nothing can be read through a narrower opening. */
const SLIVER = 4;
/** Nor anything that is fainter than this. */
const FAINTEST = 0.05;
const NOWHERE: Reach = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

const viewport = oncePerPass((): Reach => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }));

/** Content that is scrolled out of sight still counts, but not what lies before the start of the scroll range. */
function scrollRange(element: Element, left: number, top: number): Reach {
  const { scrollWidth, scrollHeight, scrollLeft, scrollTop, clientWidth, clientHeight } = element;
  const style = getComputedStyle(element === document.scrollingElement ? (document.body ?? element) : element);
  const backwards =
    style.direction === 'rtl' || style.writingMode.endsWith('-rl') || style.flexDirection === 'row-reverse';
  const x = left - scrollLeft - (backwards ? scrollWidth - clientWidth : 0);
  const y = top - scrollTop - (style.flexDirection === 'column-reverse' ? scrollHeight - clientHeight : 0);
  return { left: x, top: y, right: x + scrollWidth + element.clientLeft, bottom: y + scrollHeight + element.clientTop };
}

function isShut(overflow: string): boolean {
  return overflow === 'hidden' || overflow === 'clip';
}

const pageLook = oncePerPass((): Look => {
  const range = scrollRange(document.scrollingElement ?? document.documentElement, 0, 0);
  const reach = { ...range, bottom: Infinity };
  const paint = readPaint(document.documentElement);
  const shut = isShut(paint.overflowX) || (document.body !== null && isShut(getComputedStyle(document.body).overflowX));
  return {
    tag: '',
    attributes: [],
    shadow: null,
    twins: { paint, members: 1 },
    paint,
    shown: true,
    placed: true,
    erased: false,
    opacity: 1,
    outdented: false,
    invitesClick: false,
    scrolls: false,
    reversed: false,
    backdrop: pageColour(),
    reach,
    absoluteReach: shut ? { ...reach, left: 0, right: innerWidth } : reach,
  };
});

/** What is fading or sliding in counts as there, above all in a hidden tab, where animations stand still. */
function isArriving(element: Element): boolean {
  return element.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || effect?.getComputedTiming().endTime === Infinity) return false;
    const last = (effect as KeyframeEffect).getKeyframes().at(-1);
    return last?.opacity !== '0' && last?.height !== '0px' && last?.maxHeight !== '0px';
  });
}

/** Whether a transform has left a box a small part of its size. A turned one has only swapped its sides. */
function isShrunk({ clientWidth, clientHeight }: Element, width: number, height: number): boolean {
  return width * height * SLIVER < clientWidth * clientHeight;
}

function place(element: Element, look: Look, parent: Look): void {
  const { position, overflowX, overflowY, display } = look.paint;
  const fixed = position === 'fixed' && !(element as HTMLElement).offsetParent;
  const escapes = position === 'absolute' || position === 'fixed';
  const reach = fixed ? viewport() : escapes ? parent.absoluteReach : parent.reach;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const clips = (overflowX !== 'visible' || overflowY !== 'visible') && !(element === document.documentElement);
  const flat = (right - left < SLIVER && overflowX !== 'visible') || (bottom - top < SLIVER && overflowY !== 'visible');
  const squashed = (right - left < SLIVER || bottom - top < SLIVER) && isShrunk(element, right - left, bottom - top);
  const inside = right > reach.left && bottom > reach.top && left < reach.right && top < reach.bottom;
  const empty = right === left || bottom === top;
  const touches = empty && right >= reach.left && bottom >= reach.top && left <= reach.right && top <= reach.bottom;
  const far = escapes && reach.bottom === Infinity && left + scrollX > FAR + innerWidth;
  // The body's overflow belongs to the viewport, unless the root has its own.
  const ownsOverflow = clips && (element !== document.body || parent.paint.overflowY !== 'visible');
  look.placed = ((inside || touches) && !(flat && ownsOverflow) && !squashed && !far) || isArriving(element);
  look.reach = reach;
  if (!look.placed && (ownsOverflow || squashed || far)) look.reach = NOWHERE;
  else if (look.placed && !inside && !touches) look.reach = { left, top, right, bottom };
  else if (ownsOverflow && !flat && display !== 'inline') {
    look.reach = scrollRange(element, left, top);
    const mayScroll = /auto|scroll/.test(overflowY);
    look.scrolls = mayScroll && element.scrollHeight > element.clientHeight + 4;
    look.reversed = mayScroll && display === 'flex' && getComputedStyle(element).flexDirection === 'column-reverse';
  }
  if (position === 'static') return;
  // Scripts scroll the flow of a box that hides its overflow, but a panel set beside it is simply put away.
  const sideways = ownsOverflow && look.placed && isShut(overflowX);
  look.absoluteReach = sideways ? { ...look.reach, left, right } : look.reach;
}

/** Undefined when neither the element nor anything in it is rendered. */
export function lookInside(parent: Look, element: Element): Look | undefined {
  if (parent.paint.skipsContent) return undefined;
  const tag = element.localName;
  const attributes = element.getAttributeNames();
  const shadow = shadowOf(element, tag);
  const twins = twinsOf(element, tag, attributes, shadow ? undefined : parent.twins);
  const { paint } = twins;
  if (paint.display === 'none' || paint.display === '') return undefined;
  // Other extensions hide blocks with sheets that cannot be read.
  if (twins.members > 1 && !paint.inline && !element.checkVisibility()) return undefined;
  const opacity = parent.opacity * paint.opacity;
  const isFaint = opacity < FAINTEST;
  const look: Look = {
    tag,
    attributes,
    shadow,
    twins: shadow || !parent.twins ? undefined : twins,
    paint,
    shown: false,
    placed: parent.placed,
    erased: parent.erased || ((paint.erased || isFaint) && !isArriving(element)),
    // What is fading in has let its children pass.
    opacity: isFaint ? 1 : opacity,
    outdented: paint.outdented || (parent.outdented && paint.display === 'inline'),
    invitesClick: paint.pointer && !parent.paint.pointer,
    scrolls: false,
    reversed: false,
    backdrop: paintedOver(paint.background, parent.backdrop),
    reach: parent.reach,
    absoluteReach: parent.absoluteReach,
  };
  if (!paint.inFlow || (!paint.inline && (!parent.placed || parent.reach === NOWHERE))) place(element, look, parent);
  look.shown = look.placed && !look.erased && paint.visible;
  return look;
}

const NEVER_SHOW_CHILDREN = new Set([
  ...'audio canvas embed iframe meter noscript progress script select style textarea video'.split(' '),
  ...'clipPath defs desc marker mask metadata pattern symbol title'.split(' '),
]);

/** Some elements leave children undrawn without any style saying so. */
export function drawnChildren(parent: Element, tag = parent.localName, shadow = shadowOf(parent, tag)): Node[] {
  if (tag === 'details' && !parent.hasAttribute('open'))
    return [...parent.querySelectorAll(':scope > summary')].slice(0, 1);
  return NEVER_SHOW_CHILDREN.has(tag) ? [] : childrenOf(parent, shadow, tag);
}

/** What is inside a secret editor counts as undrawn, so that no target or change can start a reading there. */
export function drawsChild(parent: Element, child: Node): boolean {
  if (isSecretEditor(parent)) return false;
  const tag = parent.localName;
  return tag === 'details' ? drawnChildren(parent).includes(child) : !NEVER_SHOW_CHILDREN.has(tag);
}

const looks = oncePerPass(() => new Map<Element, Look | undefined>());

export function lookOf(element: Element): Look | undefined {
  const known = looks();
  if (known.has(element)) return known.get(element);
  const parent = parentOf(element);
  let look: Look | undefined;
  if (element === document.documentElement) look = lookInside(pageLook(), element);
  else if (parent && drawsChild(parent, element)) {
    const unslotted = element.parentNode === parent && shadowOf(parent);
    const outer = unslotted ? undefined : lookOf(parent);
    look = outer && lookInside(outer, element);
  }
  known.set(element, look);
  return look;
}

/** The nearest element, from the node outwards, that is no part of a line of text. */
export function blockAround(node: Node): Element | undefined {
  return closest(node, (element) => !lookOf(element)?.paint.inline);
}

function isUnpainted({ fill, fillOpacity, stroke }: CSSStyleDeclaration): boolean {
  return stroke === 'none' && (/^none|^rgba.*, 0\)$/.test(fill) || Number(fillOpacity) < FAINTEST);
}

/** Whether a person can read the text directly inside the element. */
export function showsText(element: Element, look: Look): boolean {
  if (!look.shown || look.outdented || look.paint.skipsContent) return false;
  const { tiny, ink } = letteringOf(look.paint);
  if (tiny || ((look.tag === 'text' || look.tag === 'tspan') && isUnpainted(look.paint.style))) return false;
  return standsOut(element, ink, look.backdrop);
}

/** Pages often draw their own box, and leave the real field there but transparent, tiny or off the page. */
export function isDisguisedField(element: Element, look: Look, parent: Look): boolean {
  if (!parent.shown || !look.paint.visible || !matches(element, 'input,select,textarea')) return false;
  if (element.getAttribute('aria-hidden') === 'true') return false;
  return (
    matches(element, '[type=checkbox],[type=radio],[type=file],[type=range]') ||
    (look.placed && !matches(element, '[tabindex="-1"]'))
  );
}

/** Whether a person can see the element, scrolling if need be. Another element may still cover it. */
export function isSeen(element: Element): boolean {
  return inOnePass(() => {
    const look = lookOf(element);
    if (!look || look.shown) return look !== undefined;
    const parent = parentOf(element);
    const outer = parent && lookOf(parent);
    return outer !== undefined && isDisguisedField(element, look, outer);
  });
}
