import { secretKind } from '../../../shared/privacy/secrets.ts';
import { isEditingHost } from './roles.ts';
import { labelsOf, matches, referencedBy } from './tree.ts';

type SecretKind = NonNullable<ReturnType<typeof secretKind>>;

const CODE_BOXES = 4;

/** A field that was ever secret stays so, whatever a "show password" button does to it. */
const known = new WeakMap<Node, SecretKind>();
let toggles: MutationObserver | undefined;

function noteToggles(records: MutationRecord[]): void {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === 'password' && !known.has(target)) known.set(target, 'password');
  }
}

export function watchPasswordToggles(): void {
  toggles = new MutationObserver(noteToggles);
  toggles.observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** One of a row of boxes that take one character each. */
function isCodeBox(element: Element): boolean {
  const box = 'input[maxlength="1"]';
  return (
    matches(element, box) && (element.parentElement?.parentElement?.querySelectorAll(box).length ?? 0) >= CODE_BOXES
  );
}

/** The toggle may have been used before this script arrived, and then only its button tells. */
function hasHideButton(element: Element): boolean {
  const neighbours = [element.nextElementSibling, element.nextElementSibling?.firstElementChild];
  return neighbours.some((button) => {
    if (!button?.matches('button,[role=button]')) return false;
    const words = `${button.ariaLabel} ${button.getAttribute('title')} ${button.textContent}`;
    return /(?:hide|toggle) (?:the )?password/i.test(words);
  });
}

export function secretKindOf(element: Element): SecretKind | undefined {
  noteToggles(toggles?.takeRecords() ?? []);
  if (!matches(element, 'input,textarea,select,[role=textbox]') && !isEditingHost(element)) return undefined;
  const attribute = (name: string): string => element.getAttribute(name) ?? '';
  const drawsDots = getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  // The label's own words: a full name could hold another field's value.
  const labels = [...labelsOf(element), ...referencedBy(element, 'aria-labelledby')].flatMap((label) =>
    label === element
      ? []
      : [...label.childNodes].filter((node) => !node.contains(element)).map((node) => node.textContent),
  );
  const kind =
    secretKind({
      type: drawsDots || hasHideButton(element) ? 'password' : attribute('type'),
      autocomplete: attribute('autocomplete'),
      name: attribute('name'),
      id: attribute('id'),
      label: [attribute('aria-label'), attribute('title'), ...labels].join(' ').slice(0, 300),
      placeholder: attribute('placeholder'),
    }) ?? (isCodeBox(element) ? 'code' : known.get(element));
  if (kind) known.set(element, kind);
  return kind;
}

export function isSecretEditor(element: Element): boolean {
  return (element.hasAttribute('contenteditable') || element.getAttribute('role') === 'textbox') && isSecret(element);
}

export function isSecret(element: Element): boolean {
  return secretKindOf(element) !== undefined;
}
