import Defuddle from 'defuddle';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';

/** The little of the DOM that is used here, which both linkedom's and Turndown's have. */
export interface Markup {
  nodeName: string;
  innerHTML: string;
  outerHTML: string;
  textContent: string;
  parentNode: Markup;
  children: ArrayLike<Markup>;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  querySelectorAll(selector: string): ArrayLike<Markup>;
  remove(): void;
}

const UNREAD =
  'head, title, script, style, noscript, svg, select, textarea, [hidden], [data-template]:not([shadowmode], [shadowrootmode])';
const WHOLE = /^(?:HTML|BODY)$/;
const HIDING_STYLE = /display:\s*none|visibility:\s*hidden/;
const MAX_COLUMNS = 50;

export function all(root: Markup, selector: string): Markup[] {
  return Array.from(root.querySelectorAll(selector));
}

function parse(html: string): Markup {
  return (parseHTML(html) as unknown as { document: Markup }).document;
}

/** A document's body without what nobody reads, and with absolute addresses. */
export function readableBody(html: string, url: string): Markup {
  const whole = /<body|<frameset/i.test(html) ? html : `<html><body>${html}</body></html>`;
  // Chromium writes a shadow root as a template.
  const document = parse(whole.replace(/<template\b/gi, '<div data-template').replace(/<\/template>/gi, '</div>'));
  const styledAway = all(document, '[style]').filter((each) => HIDING_STYLE.test(each.getAttribute('style') ?? ''));
  const base = URL.parse(all(document, 'base[href]')[0]?.getAttribute('href') ?? '', url)?.href ?? url;
  // Many a page hides the whole of itself until its scripts have run.
  for (const element of [...all(document, UNREAD), ...styledAway]) if (!WHOLE.test(element.nodeName)) element.remove();
  for (const name of ['href', 'src']) {
    for (const element of all(document, `[${name}]`)) {
      const address = element.getAttribute(name) ?? '';
      element.setAttribute(name, URL.parse(address, base || undefined)?.href ?? address);
    }
  }
  return all(document, 'body, frameset')[0] ?? document;
}

/** A page that names its main part is believed, which is also ten times faster than working it out. */
export function mainContent(body: Markup, url: string): string {
  const [main, ...others] = all(body, 'main, [role=main]');
  if (main?.textContent.trim() && others.length === 0) return main.innerHTML;
  const document = parse(`<html><head></head><body>${body.innerHTML}</body></html>`);
  // Defuddle expects these two of a browser, and linkedom lacks them.
  Object.assign(document, { styleSheets: [], URL: url });
  return new Defuddle(document as never, { url, useAsync: false, removeSmallImages: false }).parse().content;
}

function newConverter(): Turndown {
  return new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-', hr: '---' })
    .addRule('code', {
      filter: 'pre',
      replacement(_content, node) {
        const code = (node as Markup).textContent.replace(/\n$/, '');
        const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
        const fence = '`'.repeat(longest + 1);
        return `\n\n${fence}\n${code}\n${fence}\n\n`;
      },
    })
    .addRule('inline picture', {
      // Its bytes would be read as text.
      filter: (node: Markup) => node.nodeName === 'IMG' && node.getAttribute('src')?.startsWith('data:') === true,
      replacement: (_content, node) => (node as Markup).getAttribute('alt') ?? '',
    })
    .addRule('permalink', {
      filter: (node: Markup) => node.nodeName === 'A' && /^[¶#§]$/.test(node.textContent.trim()),
      replacement: () => '',
    });
}

function spanOf(cell: Markup, name: string): number {
  return Math.max(1, Number(cell.getAttribute(name)) || 1);
}

/** Cells that span leave empty ones, so that every value stays under its heading. */
function gridOf(table: Markup, textOf: (cell: Markup) => string): string[][] {
  const rows = all(table, 'tr');
  const grid = rows.map((): string[] => []);
  for (const [index, row] of rows.entries()) {
    let column = 0;
    for (const cell of Array.from(row.children)) {
      while (grid[index]?.[column] !== undefined) column++;
      const columns = Math.min(MAX_COLUMNS, spanOf(cell, 'colspan'));
      for (const covered of grid.slice(index, index + spanOf(cell, 'rowspan')))
        for (let across = 0; across < columns; across++) covered[column + across] = '';
      grid[index]?.splice(column, 1, textOf(cell));
    }
  }
  return grid;
}

/** Tables stay tables, with or without a heading row. */
export function toMarkdown(html: string): string {
  const cells = new WeakMap<Markup, string>();
  const textOf = (cell: Markup): string =>
    (cells.get(cell) ?? '')
      .trim()
      .replace(/\s*\n\s*/g, ' ')
      .replaceAll('|', '\\|');
  return newConverter()
    .addRule('cell', {
      filter: ['td', 'th', 'caption'],
      replacement(content, node) {
        cells.set(node as Markup, content);
        return `\n\n${content}\n\n`;
      },
    })
    .addRule('table', {
      // A table that holds tables lays a page out, and its cells are plain blocks.
      filter: (node: Markup) => node.nodeName === 'TABLE' && all(node, 'table').length === 0,
      replacement(_content, node) {
        const grid = gridOf(node as Markup, textOf);
        const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
        const line = (row: string[], empty = ''): string =>
          `| ${Array.from({ length: width }, (_, column) => row[column] ?? empty).join(' | ')} |`;
        const [heading = [], ...rest] = grid;
        const caption = all(node as Markup, 'caption').map(textOf);
        const lines = [line(heading), line([], '---'), ...rest.map((row) => line(row))];
        return `\n\n${[...caption, lines.join('\n')].join('\n\n')}\n\n`;
      },
    })
    .turndown(html);
}
