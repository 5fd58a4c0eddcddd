import { printable, shortened } from '../../../shared/page/wording.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { inOnePass } from './pass.ts';
import { isSecret } from './secrets.ts';
import { drawnChildren, lookInside, lookOf, showsText, type Look } from './seen.ts';
import { isElement, isText } from './tree.ts';

export function isSecretEditor(element: Element): boolean {
  return (element.hasAttribute('contenteditable') || element.getAttribute('role') === 'textbox') && isSecret(element);
}

/** The text that a person can see in an element, with a line for each block. Fields' values are no part of it. */
export function visibleLines(root: Element, max: number, within?: Range): string {
  let text = '';
  const gather = (element: Element, look: Look): void => {
    if (isSecretEditor(element)) return void (text += element.textContent ? MASK : '');
    const breaks = !look.paint.inline || element.localName === 'br';
    const edge = look.paint.display === 'table-cell' ? ' ' : '\n';
    if (breaks && !text.endsWith('\n')) text += edge;
    for (const child of drawnChildren(element, look.tag, look.shadow)) {
      if (text.length > 2 * max + 100) break;

      if (within && child.getRootNode() === within.startContainer.getRootNode() && !within.intersectsNode(child))
        continue;
      if (isElement(child)) {
        const inner = lookInside(look, child);
        if (inner && !inner.erased) gather(child, inner);
      } else if (isText(child) && showsText(element, look)) {
        const data = child.data.slice(
          child === within?.startContainer ? within.startOffset : 0,
          child === within?.endContainer ? within.endOffset : undefined,
        );
        if (look.paint.keepsLines) text += data;
        else
          text += /(?:^|\s)$/.test(text.slice(-1)) ? data.replace(/\s+/g, ' ').trimStart() : data.replace(/\s+/g, ' ');
      }
    }
    if (breaks && !text.endsWith('\n')) text += edge;
  };
  inOnePass(() => {
    const look = lookOf(root);
    if (look) gather(root, look);
  });
  return shortened(printable(text).replaceAll(' \n', '\n').trim(), max);
}

/** The same on one line. */
export function visibleText(element: Element, max: number): string {
  return visibleLines(element, max).replace(/\s+/g, ' ');
}
