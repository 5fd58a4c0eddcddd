import { printable } from '../../../shared/page/wording.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { isSecret } from './secrets.ts';
import { visibleLines } from './text.ts';

const LONGEST = 1_000_000;

function plainValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map(({ name }) => name).join(', ');
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return (
    element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? visibleLines(element, LONGEST)
  );
}

/** What a field shows, with a secret masked. */
export function valueOf(element: Element): string {
  const value = plainValue(element);
  return value && isSecret(element) ? MASK : printable(value);
}
