import { folded, oneLine, quoted, shortened } from '../../../shared/page/wording.ts';
import { NAME_LIMIT, nameOf } from '../core/names.ts';
import { describe, refOf } from '../core/refs.ts';
import {
  CONTROL_ROLES,
  CONTROL_SELECTOR,
  FIELD_ROLES,
  REGION_ROLES,
  declaredRole,
  isClickable,
  isOnlyText,
} from '../core/roles.ts';
import { isDisguisedField, isSeen, type Look } from '../core/seen.ts';
import { visibleText } from '../core/text.ts';
import { matches, shadowOf } from '../core/tree.ts';
import { controlLine } from './controls.ts';
import { isModal } from './modal.ts';
import { writeStructure } from './structure.ts';
import type { Dialect, Walk } from './walk.ts';

/** What a menu beside the main content may take of the first view. */
const SIDEBAR_BUDGET = 600;
/** From this size, a picture without words is worth a screenshot. */
const LARGE_PICTURE = 150;
const NAMED_OR_NOTHING = /^(?:group|region|status|log|tabpanel)$/;

function muted(walk: Walk, name: string, write: () => void): void {
  const { said } = walk;
  walk.said = name;
  write();
  walk.said = said;
}

/** Whether a control shows words that its name leaves out. */
function saysMore(element: Element, name: string): boolean {
  if (name.length >= NAME_LIMIT) return true;
  if (!matches(element, '[aria-label],[aria-labelledby]') && !element.querySelector('[aria-hidden],[aria-label]'))
    return false;
  const text = folded(visibleText(element, NAME_LIMIT));
  return /[\p{L}\d]/u.test(text) && !folded(name).includes(text);
}

function writeControl(walk: Walk, element: Element, look: Look, role: string): void {
  const { writer } = walk;
  const name = nameOf(element, role, look);
  const { text, words, longValue } = controlLine(element, role, name, look.shown);
  const inText = role === 'link' || role === 'clickable' ? look.paint.inline : false;
  if (!inText) writer.endLine();
  if (!walk.isPassingThrough(element)) writer.control(element, text, words);
  const native = look.tag === 'input' || look.tag === 'select' || look.tag === 'textarea';
  const isField = FIELD_ROLES.has(role) && role !== 'listbox';
  if (longValue) {
    const wanted = element === walk.part.root || walk.options.full || !(element instanceof HTMLSelectElement);
    if (wanted) writer.within({ indent: '  ' }, () => writer.text(element, longValue, true, 1));
  } else if (
    !native &&
    (element.firstElementChild || look.shadow || look.attributes.includes('aria-label') || name.length >= NAME_LIMIT)
  ) {
    const inside = (): void => writer.within({ indent: '  ' }, () => walk.children(element, look));
    if (role === 'listbox' || (!isField && saysMore(element, name))) inside();
    else if (element.querySelector(CONTROL_SELECTOR) ?? look.shadow) muted(walk, name, inside);
  }
  if (!inText) writer.endLine();
}

/** A pointing cursor adds nothing on the face of a real control, or on a wrapper that only holds one. */
function addsNothing(walk: Walk, element: Element): boolean {
  if (walk.said !== undefined && nameOf(element, 'clickable') === walk.said) return true;
  const inner = element.querySelector(CONTROL_SELECTOR) ?? shadowOf(element)?.querySelector(CONTROL_SELECTOR);
  if (!inner || element.hasAttribute('draggable')) return false;
  const label = inner.closest('label');
  return visibleText(element, NAME_LIMIT) === visibleText(label ?? inner, NAME_LIMIT);
}

function writeLabel(walk: Walk, label: HTMLLabelElement, look: Look): void {
  const { control } = label;
  if (!control || !look.shown) return walk.plain(label, look);
  const role = declaredRole(control);
  const seen = isSeen(control);
  // A label often is the only drawn part of its checkbox or file input.
  const standsIn = !seen && control.matches('[type=checkbox],[type=radio],[type=file]');
  if (standsIn && !walk.isPassingThrough(label)) {
    const { text, words } = controlLine(control, role, nameOf(control, role));
    walk.writer.endLine();
    walk.writer.control(label, text, words);
    walk.writer.endLine();
  }
  const alone = label === walk.part.root && !standsIn && !label.contains(control);
  const names = (seen || standsIn) && !alone && !control.matches('[aria-label],[aria-labelledby]');
  if (names && label.textContent.length < NAME_LIMIT) muted(walk, '', () => walk.plain(label, look));
  else walk.plain(label, look);
}

