import {
  TEST_KEY,
  type Button,
  type Input,
  type Keystroke,
  type Modifier,
  type Point,
} from '../../../shared/page/act.ts';
import type { Send } from '../debugger/session.ts';
import { IS_MAC } from './keys.ts';

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { none: 0, left: 1, right: 2, middle: 4 };
/** On a Mac these shortcuts belong to the menu bar, which the debugger's keys never reach. */
const MAC_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo', Z: 'redo' };

function bitsOf(modifiers: Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

/** A mouse and keyboard that the page cannot tell from the person's. */
export class TrustedInput {
  readonly send: Send;
  /** Set while the browser has handed us an HTML5 drag, which then takes the place of the mouse. */
  drag?: { data: unknown; entered?: boolean };
  private pressed: Button | 'none' = 'none';

  constructor(send: Send) {
    this.send = send;
  }

  /** The browser holds a mouse move back until other input follows or it draws, which may be a second away. */
  async dispatch(inputs: Input[]): Promise<void> {
    const sent = inputs.flatMap((input) => this.commandsFor(input));
    await Promise.all(inputs.at(-1)?.type === 'move' && !this.drag ? [...sent, this.releaseTestKey()] : sent);
  }

  releaseTestKey(): Promise<unknown> {
    return this.send('Input.dispatchKeyEvent', { type: 'keyUp', key: TEST_KEY });
  }

  private commandsFor(input: Input): Promise<unknown>[] {
    if (input.type === 'text') return [this.send('Input.insertText', { text: input.text })];
    if (input.type === 'key') return this.key(input.stroke);
    if (this.drag) return this.dragTo(this.drag, input.point, input.type === 'up');
    if (input.type === 'move') return [this.mouse('mouseMoved', input.point, { button: this.pressed })];
    const { button, count, modifiers } = input;
    this.pressed = input.type === 'down' ? button : 'none';
    const details = { button, clickCount: count, modifiers: bitsOf(modifiers) };
    return [this.mouse(input.type === 'down' ? 'mousePressed' : 'mouseReleased', input.point, details)];
  }

  private mouse(type: string, point: Point, details: object): Promise<unknown> {
    return this.send('Input.dispatchMouseEvent', { type, ...point, buttons: BUTTON_BITS[this.pressed], ...details });
  }

  private dragTo(drag: NonNullable<TrustedInput['drag']>, point: Point, drops: boolean): Promise<unknown>[] {
    const type = drops ? 'drop' : drag.entered ? 'dragOver' : 'dragEnter';
    drag.entered = true;
    if (drops) this.drag = undefined;
    return [this.send('Input.dispatchDragEvent', { type, ...point, data: drag.data })];
  }

  private key({ key, code, keyCode, text, modifiers }: Keystroke): Promise<unknown>[] {
    const command = IS_MAC && modifiers.includes('Meta') ? MAC_COMMANDS[key] : undefined;
    // With no native key code, a key that the page leaves alone does not go on to the browser's own shortcuts.
    const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(modifiers) };
    const down = { ...event, type: text ? 'keyDown' : 'rawKeyDown', text, commands: command ? [command] : [] };
    return [
      this.send('Input.dispatchKeyEvent', down),
      this.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' }),
    ];
  }
}
