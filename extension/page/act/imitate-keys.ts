import { Failure } from '../../../shared/failure.ts';
import type { Keystroke, Modifier } from '../../../shared/page/act.ts';
import { focusedElement } from '../core/tree.ts';
import { editableKind, formOf, isInput } from './controls.ts';
import { moveFocus, selectContents, tabStops } from './focus.ts';
import { defaultButtonOf } from './form-facts.ts';
import { scrollByKey } from './scroll.ts';

/** The editing command takes time that grows with the square of the number of lines. */
const LONG_TEXT = 5000;
const CARET_MOVES: Record<string, [direction: string, granularity: string]> = {
  ArrowLeft: ['left', 'character'],
  ArrowRight: ['right', 'character'],
  ArrowUp: ['backward', 'line'],
  ArrowDown: ['forward', 'line'],
  Home: ['backward', 'lineboundary'],
  End: ['forward', 'lineboundary'],
};
const SHORTCUTS: Record<string, [inputType: string, command: string]> = {
  z: ['historyUndo', 'undo'],
  y: ['historyRedo', 'redo'],
  b: ['formatBold', 'bold'],
  i: ['formatItalic', 'italic'],
  u: ['formatUnderline', 'underline'],
};

export const SELECT_ALL: Keystroke = {
  key: 'a',
  code: 'KeyA',
  keyCode: 65,
  modifiers: [navigator.userAgent.includes('Macintosh') ? 'Meta' : 'Control'],
};

export const REAL_EVENT = { bubbles: true, cancelable: true, composed: true };

export function modifierFlags(modifiers: Modifier[]): EventModifierInit {
  return {
    ctrlKey: modifiers.includes('Control'),
    metaKey: modifiers.includes('Meta'),
    altKey: modifiers.includes('Alt'),
    shiftKey: modifiers.includes('Shift'),
  };
}

function focused(): Element {
  return focusedElement() ?? document.body;
}

/** Editing commands fire no `beforeinput`, which editors and input masks rely on. */
function edit(inputType: string, command: string, data?: string): void {
  if (focused().dispatchEvent(new InputEvent('beforeinput', { ...REAL_EVENT, inputType, data }))) {
    document.execCommand(command, false, data);
  }
}

/** Types over the selection. */
export function imitateText(text: string): void {
  const field = focused();
  if (field instanceof HTMLTextAreaElement && text.length > LONG_TEXT && field.maxLength < 0) {
    field.setRangeText(text, field.selectionStart, field.selectionEnd, 'end');
    field.dispatchEvent(new InputEvent('input', { ...REAL_EVENT, inputType: 'insertText', data: text }));
  } else if (text) edit('insertText', 'insertText', text);
  else edit('deleteContentBackward', 'delete');
}

/** Only the browser can use the clipboard, or step its own widgets. */
export function refuseIfInimitable(target: Element, { key, modifiers, text }: Keystroke): void {
  const commands = modifiers.includes('Control') || modifiers.includes('Meta');
  const usesClipboard = (commands && /^[cvx]$/i.test(key)) || (key === 'Insert' && modifiers.length > 0);
  const isWidget =
    target instanceof HTMLSelectElement || isInput(target, 'radio', 'range', 'date', 'time', 'datetime-local');
  const steps = isWidget ? key in CARET_MOVES || text?.trim() : isInput(target, 'number') && /Up|Down/.test(key);
  if (!usesClipboard && !steps) return;
  throw new Failure(
    'needs_trusted_input',
    `Synthetic input cannot ${usesClipboard ? 'use the clipboard' : "step the browser's own controls"}. Use browser_type or browser_fill_form.`,
  );
}

function pressEnter(target: Element, shift: boolean): void {
  const form = formOf(target);
  if (target instanceof HTMLTextAreaElement || (editableKind(target) === 'multiline' && shift)) {
    edit('insertLineBreak', 'insertLineBreak');
  } else if (editableKind(target) === 'multiline') edit('insertParagraph', 'insertParagraph');
  else if (
    target.matches('a[href], button, summary') ||
    isInput(target, 'submit', 'button', 'reset', 'image', 'file')
  ) {
    (target as HTMLElement).click();
  } else if (target instanceof HTMLInputElement) {
    if (target.value !== target.defaultValue) target.dispatchEvent(new Event('change', { bubbles: true }));
    if (!form || form !== target.form) return;
    // Implicit submission, as the HTML standard has it.
    const button = defaultButtonOf(target) as HTMLElement | undefined;
    const lines = [...form.querySelectorAll('input')].filter(editableKind);
    if (button) button.click();
    else if (lines.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
  }
}

function pressEscape(): void {
  const popover = [...document.querySelectorAll<HTMLElement>(':popover-open:not([popover=manual])')].at(-1);
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog:modal')].at(-1);
  if (popover) popover.hidePopover();
  else if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
}

/** What the browser would do for a key that the page has not cancelled. */
function doDefault(target: Element, { key, text, modifiers }: Keystroke): void {
  const shift = modifiers.includes('Shift');
  const commands = modifiers.includes('Control') || modifiers.includes('Meta');
  const caretMove = CARET_MOVES[key];
  const shortcut = commands ? SHORTCUTS[key] : undefined;
  if (key === 'Escape') pressEscape();
  else if (key === 'Tab') {
    const stops = tabStops();
    moveFocus(stops.at((stops.indexOf(target) + (shift ? -1 : 1)) % stops.length), { preventScroll: false });
  } else if (key === 'Enter') {
    if (text) pressEnter(target, shift);
  } else if (commands && key === 'a') selectContents(editableKind(target) ? target : document.body);
  else if (!editableKind(target)) {
    if (!isPressedBySpace(target)) scrollByKey(target, key);
  } else if (text) imitateText(text);
  else if (key === 'Backspace') imitateText('');
  else if (key === 'Delete') edit('deleteContentForward', 'forwardDelete');
  else if (shortcut) edit(...shortcut);
  else if (caretMove) getSelection()?.modify(shift ? 'extend' : 'move', ...caretMove);
}

function isPressedBySpace(target: Element): boolean {
  return target.matches('button, summary') || isInput(target, 'checkbox', 'radio', 'submit', 'button', 'reset', 'file');
}

export function imitateKey(stroke: Keystroke): void {
  const { key, code, text, modifiers } = stroke;
  const target = focused();
  const fire = (type: string, keyCode: number, charCode = 0): boolean =>
    focused().dispatchEvent(
      new KeyboardEvent(type, {
        ...REAL_EVENT,
        ...modifierFlags(modifiers),
        key,
        code,
        keyCode,
        charCode,
        view: window,
      }),
    );
  const character = text?.charCodeAt(0);
  const allowed = fire('keydown', stroke.keyCode) && (!character || fire('keypress', character, character));
  if (allowed) doDefault(target, stroke);
  if (fire('keyup', stroke.keyCode) && allowed && key === ' ' && isPressedBySpace(target))
    (target as HTMLElement).click();
}
