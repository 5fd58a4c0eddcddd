import { Failure } from '../../../shared/failure.ts';
import { nameOf } from '../core/names.ts';
import { describe } from '../core/refs.ts';
import { isControl, roleOf } from '../core/roles.ts';
import { closest } from '../core/tree.ts';

const TEXT_TYPES = /^(text|search|email|url|tel|password|number)$/;
const ACTIVATED_BY_CHILDREN = 'button, a[href], summary, [role=button], [role=link], [role=menuitem]';

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isTextField(element: Element): element is TextField {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TEXT_TYPES.test(element.type))
  );
}

export function isInput(element: Element, ...types: string[]): element is HTMLInputElement {
  return element instanceof HTMLInputElement && types.includes(element.type);
}

export function editableKind(element: Element): 'line' | 'multiline' | undefined {
  if (isTextField(element)) return element instanceof HTMLInputElement ? 'line' : 'multiline';
  return element instanceof HTMLElement && element.isContentEditable ? 'multiline' : undefined;
}

export function isToggle(element: Element): boolean {
  return /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element));
}

export function isChecked(element: Element): boolean {
  return isInput(element, 'checkbox', 'radio') ? element.checked : element.ariaChecked === 'true';
}

export function opensSomething(element: Element): boolean {
  return (
    element.matches('summary, select, [aria-expanded], [popovertarget], [data-bs-toggle], [data-toggle]') ||
    (element.ariaHasPopup ?? 'false') !== 'false'
  );
}

function labelled(element: Element): Element | undefined {
  return (element instanceof HTMLLabelElement && element.control) || undefined;
}

/** The control that takes a click on `element`: the button around an icon, or the field of a label. */
export function controlOf(element: Element): Element {
  const nearest = closest(element, (one) => isControl(one) || labelled(one) !== undefined) ?? element;
  const outer = outerControlOf(nearest);
  // A bare clickable part of a button is the button.
  if (outer?.matches('button') && roleOf(nearest) === 'clickable') return outer;
  return labelled(nearest) ?? nearest;
}

/** A click bubbles, so it also activates the link or button around a control. */
export function outerControlOf(control: Element): Element | undefined {
  return closest(control, (one) => one !== control && one.matches(ACTIVATED_BY_CHILDREN)) ?? undefined;
}

export function formOf(element: Element): HTMLFormElement | undefined {
  if ('form' in element && element.form instanceof HTMLFormElement) return element.form;
  // A web component's inner field has no owner, yet its host submits the form around it.
  return (closest(element, (one) => one instanceof HTMLFormElement) as HTMLFormElement | null) ?? undefined;
}

export function submitsForm(element: Element): boolean {
  const isSubmit =
    isInput(element, 'submit', 'image') || (element instanceof HTMLButtonElement && element.type === 'submit');
  return isSubmit && formOf(element) !== undefined;
}

/** What must stay the same between the decision and each event. */
export function signatureOf(control: Element): string {
  const form = formOf(control);
  const link = control instanceof HTMLAnchorElement ? control.origin : '';
  const action = control.getAttribute('formaction') ?? form?.getAttribute('action');
  return JSON.stringify([nameOf(control), link, submitsForm(control), action, form?.getAttribute('method')]);
}

export function refuseIfDisabled(control: Element): void {
  if (!control.matches(':disabled, [aria-disabled=true]')) return;
  throw new Failure('disabled', `${describe(control)} is disabled. Do first what the page needs to enable it.`);
}
