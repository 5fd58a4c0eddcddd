import { matches } from '../core/tree.ts';
import { defused, oneLine, shortened } from '../../../shared/page/wording.ts';
import { nameOf } from '../core/names.ts';
import { CHECKED_ROLES, FIELD_ROLES, declaredRole } from '../core/roles.ts';
import { isSecretEditor } from '../core/secrets.ts';
import { isDisguisedField, isSeen, type Look } from '../core/seen.ts';
import { visibleText } from '../core/text.ts';
import { valueOf } from '../core/values.ts';
import { writeStructure } from './structure.ts';
import { isCell, writeCell } from './tables.ts';
import type { Dialect, Walk } from './walk.ts';

const SHORT = 400;
const EMPHASIS = new Map(
  Object.entries({
    b: '**',
    strong: '**',
    i: '*',
    em: '*',
    s: '~~',
    del: '~~',
    strike: '~~',
    code: '`',
    kbd: '`',
    samp: '`',
  }),
);
const SPACED = /^(?:p|h[1-6]|table|dl|dt|figure|section|article|details)$/;
const FURNITURE = /^(?:navigation|banner|contentinfo|search|menubar|toolbar)$/;

/** What the page itself marks as its content, or else all of it. */
export function mainContent(): Element {
  const only = (selector: string): Element | undefined => {
    const [first, second] = [...document.querySelectorAll(selector)].filter(isSeen);
    return first && !second && visibleText(first, 2) ? first : undefined;
  };
  const main = only('main,[role=main]');
  if (main) return main;
  // An article beside much other text is a teaser, or one post of many.
  const article = only('article');
  return article && article.textContent.length > document.body.innerText.length / 2
    ? article
    : document.documentElement;
}

