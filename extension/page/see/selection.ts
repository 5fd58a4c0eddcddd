import { defused, defusedLine } from '../../../shared/page/wording.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { isSecret, isSecretEditor } from '../core/secrets.ts';
import { visibleLines } from '../core/text.ts';
import { closest, focusedElement, isElement, parentOf, allShadowRoots } from '../core/tree.ts';
import { fitted, formatted } from './lines.ts';

function selectedText(max: number): string {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const text =
      field.selectionStart === null
        ? String(getSelection())
        : field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
    if (text) return isSecret(field) ? MASK : text.slice(0, max);
  }
  // A selection inside a shadow root looks collapsed from outside it.
  const scopes = [document, ...allShadowRoots()] as Partial<Document>[];
  const selection = scopes
    .map((scope) => scope.getSelection?.())
    .findLast((found) => found?.rangeCount && !found.getRangeAt(0).collapsed);
  const range = selection?.getRangeAt(0);
  const around = range?.commonAncestorContainer;
  const holder = around instanceof ShadowRoot ? around.host : around && (isElement(around) ? around : parentOf(around));
  if (!holder) return '';
  return closest(holder, isSecretEditor) ? MASK : visibleLines(holder, max, range);
}

/** What the person has selected, within a budget. */
export function selection(budget: number): { text: string; cut: boolean } {
  const whole = selectedText(budget * 10);
  const text = defused(whole.split('\n').map(defusedLine).join('\n'));
  const line = fitted({ prefix: '', pieces: [{ kind: 'exact', node: document, part: 0, offset: 0, text }] }, budget);
  return { text: formatted(line), cut: text !== '' && line.pieces[0]?.text !== text };
}
