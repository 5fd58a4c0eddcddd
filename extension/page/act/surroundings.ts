import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { nameOf } from '../core/names.ts';
import { childrenOf, closest, parentOf } from '../core/tree.ts';
import { visibleText } from '../core/text.ts';

const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const HEADING = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
/** Text outside these is about something else. */
const SELF_CONTAINED = `${DIALOG}, tr, li, article, [role=row], [role=listitem], body`;
const CHARACTERS_BEFORE = 500;
const CHARACTERS_AFTER = 200;
const MAX_NODES = 80;

export function tidy(text: string, max: number): string {
  return text.replaceAll(/\s+/g, ' ').trim().slice(0, max);
}

export function dialogAround(element: Element): Element | undefined {
  return closest(element, (one) => one.matches(DIALOG)) ?? undefined;
}

/** The visible text on one side of an element, nearest first, at a cost that does not grow with the page. */
function textBeside(element: Element, before: boolean, budget: number): string {
  const pieces: string[] = [];
  let left = budget;
  let visits = MAX_NODES;
  const take = (nodes: Node[]): void => {
    for (const node of before ? nodes.toReversed() : nodes) {
      if (left <= 0 || visits <= 0) return;
      visits -= 1;
      if (node instanceof Element && node.matches(`script, style, nav, ${DIALOG}`)) continue;
      // Text is read from its start, so the end of something long is reached through its children.
      const isLong = before && node instanceof Element && node.childElementCount > 0 && node.textContent.length > left;
      if (isLong && node.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
        take([...childrenOf(node)]);
        continue;
      }
      const text = tidy(
        node instanceof Element ? visibleText(node, left) : node instanceof Text ? node.data : '',
        left,
      );
      if (text) pieces.push(text);
      left -= text.length;
    }
  };
  for (let node = element, parent = parentOf(node); parent && left > 0; node = parent, parent = parentOf(node)) {
    if (node.matches(SELF_CONTAINED)) break;
    const siblings = [...childrenOf(parent)];
    const index = siblings.indexOf(node);
    take(before ? siblings.slice(0, index) : siblings.slice(index + 1));
  }
  return (before ? pieces.toReversed() : pieces).join(' ');
}

function headingBefore(element: Element): string | undefined {
  for (let node: Element | undefined = element; node;) {
    const root = node.getRootNode() as Document | ShadowRoot;
    const from = node;
    const heading = [...root.querySelectorAll(HEADING)].findLast(
      (one) =>
        one.compareDocumentPosition(from) & Node.DOCUMENT_POSITION_FOLLOWING &&
        (one.localName !== 'legend' || one.parentElement?.contains(from)) &&
        one.checkVisibility(),
    );
    if (heading) return tidy(visibleText(heading, 300), 300);
    node = root instanceof ShadowRoot ? root.host : undefined;
  }
  return undefined;
}

export function surroundingsOf(control: Element): Pick<ActionFacts, 'dialog' | 'heading' | 'around'> {
  const dialog = dialogAround(control);
  const title = dialog?.querySelector(HEADING);
  const around = `${textBeside(control, true, CHARACTERS_BEFORE)} ${textBeside(control, false, CHARACTERS_AFTER)}`;
  return {
    dialog: dialog && {
      title: tidy(nameOf(dialog) || (title ? visibleText(title, 300) : ''), 300),
      text: tidy(visibleText(dialog, 2000), 2000),
    },
    heading: headingBefore(control),
    around: tidy(around, 2000) || undefined,
  };
}
