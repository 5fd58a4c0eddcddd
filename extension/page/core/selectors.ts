import { Failure } from '../../../shared/failure.ts';
import { shortened } from '../../../shared/page/wording.ts';
import { redactText } from '../../../shared/privacy/text.ts';
import { isSeen } from './seen.ts';
import { queryAll } from './tree.ts';

/** Whole values of other attributes are fine, as in `[data-value="red"]`; pieces of them could spell out a secret. */
const ON_VALUE = /\[(?:[^\]|=]*\|)?(?:value[~|^$*]?=|[\w-]*value[\w-]*[~|^$*]=)/i;
const ON_A_PIECE = /\[(?:\*?\|)?((?:[^\]\\]|\\.)+?)[~|^$*]=/g;
/** Build tools fill these with hashes, which are no secrets. */
const NAMING = /^(?:class|id|for|data-test-?id)$/i;
/** Agents are shown addresses, less what is redacted. */
const ADDRESS = /^(?:href|src)$/i;

function mayBeSecret(attribute: string, value: string): boolean {
  const runs = ADDRESS.test(attribute) ? [] : (value.match(/[\w+/=-]{20,}/g) ?? []);
  return redactText(value) !== value || runs.some((run) => /\d\D+\d\D+\d/.test(run) || /([a-z][A-Z].*){4}/.test(run));
}

/** Which pieces match would spell out a token. The answer depends on the page alone, so it tells nothing itself. */
function refuseGuessing(selector: string): void {
  if (ON_VALUE.test(selector)) {
    throw new Failure('invalid_target', 'Selectors on "value" are refused, as they can reveal secrets. Use a ref.');
  }
  for (const [, attribute = ''] of selector.replace(/"(?:[^"\\]|\\.)*"/g, '').matchAll(ON_A_PIECE)) {
    if (NAMING.test(attribute)) continue;
    const isNamed = ({ localName }: Attr): boolean => CSS.escape(localName).toLowerCase() === attribute.toLowerCase();
    const values = queryAll(`[*|${attribute}]`).flatMap((element) => [...element.attributes].filter(isNamed));
    if (!values.some(({ value }) => mayBeSecret(attribute, value))) continue;
    throw new Failure(
      'invalid_target',
      `Selectors on a part of "${attribute}" are refused here, as the page keeps tokens in it. Use a ref, or role "name".`,
    );
  }
}

export function bySelector(selector: string): Element[] {
  const sheet = new CSSStyleSheet();
  try {
    document.createDocumentFragment().querySelector(selector);
    sheet.insertRule(`${selector}{}`);
  } catch {
    throw new Failure(
      'invalid_target',
      `${shortened(selector, 200)} is not a ref, a CSS selector or role "name". Use a ref from a snapshot, such as e12.`,
    );
  }
  // The browser's own spelling of the selector has no comments or needless escapes to hide behind.
  refuseGuessing((sheet.cssRules[0] as CSSStyleRule).selectorText);
  // An id belongs to its own tree, so a match in the document spares the search for shadow roots.
  const byId = /^#[\w-]+$/.test(selector) ? [...document.querySelectorAll(selector)] : [];
  return byId.some(isSeen) ? byId : queryAll(selector);
}