function crowdsOutMain(walk: Walk, element: Element, role: string): boolean {
  if (!walk.options.fromViewport || walk.limit < Infinity || !/^(?:navigation|complementary)$/.test(role)) return false;
  const main = document.querySelector('main,[role=main]');
  if (!main || element.compareDocumentPosition(main) !== Node.DOCUMENT_POSITION_FOLLOWING) return false;
  return main.getBoundingClientRect().top < innerHeight;
}

function writeRegion(walk: Walk, element: Element, look: Look, role: string): void {
  const { writer } = walk;
  const head = (): string =>
    describe(element, role, nameOf(element, role)) +
    (isModal(element) ? ' modal' : '') +
    (look.scrolls ? ' scrolls' : '');
  writer.within({ head, indent: ' ' }, () => {
    if (!crowdsOutMain(walk, element, role)) return walk.children(element, look);
    walk.limit = writer.cost + SIDEBAR_BUDGET;
    walk.children(element, look);
    if (writer.cost > walk.limit) writer.rule(`[More of this ${role}: target=${refOf(element, role)}]`);
    walk.limit = Infinity;
  });
}

function writeEmbedded(walk: Walk, element: Element, role: string): void {
  const { width, height } = element.getBoundingClientRect();
  if (width <= 2 || height <= 2) return;
  const name = nameOf(element, role);
  const isNotable = name !== '' || (Math.min(width, height) >= LARGE_PICTURE && !element.hasAttribute('alt'));
  if (role === 'img' && (!isNotable || walk.said !== undefined)) return;
  const { writer } = walk;
  if (role !== 'img') writer.endLine();
  const isNew = writer.control(element, describe(element, role, name), name);
  if (role !== 'img') writer.endLine();
  if (role === 'iframe' && isNew) walk.enterFrame(element, `${writer.indent} `);
}

function writeGauge(walk: Walk, element: Element, role: string): void {
  const native = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  const amount = native && element.hasAttribute('value') ? `${element.value}/${element.max}` : element.ariaValueNow;
  const value = shortened(oneLine(element.ariaValueText ?? amount ?? ''), 80);
  const name = nameOf(element, role);
  walk.writer.control(
    element,
    describe(element, role, name) + (value && ` value=${quoted(value)}`),
    `${name} ${value}`,
  );
}

/** Text in reading order, with a line and a ref for each control and region. */
export const snapshot: Dialect = (walk, element, look, outer) => {
  if (isOnlyText(look) && !look.invitesClick && !look.scrolls && !look.erased) return walk.plain(element, look);
  const role = declaredRole(element);
  if (!look.shown) {
    if (role && isDisguisedField(element, look, outer)) writeControl(walk, element, look, role);
    else if (!look.erased) walk.plain(element, look);
    return;
  }
  if (CONTROL_ROLES.has(role)) return writeControl(walk, element, look, role);
  if (isClickable(element, role, look.invitesClick) && !addsNothing(walk, element)) {
    const inside = (): void => {
      if (role !== 'row' && !element.querySelector('tr,li,h1,h2,h3'))
        return writeControl(walk, element, look, 'clickable');
      // Its content keeps its structure, so the name need not repeat it.
      if (!walk.isPassingThrough(element))
        walk.writer.control(element, `clickable "" ${refOf(element, 'clickable')}`, '');
      walk.children(element, look);
    };
    if (!writeStructure(walk, element, look, role, inside)) inside();
    return;
  }
  if (element instanceof HTMLLabelElement) return writeLabel(walk, element, look);
  if (/^(?:iframe|img|canvas|video|audio)$/.test(role)) return writeEmbedded(walk, element, role);
  if (role === 'progressbar' || role === 'meter') writeGauge(walk, element, role);
  const isRegion =
    REGION_ROLES.has(role) && !look.paint.inline && (!NAMED_OR_NOTHING.test(role) || nameOf(element, role) !== '');
  if (isRegion || (look.scrolls && !role)) return writeRegion(walk, element, look, role || 'region');
  if (role && writeStructure(walk, element, look, role, () => walk.children(element, look))) return;
  if (look.scrolls) return writeRegion(walk, element, look, role);
  walk.plain(element, look);
};
