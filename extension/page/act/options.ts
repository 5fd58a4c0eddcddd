import { Failure } from '../../../shared/failure.ts';
import type { ActOps } from '../../../shared/page/act.ts';
import { folded, quoted } from '../../../shared/page/wording.ts';
import { nameOf } from '../core/names.ts';
import { describe } from '../core/refs.ts';
import { roleOf } from '../core/roles.ts';
import { visibleText } from '../core/text.ts';
import { closest, contains, queryAll } from '../core/tree.ts';
import { valueOf } from '../core/values.ts';
import { editableKind } from './controls.ts';
import { hold } from './held.ts';

const LISTED_OPTIONS = 20;

function enabledOptions(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.matches(':disabled'));
}

export function optionFor(select: HTMLSelectElement, value: string): HTMLOptionElement | undefined {
  const options = enabledOptions(select);
  return (
    options.find(({ label }) => label === value) ??
    options.find((one) => one.value === value) ??
    options.find(({ label }) => folded(label) === folded(value))
  );
}

export function nativeOptions(select: HTMLSelectElement, values: string[]): HTMLOptionElement[] {
  if (values.length !== 1 && !select.multiple) {
    throw new Failure('invalid_arguments', `${describe(select)} takes exactly one value.`);
  }
  return values.map((value) => {
    const option = optionFor(select, value);
    if (option) return option;
    const offered = enabledOptions(select)
      .slice(0, LISTED_OPTIONS)
      .map(({ label }) => quoted(label));
    throw new Failure(
      'option_not_found',
      `${describe(select)} has no option ${quoted(value)} that can be chosen. It offers ${offered.join(', ') || 'none'}.`,
    );
  });
}

/** A list is often drawn far from its combobox, which may or may not say where. */
function shownOptions(combobox: Element): Element[] {
  const root = combobox.getRootNode() as Document | ShadowRoot;
  const ids = `${combobox.getAttribute('aria-controls') ?? ''} ${combobox.getAttribute('aria-owns') ?? ''}`;
  const lists =
    roleOf(combobox) === 'listbox' ? [combobox] : ids.split(' ').flatMap((id) => root.getElementById(id) ?? []);
  if (lists.length === 0 && combobox.ariaExpanded === 'false') return [];
  return queryAll('[role=option], [role=menuitemradio], [role=treeitem]').filter(
    (option) =>
      option.checkVisibility({ visibilityProperty: true }) &&
      (lists.length === 0 || lists.some((list) => contains(list, option))),
  );
}

/** The value may stand in the control, in a chip beside it, or as the state of its option. */
export function showsChoice(combobox: Element, value: string): boolean {
  const wanted = folded(value);
  if (folded(valueOf(combobox)).includes(wanted)) return true;
  const { option } = findOption(combobox, value);
  if (option) return option.selected;
  const frame = combobox.parentElement?.parentElement ?? combobox;
  return folded(visibleText(frame, 2000)).includes(wanted);
}

function hasChip(combobox: Element, value: string): boolean {
  const box = combobox.parentElement?.parentElement;
  // One that holds other fields is a part of the form, and not of this field.
  if (!box || !value.trim() || box.querySelectorAll('input:not([type=hidden])').length > 1) return false;
  const isChip = (part: Element): boolean =>
    folded(part.textContent) === folded(value) && !part.closest('label') && part.checkVisibility();
  return [...box.querySelectorAll('div, span, li')].some(isChip);
}

export function findOption(combobox: Element, value: string): ReturnType<ActOps['findOption']> {
  const options = shownOptions(combobox);
  const named = options.find((option) => folded(nameOf(option)) === folded(value));
  const option =
    named ?? options.find((one) => (one.getAttribute('data-value') ?? one.getAttribute('value')) === value);
  return {
    option: option && { held: hold(option), selected: option.ariaSelected === 'true', exact: option === named },
    open: options.length > 0,
    editable: editableKind(combobox) !== undefined && !combobox.matches('[readonly]'),
    multiple: option !== undefined && closest(option, (one) => one.ariaMultiSelectable === 'true') !== undefined,
    offered: options.slice(0, LISTED_OPTIONS).map((one) => nameOf(one)),
    chosen: !option && hasChip(combobox, value),
  };
}
