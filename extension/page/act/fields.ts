import { Failure } from '../../../shared/failure.ts';
import type { FieldMethod, FieldValue, Readback } from '../../../shared/page/act.ts';
import { howKept } from '../../../shared/page/kept.ts';
import { folded } from '../../../shared/page/wording.ts';
import { nameOf } from '../core/names.ts';
import { describe } from '../core/refs.ts';
import { roleOf } from '../core/roles.ts';
import { queryAll } from '../core/tree.ts';
import { valueOf } from '../core/values.ts';
import { editableKind, isChecked, isInput, isTextField, isToggle, refuseIfDisabled } from './controls.ts';
import { selectContents, takeFocus } from './focus.ts';
import { typedInto } from './guard.ts';
import { imitateText } from './imitate-keys.ts';
import { nativeOptions, showsChoice } from './options.ts';
import { holdsSegments, segmentsOf, segmentTexts } from './segments.ts';

const VALUE_EXAMPLES: Record<string, string> = {
  date: '2027-03-15',
  time: '14:30',
  'datetime-local': '2027-03-15T14:30',
  month: '2027-03',
  week: '2027-W11',
  color: '#336699',
  range: 'a number on its scale',
};
const INNER_FIELDS =
  'input:not([type=hidden], [aria-hidden=true]), textarea:not([aria-hidden=true]), select, [contenteditable=true], [contenteditable=""], [role=combobox], [role=checkbox], [role=switch], [role=radio]';
const RADIOS = 'input[type=radio], [role=radio]';
const GROUPS = 'fieldset, [role=radiogroup], [role=group]';
const YES = /^(true|on|yes|checked|1)$/i;
const NO = /^(false|off|no|unchecked|0)$/i;

export interface Field {
  element: Element;
  method: FieldMethod;
  /** For a choice, each option; for a toggle, "true" or "false"; otherwise the text. */
  values: string[];
  /** What it held before it was touched. */
  before?: string;
}

function methodFor(element: Element, choosing: boolean): FieldMethod | undefined {
  if (element instanceof HTMLSelectElement) return 'select';
  const isList = /^(combobox|listbox)$/.test(roleOf(element)) || element.ariaHasPopup === 'listbox';
  const takesText = editableKind(element) !== undefined && !element.matches('[readonly]');
  if (isList && (choosing || !takesText)) return 'combobox';
  if (choosing) return undefined;
  if (isTextField(element)) return 'text';
  if (isInput(element, 'checkbox', 'radio')) return 'check';
  if (isInput(element, ...Object.keys(VALUE_EXAMPLES))) return 'value';
  if (isToggle(element)) return 'toggle';
  if (element.matches('[role=spinbutton], [role=group]') && segmentsOf(element).length > 0) return 'segments';
  return takesText ? 'rich' : undefined;
}

function wantsChecked(element: Element, value: string): string {
  if (YES.test(value)) return 'true';
  if (NO.test(value)) return 'false';
  throw new Failure('invalid_value', `${describe(element)} takes true or false.`);
}

/** The radio that a value names by its label, in a group or by itself. */
function radioNamed(target: Element, value: FieldValue): Element | undefined {
  const isRadio = target.matches(RADIOS);
  if (isRadio ? YES.test(String(value)) || NO.test(String(value)) : !target.matches(GROUPS)) return undefined;
  const radios = isRadio ? [target] : queryAll(RADIOS, target);
  const [only, another] = radios.filter((radio) => folded(nameOf(radio)) === folded(String(value)));
  return another ? undefined : only;
}

/** `target` may be the field, its label, a wrapper that holds no other field, or a group of radios. */
export function fieldAt(target: Element, value: FieldValue): Field {
  const choosing = Array.isArray(value);
  const named = (target instanceof HTMLLabelElement && target.control) || target;
  const radio = radioNamed(named, value);
  if (radio) return { element: radio, method: isInput(radio, 'radio') ? 'check' : 'toggle', values: ['true'] };
  const inner = methodFor(named, choosing)
    ? [named]
    : queryAll(INNER_FIELDS, named).filter((one) => one.checkVisibility());
  const element = inner.length === 1 ? inner[0] : undefined;
  const method = element && methodFor(element, choosing);
  if (!element || !method) {
    const instead = isInput(named, 'file')
      ? 'Use browser_file_upload'
      : roleOf(named) === 'slider'
        ? 'Move it with browser_press_key: the arrows, Home or End'
        : 'Click it, or name the field itself';
    throw new Failure(
      'not_a_field',
      `${describe(target)} is no ${choosing ? 'select or combobox' : 'field'}. ${instead}.`,
    );
  }
  if (choosing) return { element, method, values: value };
  const text = String(value).replaceAll(/\r\n?/g, '\n');
  if (method === 'check' || method === 'toggle')
    return { element, method, values: [wantsChecked(element, text.trim())] };
  if (editableKind(element) === 'multiline' && method !== 'segments') return { element, method, values: [text] };
  return { element, method, values: [method === 'text' ? text.replace(/\n+$/, '') : text.trim()] };
}

export function textOf({ values }: Field): string {
  return values.join(', ');
}

/** What the browser would make of a value, tried on a copy that the page never sees. */
function normalised(input: HTMLInputElement, text: string): string {
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = text;
  return copy.value;
}