function address(element: Element, attribute: string): string | undefined {
  const url = URL.parse(element.getAttribute(attribute) ?? '', document.baseURI);
  if (!url || !/^(?:https?|mailto|tel):$/.test(url.protocol) || url.href.length > 600) return undefined;
  // A link within the page leads nowhere new.
  if (url.href.includes('#') && url.href.split('#')[0] === location.href.split('#')[0]) return undefined;
  return url.href.replace(/[()\s]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

function bracketed(text: string): string {
  return `[${defused(text).replace(/[[\]]/g, '\\$&')}]`;
}

/** Marks must touch their text, so spaces at its edges go outside them. */
function writeSpan(walk: Walk, element: Element, markdown: string): void {
  const { textContent } = element;
  if (/^\s/.test(textContent)) walk.writer.space();
  walk.writer.control(element, walk.writer.isOneLine ? markdown.replaceAll('|', '\\|') : markdown);
  if (/\s$/.test(textContent)) walk.writer.space();
}

function writeInline(walk: Walk, element: Element, look: Look, role: string): boolean {
  const mark = EMPHASIS.get(element.localName);
  if ((role !== 'link' && !mark) || element.textContent.length > SHORT || element.closest('pre')) return false;
  if (mark && element.querySelector('a[href],input,textarea,select,img')) return false;
  const text =
    visibleText(element, SHORT) || (role === 'link' && element.querySelector('img') ? nameOf(element, role) : '');
  const url = role === 'link' ? address(element, 'href') : undefined;
  if (!text || (!url && !mark)) return false;
  if (!look.paint.inline) walk.writer.endLine();
  if (mark === '`' && text.includes('`')) writeSpan(walk, element, `\`\` ${defused(text)} \`\``);
  else writeSpan(walk, element, url ? `${bracketed(text)}(${url})` : `${mark}${defused(text)}${mark}`);
  if (!look.paint.inline) walk.writer.endLine();
  return true;
}

function writeCode(walk: Walk, element: Element, look: Look): void {
  const longest = (element.textContent.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(Math.min(longest, 20) + 1);
  const classes = [element.firstElementChild, element, element.parentElement?.parentElement].map((near) =>
    near?.getAttribute('class'),
  );
  const language = /\b(?:language|lang|highlight)-(?!default)([\w+#]{1,20})/.exec(classes.join(' '))?.[1] ?? '';
  walk.writer.within({ head: () => fence + language, foot: fence, spaced: true }, () => walk.children(element, look));
}

/** Writes a mark between spaces, unless an earlier result has. */
function writeMark(walk: Walk, element: Element, mark: string): void {
  walk.writer.space();
  if (!walk.isPassingThrough(element)) walk.writer.control(element, mark);
  walk.writer.space();
}

function writeTick(walk: Walk, element: Element): void {
  writeMark(walk, element, matches(element, ':checked,[aria-checked=true]') ? '☑' : '☐');
}

function writeField(walk: Walk, element: Element): void {
  if (matches(element, '[type=checkbox],[type=radio]')) return writeTick(walk, element);
  walk.writer.space();
  walk.writer.text(element, valueOf(element), element.localName === 'textarea', 1);
  walk.writer.space();
}

const ruledTables = new WeakMap<Walk, Set<Element | null>>();

/** Markdown needs a rule under a table's first row. */
function writeRule(walk: Walk, row: Element): void {
  const ruled = ruledTables.get(walk) ?? new Set();
  ruledTables.set(walk, ruled);
  const table = row.closest('table,[role=table],[role=grid]');
  if (ruled.has(table)) return;
  ruled.add(table);
  const columns = [...row.children].reduce((sum, cell) => sum + ((cell as HTMLTableCellElement).colSpan || 1), 0);
  walk.writer.rule(`|${' --- |'.repeat(Math.min(columns, 60))}`);
}

export const markdown: Dialect = (walk, element, look, outer) => {
  const { writer } = walk;
  const tag = element.localName;
  const role = declaredRole(element);
  const inside = (): void => walk.children(element, look);
  if (!look.shown) {
    if (CHECKED_ROLES.has(role) && isDisguisedField(element, look, outer)) return writeTick(walk, element);
    if (isCell(walk, look, role)) return writeCell(walk, element, look, inside);
    return look.erased ? undefined : walk.plain(element, look);
  }
  if (walk.part.root === document.documentElement && FURNITURE.test(role) && !element.querySelector('h1')) return;
  if (matches(element, 'input,select,textarea') || (FIELD_ROLES.has(role) && isSecretEditor(element)))
    return writeField(walk, element);
  if (role === 'iframe') {
    writer.endLine();
    if (element.clientWidth > 2 && element.clientHeight > 2 && !writer.isResuming(element))
      walk.enterFrame(element, writer.indent);
    return;
  }
  if (tag === 'img') {
    const alt = shortened(oneLine(element.getAttribute('alt') ?? ''), SHORT);
    if (alt && element.clientWidth > 2) writer.control(element, `!${bracketed(alt)}(${address(element, 'src') ?? ''})`);
    return;
  }
  if (tag === 'pre') return writeCode(walk, element, look);
  if (tag === 'blockquote') return writer.within({ indent: '> ', spaced: true }, inside);
  if (!walk.isPassingThrough(element) && writeInline(walk, element, look, role)) return;
  if (CHECKED_ROLES.has(role)) {
    writer.separate(look.paint.inline);
    writeTick(walk, element);
    inside();
    return writer.separate(look.paint.inline);
  }
  // A link around a whole card is too long to bracket.
  const url = role === 'link' && element.textContent.length > SHORT && address(element, 'href');
  if (url) writeMark(walk, element, `<${url}>`);
  const write = (): void => {
    const before = writer.lines.length;
    if (!writeStructure(walk, element, look, role, inside)) walk.plain(element, look);
    else if (role === 'row' && writer.lines.length > before) writeRule(walk, element);
  };
  const inItem = element.parentElement?.localName === 'li';
  if (!inItem && !look.paint.inline && (SPACED.test(tag) || role === 'list')) writer.within({ spaced: true }, write);
  else write();
};
