import { oncePerPass } from '../core/pass.ts';
import { isSeen, type Look } from '../core/seen.ts';
import { visibleText } from '../core/text.ts';
import { iconOf } from './icons.ts';
import type { Walk } from './walk.ts';

const CELLS = /^(?:cell|gridcell|columnheader|rowheader)$/;
const PAGE_PARTS = 'table,[role=row],h1,h2,pre,iframe,form:has(textarea),li:nth-child(15),td:only-child>p+p';
const WIDEST_SPAN = 30;

/** Old pages and mails lay themselves out with tables, whose rows are no records. */
export function isDataRow(row: Element): boolean {
  const table = row.closest('table');
  if (row.localName === 'tr' && /^(?:presentation|none)$/.test(table?.getAttribute('role') ?? '')) return false;
  return !row.querySelector(PAGE_PARTS) || !row.querySelectorAll(PAGE_PARTS).values().some(isSeen);
}

/** For each cell, how many columns just before it are filled by cells of the rows above. */
type Gaps = Map<Element, number>;

function findGaps(rows: Iterable<Element>): Gaps {
  const gaps: Gaps = new Map();
  let rowsLeft: number[] = [];
  for (const row of rows) {
    if (!(row instanceof HTMLTableRowElement) || !row.checkVisibility()) continue;
    let column = 0;
    for (const cell of row.cells) {
      const start = column;
      if (!cell.checkVisibility()) continue;
      while (rowsLeft[column]) column++;
      if (column > start) gaps.set(cell, column - start);
      for (let span = cell.colSpan; span > 0; span--) rowsLeft[column++] = cell.rowSpan || Infinity;
    }
    rowsLeft = rowsLeft.map((left) => Math.max(0, left - 1));
  }
  return gaps;
}

const gapsByGroup = oncePerPass(() => new Map<Element, Gaps | undefined>());

function gapsIn(group: Element): Gaps | undefined {
  const known = gapsByGroup();
  if (!known.has(group))
    known.set(group, group.querySelector('[rowspan]:not([rowspan="1"])') ? findGaps(group.children) : undefined);
  return known.get(group);
}

/** Those of the row that is being written. Rows do not nest. */
let gaps: Gaps | undefined;

function markSelected({ writer }: Walk, element: Element, { attributes }: Look): void {
  if (attributes.includes('aria-selected') && element.ariaSelected === 'true') writer.markup(element, '(selected) ');
}

/** A tick or a cross without a name must not leave its cell empty. */
function markIcon({ writer }: Walk, cell: Element): void {
  const icon = cell.querySelector('svg,i:empty');
  if (!icon || !isSeen(icon) || visibleText(cell, 2)) return;
  writer.markup(cell, `(${[iconOf(cell), 'icon'].join(' ').trim()})`);
}

export function writeRow(walk: Walk, row: Element, look: Look, inside: () => void): void {
  gaps = gapsIn(row.parentElement ?? row);
  walk.writer.within({ marker: '| ', oneLine: true, cells: true }, () => {
    markSelected(walk, row, look);
    inside();
  });
}

/** A cell keeps its column also when it is invisible, or has another role. */
export function isCell({ writer }: Walk, { tag, paint }: Look, role: string): boolean {
  return writer.isInRow && (tag === 'td' || tag === 'th' || CELLS.test(role)) && paint.position !== 'absolute';
}

/** Cells that span columns or rows keep the later ones under their headers. */
export function writeCell(walk: Walk, cell: Element, look: Look, inside: () => void): void {
  const { writer } = walk;
  const gap = gaps?.get(cell);
  if (gap) writer.markup(cell, '↑ | '.repeat(Math.min(gap, WIDEST_SPAN)));
  markSelected(walk, cell, look);
  inside();
  if (!writer.hasWordsSinceMarkup) markIcon(walk, cell);
  if (look.attributes.includes('aria-sort') && /^(?:a|de)scending$/.test(cell.ariaSort ?? ''))
    writer.markup(cell, ` (${cell.ariaSort})`);
  const span = cell instanceof HTMLTableCellElement ? Math.min(cell.colSpan, WIDEST_SPAN) : 1;
  writer.markup(cell, `${' |'.repeat(span)} `);
}
