import { oncePerPass } from '../core/pass.ts';
import type { Look } from '../core/seen.ts';
import { isCell, isDataRow, writeCell, writeRow } from './tables.ts';
import type { Walk } from './walk.ts';

export function headingLevel(element: Element): number {
  const level = Number(element.getAttribute('aria-level') ?? /^h(\d)$/.exec(element.localName)?.[1]);
  return level >= 1 && level <= 6 ? Math.floor(level) : 2;
}

const NUMERALS = Object.entries({ c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 });

function roman(number: number): string {
  const [letters, worth] = NUMERALS.find(([, value]) => value <= number) ?? [];
  return worth ? letters + roman(number - worth) : '';
}

function lettered(number: number): string {
  return number > 0 ? lettered(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : '';
}

/** Texts refer to an item as the list counts it, as in "see (b)". */
function counted(number: number, style: string): string {
  const [, size, system] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
  if (!system || number < 1 || number >= 400) return String(number);
  const letters = system === 'roman' ? roman(number) : lettered(number);
  return size === 'upper' ? letters.toUpperCase() : letters;
}

const ordinals = oncePerPass(() => new Map<Element, string>());

function listMarker(item: Element): string {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || !(item instanceof HTMLLIElement)) return '- ';
  const known = ordinals();
  if (!known.has(item)) {
    const items = [...list.querySelectorAll<HTMLLIElement>(':scope > li')].filter((each) => each.checkVisibility());
    const { listStyleType } = getComputedStyle(list);
    let number = list.reversed && !list.hasAttribute('start') ? items.length : list.start;
    for (const sibling of items) {
      if (sibling.hasAttribute('value')) number = sibling.value;
      known.set(sibling, `${counted(number, listStyleType)}. `);
      number += list.reversed ? -1 : 1;
    }
  }
  return known.get(item) ?? '- ';
}

/** Writes headings, list items, rows and cells, which look the same in snapshots and Markdown. False for the rest. */
export function writeStructure(walk: Walk, element: Element, look: Look, role: string, inside: () => void): boolean {
  const { writer } = walk;
  if (role === 'heading') {
    writer.within({ marker: `${'#'.repeat(headingLevel(element))} `, oneLine: true }, inside);
  } else if (role === 'listitem' && !look.paint.inline) {
    const marker = listMarker(element);
    writer.within({ marker, indent: ' '.repeat(marker.length) }, inside);
  } else if (role === 'row' && !writer.isOneLine && isDataRow(element)) {
    writeRow(walk, element, look, inside);
  } else if (isCell(walk, look, role)) {
    writeCell(walk, element, look, inside);
  } else return false;
  return true;
}
