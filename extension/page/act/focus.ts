import { Failure } from '../../../shared/failure.ts';
import { describe } from '../core/refs.ts';
import { closest, contains, focusedElement, queryAll } from '../core/tree.ts';
import { isTextField } from './controls.ts';

const FOCUSABLE =
  'a[href], button, input:not([type=hidden]), select, textarea, summary, iframe, [tabindex], [contenteditable]:not([contenteditable=false])';

export function focusableAround(element: Element): Element | undefined {
  return closest(element, (one) => one.matches(FOCUSABLE)) ?? undefined;
}

/** The element that gets the keys when `element` is named: itself, the only field inside it, or what holds it. */
export function keyTakerOf(element: Element): Element {
  if (element.matches(FOCUSABLE)) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const [only, another] = element === document.body ? [] : queryAll(FOCUSABLE, element);
  return (another ? undefined : only) ?? focusableAround(element) ?? document.body;
}

export function tabStops(): Element[] {
  const isStop = (one: Element): boolean =>
    (one as HTMLElement).tabIndex >= 0 || (one as HTMLElement).isContentEditable;
  return queryAll(FOCUSABLE).filter((one) => isStop(one) && !one.matches(':disabled') && one.checkVisibility());
}

function announce(element: Element, types: [string, string], relatedTarget: Element | undefined): void {
  for (const [index, type] of types.entries()) {
    element.dispatchEvent(new FocusEvent(type, { bubbles: index === 1, composed: true, relatedTarget }));
  }
}

function focusHolder(): Element | undefined {
  const focused = focusedElement();
  return focused && focused !== document.body ? focused : undefined;
}

/** A page that is not in front fires no focus events, so they are made up for it if `work` moves the focus. */
export function announcingFocus<Result>(work: () => Result): Result {
  const from = focusHolder();
  const result = work();
  const next = focusHolder();
  if (document.hasFocus() || next === from) return result;
  if (from) announce(from, ['blur', 'focusout'], next);
  if (next) announce(next, ['focus', 'focusin'], from);
  return result;
}

export function moveFocus(to: Element | undefined, options: FocusOptions = { preventScroll: true }): void {
  const from = focusHolder();
  const next = to === document.body ? undefined : to;
  if (from !== next)
    announcingFocus(() => (next ? (next as HTMLElement).focus(options) : (from as HTMLElement).blur()));
}

/** Returns the element that has the focus afterwards, which may be inside `element`. */
export function takeFocus(element: Element): Element {
  const before = focusedElement();
  moveFocus(element);
  const focused = focusedElement() ?? document.body;
  if (contains(element, focused) || focused === focusableAround(element)) return focused;
  if (isTextField(focused) && focused !== before) {
    throw new Failure(
      'not_focusable',
      `${describe(element)} passed the focus to ${describe(focused)}. Name that instead, or close what holds it.`,
    );
  }
  throw new Failure(
    'not_focusable',
    `${describe(element)} does not take the focus. It may be hidden or behind a dialog; take a snapshot.`,
  );
}

export function selectContents(element: Element): void {
  if (isTextField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
}
