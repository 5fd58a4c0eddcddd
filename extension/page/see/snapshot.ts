import { folded, oneLine, quoted, shortened } from '../../../shared/page/wording.ts';
import { NAME_LIMIT, OWN_CONTENT, nameOf } from '../core/names.ts';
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
import { isSecret } from '../core/secrets.ts';
import { isDisguisedField, isSeen, type Look } from '../core/seen.ts';
import { visibleText } from '../core/text.ts';
import { labelsOf, shadowOf } from '../core/tree.ts';
import { controlLine } from './controls.ts';
import { isModal } from './modal.ts';
import { writeStructure } from './structure.ts';
import { isCell, writeCell } from './tables.ts';
import type { Dialect, Walk } from './walk.ts';

/** What a menu beside the main content may take of the first view. */
const SIDEBAR_BUDGET = 600;
/** From this size, a picture without words is worth a screenshot. */
const LARGE_PICTURE = 150;
const NAMED_OR_NOTHING = /^(?:group|region|status|log|tabpanel)$/;

const STRUCK = 's,del,strike';
/** Parts that a name leaves out, replaces, or says without their meaning. */
const UNSAID = `[aria-hidden],[aria-label],${STRUCK}`;
const READABLE = /[\p{L}\d]/u;

/** Leaves out the text that a name has said, or with no name lets it be written again. */
function muted(walk: Walk, name: string | undefined, write: () => void): void {
  const { said } = walk;
  walk.said = name;
  write();
  walk.said = said;
}

function showsOtherWords(element: Element, name: string): boolean {
  const text = folded(visibleText(element, NAME_LIMIT));
  return READABLE.test(text) && !folded(name).includes(text);
}

/** Such as a button that opens a list, whose label is its name and whose face is the choice. */
function isNamedFromOutside(element: Element, { tag, attributes }: Look): boolean {
  if (attributes.includes('aria-label') || attributes.includes('aria-labelledby')) return true;
  return tag === 'button' && attributes.includes('id') && labelsOf(element).length > 0;
}

/** Whether a control shows words that its name leaves out. */
function saysMore(element: Element, look: Look, name: string): boolean {
  if (name.length >= NAME_LIMIT) return true;
  if (!isNamedFromOutside(element, look) && !element.querySelector(UNSAID)) return false;
  return element.querySelector(STRUCK) !== null || showsOtherWords(element, name);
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
    (element.firstElementChild || look.shadow || isNamedFromOutside(element, look) || name.length >= NAME_LIMIT) &&
    !(isField && isSecret(element))
  ) {
    const inside = (): void => writer.within({ indent: '  ' }, () => walk.children(element, look));
    if (role === 'listbox' || (!isField && saysMore(element, look, name))) muted(walk, undefined, inside);
    else if (element.querySelector(CONTROL_SELECTOR) ?? look.shadow) muted(walk, name, inside);
  }
  if (!inText) writer.endLine();
}

function isFaceOfLabel(element: Element): boolean {
  const label = element.closest('label');
  return !!label?.control && visibleText(label, NAME_LIMIT) === visibleText(element, NAME_LIMIT);
}

/** A pointing cursor adds nothing on the face of a real control, or on a wrapper that only holds one. */
function addsNothing(walk: Walk, element: Element): boolean {
  if (walk.said !== undefined && nameOf(element, 'clickable') === walk.said) return true;
  if (walk.said === '' && isFaceOfLabel(element)) return true;
  const inner = element.querySelector(CONTROL_SELECTOR) ?? shadowOf(element)?.querySelector(CONTROL_SELECTOR);
  if (!inner || element.hasAttribute('draggable')) return false;
  const label = inner.closest('label');
  return visibleText(element, NAME_LIMIT) === visibleText(label ?? inner, NAME_LIMIT);
}

