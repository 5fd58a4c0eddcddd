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

/** White on white by its ancestors' colours may really be white on a photograph, or a gradient cut to the letters. */
function hasOtherBackdrop(element: Element, clearInk: boolean): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const covers = (other: Node): boolean => {
    if (!isElement(other)) return false;
    const box = other.getBoundingClientRect();
    return (
      box.left < x + width / 2 && box.right > x + width / 2 && box.top < y + height / 2 && box.bottom > y + height / 2
    );
  };
  let inner: Element | undefined;
  for (let outer: Element | undefined = element; outer; inner = outer, outer = parentOf(outer)) {
    const style = getComputedStyle(outer);
    if (style.backgroundClip === 'text') return true;
    if (clearInk) continue;
    if (style.backgroundImage !== 'none' || drawsLayer(outer, '::before') || drawsLayer(outer, '::after')) return true;
    // Boxes of text that wraps overlap without anything lying behind anything.
    const others = inner && !style.display.startsWith('inline') ? childrenOf(outer).slice(0, NEIGHBOURS) : [];
    if (others.some((other) => other !== inner && covers(other) && mayPaint(other as Element))) return true;
    if (colourOf(style.backgroundColor)[3] === 1) return false;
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
