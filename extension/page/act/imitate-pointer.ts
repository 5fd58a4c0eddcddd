import type { Input, Point } from '../../../shared/page/act.ts';
import { closest, contains, parentOf } from '../core/tree.ts';
import { hitAt } from './aim.ts';
import { announcingFocus, focusableAround, moveFocus } from './focus.ts';
import { modifierFlags, REAL_EVENT } from './imitate-keys.ts';

const BUTTON_NUMBERS = { left: 0, middle: 1, right: 2 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

type Press = Extract<Input, { type: 'down' | 'up' }>;

let hovered: Element | undefined;
let pressed: { element: Element; buttons: number; mayDrag: boolean } | undefined;
let drag: { source: Element; dataTransfer: DataTransfer; over?: Element; accepted?: boolean } | undefined;

function at({ x, y }: Point): MouseEventInit {
  return { ...REAL_EVENT, view: window, clientX: x, clientY: y, screenX: x, screenY: y, buttons: pressed?.buttons };
}

function fire(element: Element, type: string, init: MouseEventInit): boolean {
  const isPointerEvent = /^(pointer|click|auxclick|contextmenu)/.test(type);
  const pointer = { ...init, pointerId: 1, pointerType: 'mouse', isPrimary: true, width: 1, height: 1 };
  return element.dispatchEvent(isPointerEvent ? new PointerEvent(type, pointer) : new MouseEvent(type, init));
}

export function fireDrag(element: Element, type: string, point: Point, dataTransfer: DataTransfer): boolean {
  return element.dispatchEvent(new DragEvent(type, { ...at(point), dataTransfer }));
}

/** `element` and those of its ancestors that do not hold `other`, innermost first. */
function branch(element: Element | undefined, other: Element | undefined): Element[] {
  const elements: Element[] = [];
  for (let one = element; one && !(other && contains(one, other)); one = parentOf(one) ?? undefined) elements.push(one);
  return elements;
}

function cross(from: Element | undefined, to: Element, point: Point): void {
  for (const family of ['pointer', 'mouse']) {
    const quiet = { ...at(point), bubbles: false, composed: false };
    if (from) fire(from, `${family}out`, { ...at(point), relatedTarget: to });
    for (const left of branch(from, to)) fire(left, `${family}leave`, { ...quiet, relatedTarget: to });
    fire(to, `${family}over`, { ...at(point), relatedTarget: from });
    for (const entered of branch(to, from).reverse())
      fire(entered, `${family}enter`, { ...quiet, relatedTarget: from });
  }
}

function startDrag(from: Element, point: Point): void {
  const source = closest(from, (one) => one instanceof HTMLElement && one.draggable);
  const dataTransfer = new DataTransfer();
  if (source && fireDrag(source, 'dragstart', point, dataTransfer)) drag = { source, dataTransfer };
}

function move(element: Element, point: Point): void {
  if (pressed?.mayDrag) {
    pressed.mayDrag = false;
    startDrag(pressed.element, point);
    if (drag) return;
  }
  if (drag) {
    const { source, dataTransfer, over } = drag;
    fireDrag(source, 'drag', point, dataTransfer);
    if (over !== element) fireDrag(element, 'dragenter', point, dataTransfer);
    if (over && over !== element) fireDrag(over, 'dragleave', point, dataTransfer);
    drag.over = element;
    drag.accepted = !fireDrag(element, 'dragover', point, dataTransfer);
    return;
  }
  if (hovered !== element) cross(hovered?.isConnected ? hovered : undefined, element, point);
  hovered = element;
  fire(element, 'pointermove', { ...at(point), button: -1 });
  fire(element, 'mousemove', at(point));
}

function pressInit({ point, button, count, modifiers }: Press): MouseEventInit {
  return { ...at(point), ...modifierFlags(modifiers), button: BUTTON_NUMBERS[button], detail: count };
}

function press(element: Element, input: Press): void {
  pressed = { element, buttons: BUTTON_BITS[input.button], mayDrag: false };
  const init = pressInit(input);
  // Cancelling `pointerdown` withholds `mousedown`, and cancelling that keeps the focus where it is.
  const allowed = announcingFocus(
    () => fire(element, 'pointerdown', { ...init, detail: 0 }) && fire(element, 'mousedown', init),
  );
  if (allowed) moveFocus(focusableAround(element));
  pressed.mayDrag = allowed && input.button === 'left';
  if (input.button === 'right') fire(element, 'contextmenu', init);
}

function release(element: Element, input: Press): void {
  const from = pressed?.element;
  pressed = undefined;
  if (drag) {
    const { source, dataTransfer, over, accepted } = drag;
    drag = undefined;
    if (over && accepted) fireDrag(over, 'drop', input.point, dataTransfer);
    fireDrag(source, 'dragend', input.point, dataTransfer);
    return;
  }
  const init = pressInit(input);
  fire(element, 'pointerup', { ...init, detail: 0 });
  fire(element, 'mouseup', init);
  const clicked = from && closest(from, (one) => contains(one, element));
  if (!clicked) return;
  fire(clicked, input.button === 'left' ? 'click' : 'auxclick', init);
  if (input.count === 2) fire(clicked, 'dblclick', init);
}

export function imitatePointer(input: Extract<Input, { point: Point }>): void {
  const element = hitAt(input.point) ?? document.documentElement;
  if (input.type === 'move') move(element, input.point);
  else if (input.type === 'down') press(element, input);
  else release(element, input);
}
