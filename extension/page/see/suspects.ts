import { CONTROL_ROLES, declaredRole } from '../core/roles.ts';
import { isSeen, lookOf } from '../core/seen.ts';
import { childrenOf, isElement, labelsOf, parentOf } from '../core/tree.ts';
import { fieldState, presenceOf, type Baseline } from './baseline.ts';

const SHORT_BLOCK = 600;
const STATE =
  /^(?:aria-(?!hidden|describedby|controls|owns|activedescendant)|disabled$|readonly$|required$|placeholder$|alt$|role$|value$)/;
const TOGGLING_WORDS = /hid|show|open|visib|none|activ|collaps|expand|opacity|display/i;

/** The nodes that may look different now. Writing them out settles whether they do. */
interface Suspects {
  /** New, or newly shown. */
  fresh: Set<Node>;
  /** Worth reporting only where their lines differ from what the agent was told. */
  touched: Set<Node>;
  /** Removed, or perhaps hidden. */
  lost: Set<Node>;
}

/** What must be written again to show a change in a node: its control, its row, or its line of text. */
function unitOf(node: Node): Node {
  let block: Element | undefined;
  let steps = 0;
  for (let element = isElement(node) ? node : parentOf(node); element && steps++ < 8; element = parentOf(element)) {
    const role = declaredRole(element);
    if (CONTROL_ROLES.has(role) && role !== 'listbox' && role !== 'treeitem') {
      if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
      const standIn = element instanceof HTMLInputElement && !isSeen(element) ? labelsOf(element)[0] : undefined;
      return standIn ?? element;
    }
    if (role === 'row' && element.textContent.length < SHORT_BLOCK) return element;
    if (!block && lookOf(element)?.paint.inline === false) block = element;
  }
  if (!block || block === node) return node;
  const isOneParagraph =
    block.childElementCount < 30 &&
    childrenOf(block).every((child) => !isElement(child) || lookOf(child)?.paint.inline !== false);
  return isOneParagraph &&
    block.textContent.length < SHORT_BLOCK &&
    !block.querySelector('input,select,textarea,button')
    ? block
    : node;
}

function mayToggle({ attributeName, oldValue, target }: MutationRecord): boolean {
  if (attributeName === 'hidden' || attributeName === 'open') return true;
  const before = new Set(oldValue?.split(/[\s;]+/));
  const after = new Set((target as Element).getAttribute(attributeName ?? '')?.split(/[\s;]+/));
  return [...before.symmetricDifference(after)].some((word) => TOGGLING_WORDS.test(word));
}

export function findSuspects(records: MutationRecord[], baseline: Baseline): Suspects {
  const [fresh, touched, lost] = [new Set<Node>(), new Set<Node>(), new Set<Node>()];
  const edited = new Set<Node>();
  const restyled = new Set<Element>();
  const added = new Set<Node>();
  for (const record of records) {
    const { target, attributeName } = record;
    if (record.type === 'characterData') edited.add(target);
    for (const node of record.removedNodes) {
      if (!added.has(node)) lost.add(node);
      if (!isElement(node) || CONTROL_ROLES.has(isElement(target) ? declaredRole(target) : '')) {
        if (target.childNodes.length < 30 && !(target as Element).firstElementChild?.firstElementChild)
          edited.add(target);
      }
    }
    for (const node of record.addedNodes) added.add(node);
    if (!attributeName || !isElement(target) || target.getAttribute(attributeName) === record.oldValue) continue;
    if (
      STATE.test(attributeName) &&
      /^(?!$|.*(?:dialog|region|main|list|table|grid|form|group)$)/.test(declaredRole(target))
    )
      edited.add(target);
    if (target instanceof HTMLDetailsElement && attributeName === 'open') {
      (target.open ? fresh : lost).add(target);
      edited.add(target.querySelector('summary') ?? target);
    }
    if (baseline.presence.has(target)) restyled.add(target);
    else if (mayToggle(record)) for (const suspects of [touched, lost]) suspects.add(target);
  }
  for (const { effect } of document.getAnimations()) {
    const { target } = effect as KeyframeEffect;
    if (target && effect?.getComputedTiming().endTime !== Infinity) restyled.add(target);
  }
  for (const [element, before] of baseline.presence) {
    if (!element.isConnected) continue;
    const now = presenceOf(element);
    if (before === 'shown') {
      if (now !== 'shown') lost.add(element);
    } else if (now !== before && now !== 'absent') fresh.add(element);
    else if (restyled.has(element) && now !== 'absent') touched.add(element);
    else if (now !== before) lost.add(element);
  }
  for (const [field, before] of baseline.fields) if (fieldState(field) !== before) edited.add(field);
  for (const node of added) if (node.isConnected) fresh.add(fresh.size < 300 ? unitOf(node) : node);
  for (const node of [...edited].slice(0, 300)) if (node.isConnected) touched.add(unitOf(node));
  return { fresh, touched, lost };
}
