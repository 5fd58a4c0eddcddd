import { oncePerPass } from './pass.ts';
import { childrenOf, isElement, matches, parentOf } from './tree.ts';

export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

/** Channels that differ by less than this, out of 255, look the same. */
const NOTICEABLE = 14;
const NEIGHBOURS = 30;

const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null;

function parse(css: string): Colour {
  if (css.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, alpha];
  }
  // Computed colours keep newer spaces such as oklch(), which a canvas converts.
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return [0, 0, 0, 1];
  canvas.reset();
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

function colourOf(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) parsed.set(css, (colour = parse(css)));
  return colour;
}

export function paintedOver(css: string, below: Colour): Colour {
  const colour = colourOf(css);
  const alpha = colour[3];
  if (alpha === 0) return below;
  if (alpha === 1) return colour;
  const mix = (channel: 0 | 1 | 2): number => colour[channel] * alpha + below[channel] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

export function pageColour(): Colour {
  const scheme = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector('meta[name=color-scheme]')?.getAttribute('content')}`;
  const dark =
    scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** Whether text in this ink can be told from what lies behind it. */
export function standsOut(element: Element, ink: string, backdrop: Colour): boolean {
  const drawn = paintedOver(ink, backdrop);
  const difference = Math.max(
    Math.abs(drawn[0] - backdrop[0]),
    Math.abs(drawn[1] - backdrop[1]),
    Math.abs(drawn[2] - backdrop[2]),
  );
  if (difference >= NOTICEABLE) return true;
  const style = getComputedStyle(element);
  if (element instanceof SVGElement) return style.fill !== 'none';
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return hasOtherBackdrop(element, colourOf(ink)[3] < 0.1);
}

/** What an element puts behind the text inside it, other than a plain colour. */
interface Layers {
  clipsToText: boolean;
  hasPicture: boolean;
  opaque: boolean;
  painters: { child: Element; box: DOMRect }[];
}

const knownLayers = oncePerPass(() => new Map<Element, Layers>());

/** On a page of white text over a picture, every text asks this of all its ancestors. */
function layersOf(element: Element): Layers {
  const known = knownLayers();
  let layers = known.get(element);
  if (layers) return layers;
  const style = getComputedStyle(element);
  // Boxes of text that wraps overlap without anything lying behind anything.
  const children = style.display.startsWith('inline') ? [] : childrenOf(element).slice(0, NEIGHBOURS);
  layers = {
    clipsToText: style.backgroundClip === 'text',
    hasPicture: style.backgroundImage !== 'none' || drawsLayer(element, '::before') || drawsLayer(element, '::after'),
    opaque: colourOf(style.backgroundColor)[3] === 1,
    painters: children
      .filter(isElement)
      .filter(mayPaint)
      .map((child) => ({ child, box: child.getBoundingClientRect() })),
  };
  known.set(element, layers);
  return layers;
}

/** White on white by its ancestors' colours may really be white on a photograph, or a gradient cut to the letters. */
function hasOtherBackdrop(element: Element, clearInk: boolean): boolean {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const covers = (box: DOMRect): boolean => box.left < x && box.right > x && box.top < y && box.bottom > y;
  let inner: Element | undefined;
  for (let outer: Element | undefined = element; outer; inner = outer, outer = parentOf(outer)) {
    const { clipsToText, hasPicture, opaque, painters } = layersOf(outer);
    if (clipsToText) return true;
    if (clearInk) continue;
    if (hasPicture || (inner && painters.some(({ child, box }) => child !== inner && covers(box)))) return true;
    if (opaque) return false;
  }
  return false;
}

function mayPaint(element: Element): boolean {
  const pictures = 'img,video,canvas,svg,picture';
  return (
    getComputedStyle(element).display !== 'inline' || matches(element, pictures) || !!element.querySelector(pictures)
  );
}

function drawsLayer(element: Element, pseudo: string): boolean {
  const style = getComputedStyle(element, pseudo);
  if (style.content === 'none' || style.position !== 'absolute') return false;
  return style.backgroundImage !== 'none' || colourOf(style.backgroundColor)[3] > 0;
}
