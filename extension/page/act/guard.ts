import type { Verdict } from '../../../shared/page/act.ts';
import { isControl, roleOf } from '../core/roles.ts';
import { contains, focusedElement, shadowOf } from '../core/tree.ts';
import { hitAt } from './aim.ts';
import { controlOf, editableKind, opensSomething, signatureOf } from './controls.ts';

interface Guard {
  kind: 'pointer' | 'keys';
  /** Absent in a frame that the pointer only passes through, where every press is a miss. */
  control?: Element;
  signature?: string;
  /** Clicks still to come; none for a drag. Later events follow from ours, such as a label's click on its field. */
  clicks: number;
  verdict: Verdict;
  blocking?: boolean;
  /** Sent to the page at large, in place of a release that would have fallen on another control. */
  release?: Event;
}

let guard: Guard | undefined;
/** The fields that the last run of keys went to, in order. */
export const typedInto = new Set<Element>();

function takerOf(event: MouseEvent): Element {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return document.documentElement;
  // From out here, a closed shadow root shows only its host.
  return controlOf((shadowOf(target) && hitAt({ x: event.clientX, y: event.clientY })) || target);
}

function isExpected({ control }: Guard, taker: Element): boolean {
  // Where the target is no control, the page may redraw what is inside it.
  return control !== undefined && (taker === control || (!isControl(taker) && contains(control, taker)));
}

function hearMove(event: MouseEvent): void {
  if (guard?.verdict === 'unseen' && guard.control && contains(guard.control, takerOf(event)))
    guard.verdict = 'hovered';
}

export function arm(kind: Guard['kind'], control: Element | undefined, clicks = 1): void {
  guard = { kind, control, signature: control && signatureOf(control), clicks, verdict: 'unseen' };
  typedInto.clear();
  addEventListener('pointermove', hearMove, true);
}

export function disarm(): void {
  guard = undefined;
  removeEventListener('pointermove', hearMove, true);
}

export function isArmed(): boolean {
  return guard !== undefined;
}

export function verdict(): Verdict {
  return guard?.verdict ?? 'unseen';
}

/** Menus and suggestions act on the press and then make way, which is no fault. */
function madeWay(control: Element, taker: Element, { clientX, clientY }: MouseEvent): boolean {
  // A field has the focus by now, and may have opened a picker over itself.
  if (opensSomething(control) || /^(option|menuitem|combobox|tab|textbox)/.test(roleOf(control))) return true;
  if (isControl(taker)) return false;
  const { left, right, top, bottom, width } = control.getBoundingClientRect();
  return width === 0 || (clientX >= left && clientX <= right && clientY >= top && clientY <= bottom);
}

function judgePointer(armed: Guard, event: MouseEvent): void {
  const taker = takerOf(event);
  const { control } = armed;
  if (control && isExpected(armed, taker) && signatureOf(control) === armed.signature) {
    armed.verdict = 'landed';
    if (/^(click|auxclick|contextmenu)$/.test(event.type)) armed.clicks -= 1;
    return;
  }
  if (!control || armed.verdict === 'unseen' || armed.verdict === 'hovered') armed.verdict = 'missed';
  else armed.verdict = madeWay(control, taker, event) ? 'pressed' : 'changed';
  // A release over nothing in particular is let through, or the page would think that the button is still down.
  armed.blocking = armed.verdict !== 'pressed' || isControl(taker) || !event.type.endsWith('up');
}

function judgeKey(armed: Guard, event: KeyboardEvent | InputEvent): void {
  const focused = focusedElement() ?? document.body;
  const types = event instanceof InputEvent || (event.key.length === 1 && !event.ctrlKey && !event.metaKey);
  // Code boxes pass the focus along as they fill, and labels change with what is typed.
  const typesOn =
    types && editableKind(focused) !== undefined && (focused === armed.control || armed.verdict === 'landed');
  if (typesOn) typedInto.add(focused);
  if (typesOn || (focused === armed.control && signatureOf(focused) === armed.signature)) armed.verdict = 'landed';
  else {
    armed.verdict = armed.verdict === 'landed' ? 'changed' : 'missed';
    armed.blocking = true;
  }
}

/** Enter and Space click a button only after the page has heard the key, and may have relabelled it. */
function judgeKeyClick(armed: Guard, event: Event): void {
  const { control } = armed;
  if (!control || event.composedPath()[0] !== control || signatureOf(control) === armed.signature) return;
  armed.verdict = 'changed';
  armed.blocking = true;
}

/** Checks one of the agent's events against what was decided, and stops it and all later ones on a mismatch. */
export function guardEvent(event: Event): void {
  if (!guard || event === guard.release) return;
  if (!guard.blocking && guard.kind === 'pointer') {
    if (event instanceof MouseEvent && event.type !== 'dragstart' && (guard.clicks > 0 || guard.verdict !== 'landed'))
      judgePointer(guard, event);
  } else if (!guard.blocking) {
    const startsKey = event.type === 'keydown' || (event.type === 'beforeinput' && guard.verdict === 'unseen');
    if (startsKey) judgeKey(guard, event as KeyboardEvent | InputEvent);
    if (event.type === 'click') judgeKeyClick(guard, event);
  }
  if (!guard.blocking) return;
  block(event);
  if (guard.verdict === 'pressed' && event.type === 'pointerup') {
    // A list that waits for this release would otherwise take the next click's for it, and ignore that click.
    guard.release = new PointerEvent(event.type, event);
    document.documentElement.dispatchEvent(guard.release);
  }
}

export function block(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