function hidesWordsFromName(label: Element): boolean {
  return (
    label.ariaHidden === 'true' ||
    [...label.querySelectorAll('[aria-hidden=true]')].some((part) => showsOtherWords(part, ''))
  );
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
  if (names && role !== 'status' && nameOf(control, role).length < NAME_LIMIT && !hidesWordsFromName(label))
    muted(walk, '', () => walk.plain(label, look));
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

/** A drawing such as a chart holds words of its own, and may hold controls. */
function writePicture(walk: Walk, element: Element, look: Look): void {
  writeEmbedded(walk, element, 'img');
  if (look.tag !== 'img' && showsOtherWords(element, nameOf(element, 'img'))) walk.plain(element, look);
}

/** A status mark often has a name, and no role to say that it is a picture. */
function isNamedIcon(element: Element, { tag, attributes }: Look): boolean {
  const isNamed = attributes.includes('aria-label') || attributes.includes('title');
  if (tag !== 'svg') return isNamed && (tag === 'i' || tag === 'span') && !element.hasChildNodes();
  return (
    (isNamed || element.firstElementChild?.localName === 'title') && (element as SVGSVGElement).getBBox().width > 0
  );
}

/** An old price must not pass for the price. */
function writeStruck(walk: Walk, element: Element, look: Look): void {
  const isMarked = walk.said === undefined && look.paint.inline && visibleText(element, 2) !== '';
  if (isMarked) walk.writer.markup(element, '~~');
  walk.plain(element, look);
  if (isMarked) walk.writer.markup(element, '~~');
}

/** Content that keeps its structure, or is written out below, need not be repeated as a name. */
function writeClickable(walk: Walk, element: Element, look: Look, role: string): void {
  const isSmall = role !== 'row' && !element.querySelector('tr,li,h1,h2,h3,iframe');
  if (isSmall && nameOf(element, 'clickable', look).length < NAME_LIMIT)
    return writeControl(walk, element, look, 'clickable');
  walk.writer.separate(look.paint.inline);
  if (!walk.isPassingThrough(element)) walk.writer.control(element, `clickable "" ${refOf(element, 'clickable')}`, '');
  walk.children(element, look);
  walk.writer.separate(look.paint.inline);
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
    else if (isCell(walk, look, role)) writeCell(walk, element, look, () => walk.children(element, look));
    else if (!look.erased) walk.plain(element, look);
    return;
  }
  if (CONTROL_ROLES.has(role)) {
    if (!isCell(walk, look, role)) return writeControl(walk, element, look, role);
    return writeCell(walk, element, look, () => writeControl(walk, element, look, role));
  }
  // The name of the control around a menu or a dialog has not said its text.
  if (walk.said && OWN_CONTENT.test(role)) return muted(walk, undefined, () => snapshot(walk, element, look, outer));
  if (isClickable(element, role, look.invitesClick) && !addsNothing(walk, element)) {
    const inside = (): void => writeClickable(walk, element, look, role);
    if (!writeStructure(walk, element, look, role, inside)) inside();
    return;
  }
  if (element instanceof HTMLLabelElement) return writeLabel(walk, element, look);
  if (role === 'img' || (!role && isNamedIcon(element, look))) return writePicture(walk, element, look);
  if (look.tag === 's' || look.tag === 'del' || look.tag === 'strike') return writeStruck(walk, element, look);
  if (/^(?:iframe|canvas|video|audio)$/.test(role)) return writeEmbedded(walk, element, role);
  if (role === 'progressbar' || role === 'meter') writeGauge(walk, element, role);
  const isRegion =
    REGION_ROLES.has(role) && !look.paint.inline && (!NAMED_OR_NOTHING.test(role) || nameOf(element, role) !== '');
  if (isRegion || (look.scrolls && !role)) return writeRegion(walk, element, look, role || 'region');
  if (role && writeStructure(walk, element, look, role, () => walk.children(element, look))) return;
  if (look.scrolls) return writeRegion(walk, element, look, role);
  walk.plain(element, look);
};
