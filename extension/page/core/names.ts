import { oneLine, shortened } from '../../../shared/page/wording.ts';
import { inOnePass, oncePerPass } from './pass.ts';
import { CHECKED_ROLES, CONTROL_ROLES, FIELD_ROLES, declaredRole, isOnlyText, roleOf } from './roles.ts';
import { drawnChildren, lookInside, type Look, lookOf, showsText } from './seen.ts';
import { closest, isElement, isText, labelsOf, referencedBy } from './tree.ts';
import { isSecret, isSecretEditor } from './secrets.ts';
import { valueOf } from './values.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';

export const NAME_LIMIT = 150;

const FROM_CONTENT = new Set([
  ...CHECKED_ROLES,
  ...'button link menuitem option tab treeitem heading cell gridcell columnheader rowheader row'.split(' '),
]);
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title' }));
const DEFAULT_LABELS = new Map(Object.entries({ submit: 'Submit', reset: 'Reset', image: 'Submit' }));
/** A tree item is not named after the items below it, nor a menu item after its submenu. */
export const OWN_CONTENT = /^(?:group|menu|tree|dialog|navigation|grid|tabpanel)$/;

interface Walk {
  named: Element;
  /** Inside an `aria-labelledby` target, which is not followed twice. */
  referenced: boolean;
  /** Hidden nodes count only below a hidden `aria-labelledby` target. */
  includesHidden: boolean;
  /** For elements that are no controls by markup, whose hidden text has no claim to be a name. */
  onlySeen: boolean;
  generated: boolean;
  room: number;
}

function generatedText(element: Element, pseudo: string): string {
  const { content, display } = getComputedStyle(element, pseudo);
  if (display === 'none' || !content.includes('"')) return '';
  const strings = (content.split(/ \/ (?=")/).at(-1) ?? '')
    .replace(/url\(".*?"\)/g, '')
    .matchAll(/"((?:[^"\\]|\\.)*)"/g);
  const text = [...strings].map(([, string]) => string?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1')).join('');
  return display === 'inline' ? text : ` ${text} `;
}

/** Accessible Name and Description Computation 1.2, step 2F. */
function contentOf(element: Element, walk: Walk, look = walk.onlySeen ? lookOf(element) : undefined): string {
  const readable = !walk.onlySeen || (look !== undefined && showsText(element, look));
  let text = walk.generated ? generatedText(element, '::before') : '';
  for (const child of drawnChildren(element, look?.tag, look?.shadow)) {
    if (walk.room <= 0) break;

    if (isElement(child)) text += partOf(child, walk, look && lookInside(look, child));
    else if (isText(child) && readable) {
      text += child.data;
      walk.room -= child.data.trim().length;
    }
  }
  return walk.generated ? text + generatedText(element, '::after') : text;
}

/** What a descendant or a label adds to a name. */
function partOf(element: Element, walk: Walk, look?: Look): string {
  if (element === walk.named && !walk.referenced) return ' ';
  if (look?.paint.display === 'inline' && look.paint.visible && isOnlyText(look)) return contentOf(element, walk, look);
  const { display, visibility } = getComputedStyle(element);
  const hidden = display === 'none' || visibility !== 'visible' || element.getAttribute('aria-hidden') === 'true';
  if (hidden && !walk.includesHidden) return '';
  if (element.localName === 'br') return ' ';
  const role = declaredRole(element);
  if (OWN_CONTENT.test(role) && !walk.referenced) return ' ';
  // Step 2C: a field inside a label stands for its value.
  if (FIELD_ROLES.has(role) && element !== walk.named) return ` ${valueOf(element)} `;
  const given = givenName(element, walk);
  if (given) return ` ${given} `;
  if (FIELD_ROLES.has(role) && isSecret(element)) return MASK;
  const content = contentOf(element, walk, look);
  const text = content.trim() || !role ? content : (element.getAttribute('title') ?? content);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** Steps 2B, 2D and 2E: a name that the author gave. */
function givenName(element: Element, walk: Walk): string {
  if (!walk.referenced && element.hasAttribute('aria-labelledby')) {
    const parts = referencedBy(element, 'aria-labelledby').map((label) =>
      closest(label, isSecretEditor) && !label.contains(element)
        ? MASK
        : partOf(label, {
            ...walk,
            referenced: true,
            includesHidden: !label.checkVisibility({ visibilityProperty: true }) || label.ariaHidden === 'true',
          }),
    );
    if (parts.join('').trim()) return parts.join(' ');
  }
  return element.getAttribute('aria-label')?.trim() || nativeName(element, walk).trim();
}

function nativeName(element: Element, walk: Walk): string {
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (tag === 'option') return (element as HTMLOptionElement).label;
  const caption = CAPTIONS.get(tag);
  if (caption) {
    const child = element.querySelector(`:scope > ${caption}`);
    return !child ? '' : tag === 'svg' ? child.textContent : partOf(child, { ...walk, onlySeen: true });
  }
  if (element === walk.named && !walk.referenced && 'labels' in element) {
    const labels = labelsOf(element).map((label) => partOf(label, walk));
    if (labels.join('').trim()) return labels.join(' ');
  }
  if (!(element instanceof HTMLInputElement) || !/^(?:button|submit|reset|image)$/.test(element.type)) return '';
  return element.getAttribute('alt') || (element.getAttribute('value') ?? DEFAULT_LABELS.get(element.type) ?? '');
}

const names = oncePerPass(() => new Map<Element, { role: string; name: string }>());

/** The accessible name, on one line and at most `NAME_LIMIT` characters long. It never holds a secret field's value. */
export function nameOf(element: Element, role = roleOf(element), look?: Look): string {
  return inOnePass(() => {
    const known = names().get(element);
    if (known?.role === role) return known.name;
    const onlySeen = !CONTROL_ROLES.has(role) || role === 'clickable';
    const walk: Walk = {
      named: element,
      referenced: false,
      includesHidden: false,
      onlySeen: false,
      generated: false,
      room: 2 * NAME_LIMIT,
    };
    let name = oneLine(givenName(element, walk));
    if (!name && (FROM_CONTENT.has(role) || role === 'clickable')) {
      // Generated content costs more than the rest together, and on links it is nearly always an ornament.
      name = oneLine(contentOf(element, { ...walk, onlySeen, generated: role !== 'link' }, look));
      name ||= oneLine(contentOf(element, { ...walk, onlySeen, generated: true }));
    }
    name ||= oneLine(element.getAttribute('title') ?? '');
    if (!name && FIELD_ROLES.has(role)) {
      name = oneLine(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '');
    }
    name = shortened(name, NAME_LIMIT);
    names().set(element, { role, name });
    return name;
  });
}
