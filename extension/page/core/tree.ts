import { oncePerPass } from './pass.ts';

/** The built-in elements that can have a shadow root. */
const HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

/** A form's fields shadow its methods, and "matches" is a likely name for one. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

/** Open or closed. Asking for a closed one is slow, so runs of text that no script can name by id are not asked. */
export function shadowOf(element: Element, tag = element.localName): ShadowRoot | null {
  if (!HOSTS.has(tag) && !tag.includes('-')) return null;
  const open = element.shadowRoot;
  if (open || ((tag === 'span' || tag === 'p') && element.hasChildNodes() && !element.hasAttribute('id'))) return open;
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
}

/** The children as they are drawn: a shadow root stands for its host's, and assigned nodes for a slot's. */
export function childrenOf(
  node: Node,
  shadow = isElement(node) ? shadowOf(node) : null,
  tag = (node as Element).localName,
): Node[] {
  const children = tag === 'slot' && node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let child = (shadow ?? node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const parentsShadows = oncePerPass(() => new Map<Element, ShadowRoot | null>());

/** The parent as it is drawn: a slot for an assigned node, and a host for its shadow root's children. */
export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return undefined;
  const known = parentsShadows();
  let shadow = known.get(parent);
  if (shadow === undefined) known.set(parent, (shadow = shadowOf(parent)));
  if (!shadow) return parent;
  // `assignedSlot` keeps closed roots to itself.
  const slots = shadow.mode === 'closed' ? [...shadow.querySelectorAll('slot')] : [];
  return (node as Element).assignedSlot ?? slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

export function closest(node: Node, test: (element: Element) => boolean): Element | undefined {
  let element = isElement(node) ? node : parentOf(node);
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function contains(outer: Node, node: Node): boolean {
  return outer === node || closest(node, (element) => element === outer) !== undefined;
}

/** The commonest elements that can have no shadow root. Leaving them to the selector spares each a trip into script. */
const MAY_HOST = ':not(a,b,br,code,dd,dl,dt,em,g,i,img,li,option,path,strong,svg,td,th,tr,ul)';

function shadowRootsIn(root: ParentNode, found: ShadowRoot[] = []): ShadowRoot[] {
  const enter = (element: Element): void => {
    const shadow = shadowOf(element);
    if (!shadow) return;
    found.push(shadow);
    shadowRootsIn(shadow, found);
  };
  if (root instanceof Element) enter(root);
  root.querySelectorAll(MAY_HOST).forEach(enter);
  return found;
}

export const allShadowRoots = oncePerPass(() => shadowRootsIn(document));

/** `querySelectorAll` in the root and in each shadow root below it. */
export function queryAll(selector: string, root: ParentNode = document): Element[] {
  return [root, ...(root === document ? allShadowRoots() : shadowRootsIn(root))].flatMap((scope) => [
    ...scope.querySelectorAll(selector),
  ]);
}

function innermost(pick: (root: DocumentOrShadowRoot) => Element | null): Element | undefined {
  let element = pick(document);
  while (element) {
    const shadow = shadowOf(element);
    const inner = shadow && pick(shadow);
    if (!inner || inner.getRootNode() !== shadow) break;
    element = inner;
  }
  return element ?? undefined;
}

export function focusedElement(): Element | undefined {
  return innermost((root) => root.activeElement);
}

export function elementAt(x: number, y: number): Element | undefined {
  return innermost((root) => root.elementFromPoint(x, y));
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Partial<NonElementParentNode>;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

const labelIndexes = oncePerPass(() => new Map<Node, Map<string, HTMLLabelElement[]>>());

/** The `labels` property searches the whole page for each field, which is quadratic in a long table. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  const around = element.closest('label');
  const labels = around && !around.hasAttribute('for') && around.control === element ? [around] : [];
  const id = element.getAttribute('id');
  if (!id) return labels;
  const root = element.getRootNode() as Document;
  const indexes = labelIndexes();
  const index = indexes.get(root) ?? Map.groupBy(root.querySelectorAll('label'), (label) => label.htmlFor);
  indexes.set(root, index);
  return [...labels, ...(index.get(id) ?? []).filter((label) => label.control === element)];
}