/** Refuses what no state of the page could make right. */
export function checkValue(field: Field): void {
  const { element, method } = field;
  const text = textOf(field);
  const invalid = (wanted: string): Failure => new Failure('invalid_value', `${describe(element)} ${wanted}.`);
  if (method === 'segments') segmentTexts(element, text);
  if (roleOf(element) === 'radio' && text === 'false' && isChecked(element)) {
    throw invalid('cannot be unchecked. Choose another of its group');
  }
  if (!(element instanceof HTMLInputElement) || !text) return;
  if (method === 'text' && text.includes('\n')) throw invalid('holds one line. Leave out the line breaks');
  if (element.type === 'number' && !normalised(element, text.trim())) throw invalid('takes a number such as 1234.5');
  if (method !== 'value') return;
  const kept = normalised(element, text);
  const fits =
    element.type === 'range'
      ? Number(kept) === Number(text)
      : element.type === 'color'
        ? kept === text.toLowerCase()
        : kept;
  if (!fits) throw invalid(`takes a value such as ${VALUE_EXAMPLES[element.type]}`);
}

/** Refuses what the page does not allow at this moment. */
export function checkState(field: Field): void {
  const { element, method } = field;
  if (!element.isConnected) throw new Failure('stale_ref', 'The page has replaced a field. Take a snapshot.');
  refuseIfDisabled(element);
  if (method !== 'combobox' && element.matches('[readonly], [aria-readonly=true]')) {
    throw new Failure('read_only', `${describe(element)} is read-only. Click it to see whether it opens a picker.`);
  }
  // Styled checkboxes hide the real one behind its label.
  const labels = isInput(element, 'checkbox', 'radio') ? [...(element.labels ?? [])] : [];
  if (![element, ...labels].some((one) => one.checkVisibility({ visibilityProperty: true }))) {
    throw new Failure('not_visible', `${describe(element)} is hidden. Open what holds it first.`);
  }
  const modal = document.querySelector('dialog:modal');
  if (element.closest('[inert]') || (modal && element.getRootNode() === document && !element.closest(':modal'))) {
    throw new Failure('covered', `${describe(element)} is behind a dialog. Close or answer that first.`);
  }
  if (element instanceof HTMLSelectElement) nativeOptions(element, field.values);
}

function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** For the browser's own fields. Frameworks notice, because this world's setters bypass their record of the value. */
export function writeField(field: Field): void {
  const { element, method, values } = field;
  const text = textOf(field);
  if (method === 'check') {
    if (String(isChecked(element)) !== text) (element as HTMLElement).click();
  } else if (element instanceof HTMLSelectElement) {
    const chosen = new Set(nativeOptions(element, values));
    if ([...element.options].every((option) => option.selected === chosen.has(option))) return;
    for (const option of element.options) option.selected = chosen.has(option);
    announceChange(element);
  } else if (method === 'value') {
    takeFocus(element);
    (element as HTMLInputElement).value = text;
    announceChange(element);
  } else {
    selectContents(takeFocus(element));
    imitateText(text);
  }
}

function stateOf(field: Field): Readback['state'] {
  const { element, method, values } = field;
  const text = textOf(field);
  const exactIf = (holds: boolean): Readback['state'] => (holds ? 'exact' : 'refused');
  if (method === 'check' || method === 'toggle') return exactIf(String(isChecked(element)) === text);
  if (method === 'combobox') {
    // It may show a choice in other words, such as "+44" for a country, or be a menu of commands that shows none.
    const isShown = values.every((value) => showsChoice(element, value)) || heldText(element) !== field.before;
    return isShown ? 'exact' : 'unshown';
  }
  if (method === 'segments') return exactIf(holdsSegments(element, text));
  if (element instanceof HTMLSelectElement) return exactIf(nativeOptions(element, values).every((one) => one.selected));
  if (method === 'value') {
    const input = element as HTMLInputElement;
    return exactIf(input.value === normalised(input, text));
  }
  const [held, before] = [heldText(element), field.before ?? ''];
  const state = howKept(text, held, before);
  // A mask may keep its prefix, but an editor that keeps its old text has not had it replaced.
  const old = before.trim();
  return state === 'reformatted' && method === 'rich' && old && held.replace(text, '').trim() === old
    ? 'refused'
    : state;
}

/** It never leaves the page. */
export function heldText(element: Element): string {
  // A row of code boxes takes one character in each.
  const holders = typedInto.has(element) ? [...typedInto] : [element];
  return holders.map((one) => (isTextField(one) ? one.value : (one as HTMLElement).innerText)).join('');
}

/** Some pages build a field anew as it changes. */
function successorOf(field: Element): Element | undefined {
  const [id, name] = ['id', 'name'].map((attribute) => CSS.escape(field.getAttribute(attribute) ?? ''));
  const [only, another] = id || name ? queryAll(field.localName + (id ? `#${id}` : `[name=${name}]`)) : [];
  return another ? undefined : only;
}

export function readBack(planned: Field): Readback {
  const element = planned.element.isConnected ? planned.element : successorOf(planned.element);
  // A field that the page has taken away, as a search box does, has been heard.
  if (!element) return { state: 'exact', holds: '' };
  const field = { ...planned, element };
  const state = stateOf(field);
  if (state === 'exact') return { state, holds: '' };
  const holds = isToggle(element)
    ? String(isChecked(element))
    : field.method === 'segments'
      ? element.textContent
      : valueOf(element);
  return { state, holds: (holds ?? '').slice(0, 200) };
}
