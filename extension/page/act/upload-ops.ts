import { Failure } from '../../../shared/failure.ts';
import type { ActOps } from '../../../shared/page/act.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';
import { describe } from '../core/refs.ts';
import { roleOf } from '../core/roles.ts';
import { resolveTarget } from '../core/targets.ts';
import { queryAll } from '../core/tree.ts';
import { aimAt } from './aim.ts';
import { controlOf, isInput, refuseIfDisabled } from './controls.ts';
import { heldElement, hold } from './held.ts';
import { fireDrag } from './imitate-pointer.ts';
import { asAgent, beginTurn, currentTurn } from './turn.ts';

let received: { name: string; type: string; pieces: Blob[] }[] = [];

function transfer(): DataTransfer {
  const dataTransfer = new DataTransfer();
  for (const { name, type, pieces } of received) dataTransfer.items.add(new File(pieces, name, { type }));
  return dataTransfer;
}

function fillInput(input: HTMLInputElement): void {
  refuseIfDisabled(input);
  if (received.length > 1 && !input.multiple) {
    throw new Failure('invalid_arguments', `${describe(input)} takes one file. Upload them one at a time.`);
  }
  currentTurn().chooser = undefined;
  input.files = transfer().files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}

/** A drop zone shows that it takes files by cancelling `dragover`. */
function drop(zone: Element): boolean {
  const { point, hit } = aimAt(zone);
  const dataTransfer = transfer();
  fireDrag(hit, 'dragenter', point, dataTransfer);
  const takes = !fireDrag(hit, 'dragover', point, dataTransfer);
  fireDrag(hit, takes ? 'drop' : 'dragleave', point, dataTransfer);
  return takes;
}

export const uploadOps: PageHandlers<Pick<ActOps, 'findUpload' | 'receiveFile' | 'giveFiles'>> = {
  findUpload({ turn, target }) {
    const element = resolveTarget(target);
    const control = controlOf(element);
    const inputs = isInput(control, 'file') ? [control] : queryAll('input[type=file]', element);
    const input = inputs.length === 1 ? inputs[0] : undefined;
    received = [];
    beginTurn(turn, element);
    const route = input ? 'input' : /^(button|link|menuitem)$/.test(roleOf(control)) ? 'button' : 'zone';
    return { held: hold(input ?? element), label: describe(element), route };
  },

  receiveFile({ index, name, type, base64 }) {
    (received[index] ??= { name, type, pieces: [] }).pieces.push(new Blob([Uint8Array.fromBase64(base64)]));
  },

  giveFiles({ held }) {
    const element = heldElement(held);
    const given = asAgent(() => {
      if (!isInput(element, 'file')) return drop(element);
      fillInput(element);
      return true;
    });
    if (given) received = [];
    return given;
  },
};
