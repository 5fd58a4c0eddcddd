import { isSeen } from '../core/seen.ts';
import { closest, elementAt, focusedElement, matches } from '../core/tree.ts';

const DIALOG = 'dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]';

export function isModal(element: Element): boolean {
  return matches(element, 'dialog:modal,[aria-modal=true]');
}

/** The dialog that the person must deal with first: the one in the middle of the screen, with the focus, or declared last. */
export function openModal(): Element | undefined {
  const dialogAround = (element?: Element): Element | undefined =>
    element && closest(element, (outer) => matches(outer, DIALOG));
  const central = dialogAround(elementAt(innerWidth / 2, innerHeight / 2));
  const others = [dialogAround(focusedElement()), ...[...document.querySelectorAll(DIALOG)].reverse()];
  return [central, ...others.filter((dialog) => dialog && isModal(dialog))].find((dialog) => dialog && isSeen(dialog));
}
