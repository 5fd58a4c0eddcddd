import { printable, shortened } from '../../../shared/page/wording.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { inOnePass } from './pass.ts';
import { isSecretEditor } from './secrets.ts';
import { drawnChildren, lookInside, lookOf, showsText, type Look } from './seen.ts';
import { isElement, isText } from './tree.ts';

/** The text that a person can see in an element, with a line for each block. Fields' values are no part of it. */
export function visibleLines(root: Element, max: number, within?: Range): string {
  let text = '';
  // Looking at the end of a string that is being built copies all of it, which is quadratic on a long page.
  let last = '';
  const add = (piece: string): void => {
    text += piece;
    last = piece.at(-1) ?? last;
  };
  const gather = (element: Element, look: Look): void => {
    if (isSecretEditor(element)) return add(element.textContent ? MASK : '');
    const breaks = !look.paint.inline || element.localName === 'br';
    const edge = look.paint.display === 'table-cell' ? ' ' : '\n';
    if (breaks && last !== '\n') add(edge);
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
        if (look.paint.keepsLines) add(data);
        else add(last.trim() ? data.replace(/\s+/g, ' ') : data.replace(/\s+/g, ' ').trimStart());
      }
    }
    if (breaks && last !== '\n') add(edge);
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
