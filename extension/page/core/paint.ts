import { hasPointer } from './roles.ts';

/** What an element's computed style says about whether and how it shows. */
export interface Paint {
  display: string;
  /** It flows inside a line of text. */
  inline: boolean;
  /** Nothing in it is drawn, although it takes up room. */
  erased: boolean;
  opacity: number;
  visible: boolean;
  position: string;
  background: string;
  /** Its text is indented off the page. */
  outdented: boolean;
  pointer: boolean;
  keepsLines: boolean;
  overflowX: string;
  overflowY: string;
  skipsContent: boolean;
  /** It is known to lie where its parent puts it, so it need not be measured. */
  inFlow: boolean;
  style: CSSStyleDeclaration;
  /** Filled in by `letteringOf`: most elements hold no text of their own. */
  lettering: Lettering | undefined;
}

interface Lettering {
  ink: string;
  tiny: boolean;
}

const EMPTY_CLIP_PATH =
  /^(?:inset\((?:[5-9]\d|100)%\)|inset\(.*\b100%|(?:circle|ellipse)\(0(?:px|%)|polygon\((?:0(?:px|%),? ?)+\))/;

function clipsToNothing(clip: string): boolean {
  const [top = 0, right = 9, bottom = 9, left = 0] = clip.match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
  return !clip.includes('auto') && (right - left <= 1 || bottom - top <= 1);
}

export function readPaint(element: Element): Paint {
  const style = getComputedStyle(element);
  const { display, position } = style;
  const boxed = display !== 'inline' && display !== 'contents' && display !== 'none';
  const overflow = boxed ? style.overflow.split(' ') : ['visible'];
  return {
    display,
    inline: /^(?:inline|contents|ruby)|math/.test(display),
    opacity: Number(style.opacity),
    erased:
      EMPTY_CLIP_PATH.test(style.clipPath) ||
      style.filter.includes('opacity(0)') ||
      ((position === 'absolute' || position === 'fixed') && clipsToNothing(style.getPropertyValue('clip'))),
    visible: style.visibility === 'visible',
    position,
    background: style.backgroundColor,
    outdented: boxed && parseFloat(style.textIndent) < -500,
    pointer: hasPointer(style),
    keepsLines: style.whiteSpaceCollapse !== 'collapse',
    overflowX: overflow[0] ?? '',
    overflowY: overflow.at(-1) ?? '',
    skipsContent: boxed && style.contentVisibility === 'hidden',
    inFlow: display === 'contents' || (display === 'inline' && position === 'static'),
    style,
    lettering: undefined,
  };
}

export function letteringOf(paint: Paint): Lettering {
  const { style } = paint;
  return (paint.lettering ??= {
    ink: style.webkitTextFillColor,
    tiny: parseFloat(style.fontSize) < 4,
  });
}

export function staysInFlow(element: Element, { inFlow, position, overflowX, overflowY }: Paint): boolean {
  if (inFlow || position !== 'static' || overflowX !== 'visible' || overflowY !== 'visible') return inFlow;
  const { transform, translate, scale, margin } = getComputedStyle(element);
  return transform === 'none' && translate === 'none' && scale === 'none' && !/-|(?<!\.)\b\d{4}/.test(margin);
}
