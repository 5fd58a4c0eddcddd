import type { Look } from '../core/seen.ts';
import { closest, matches } from '../core/tree.ts';
import type { Walk } from './walk.ts';

const CELLS = /^(?:cell|gridcell|columnheader|rowheader)$/;

export function headingLevel(element: Element): number {
  const level = Number(element.getAttribute('aria-level') ?? /^h(\d)$/.exec(element.localName)?.[1]);
  return level >= 1 && level <= 6 ? Math.floor(level) : 2;
}

/** Old pages lay themselves out with tables, whose rows are no records. */
function isDataRow(row: Element): boolean {
  const table = row.closest('table');
  if (row.localName === 'tr' && /^(?:presentation|none)$/.test(table?.getAttribute('role') ?? '')) return false;
  return !row.querySelector('table,[role=row],h1,h2,pre,iframe,form:has(textarea)');
}

const ordinals = new WeakMap<Walk, Map<Element, number>>();

function listMarker(walk: Walk, item: Element): string {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || !(item instanceof HTMLLIElement)) return '- ';
  const known = ordinals.get(walk) ?? new Map<Element, number>();
  ordinals.set(walk, known);
  if (!known.has(item)) {
    const items = list.querySelectorAll<HTMLLIElement>(':scope > li');
    let number = list.reversed && !list.hasAttribute('start') ? items.length : list.start;
    for (const sibling of items) {
      if (sibling.hasAttribute('value')) number = sibling.value;
      known.set(sibling, number);
      number += list.reversed ? -1 : 1;
    }
  }
  return `${known.get(item)}. `;
}

/** Writes headings, list items, rows and cells, which look the same in snapshots and Markdown. False for the rest. */
export function writeStructure(walk: Walk, element: Element, look: Look, role: string, inside: () => void): boolean {
  const { writer } = walk;
  if (role === 'heading') {
    writer.within({ marker: `${'#'.repeat(headingLevel(element))} `, oneLine: true }, inside);
  } else if (role === 'listitem' && !look.paint.inline) {
    const marker = listMarker(walk, element);
    writer.within({ marker, indent: ' '.repeat(marker.length) }, inside);
  } else if (role === 'row' && !writer.isOneLine && isDataRow(element)) {
    writer.within({ marker: '| ', oneLine: true, cells: true }, inside);
  } else if (CELLS.test(role) && writer.isOneLine && closest(element, (outer) => matches(outer, 'tr,[role=row]'))) {
    inside();
    // A cell that spans columns keeps the later ones under their headers.
    const span = element instanceof HTMLTableCellElement ? Math.min(element.colSpan, 30) : 1;
    writer.markup(element, `${' |'.repeat(span)} `);
  } else return false;
  return true;
}
