import { parentOf } from './tree.ts';

const words = (list: string): Set<string> => new Set(list.split(' '));

export const FIELD_ROLES = words('textbox searchbox combobox spinbutton slider listbox');
export const CHECKED_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...CHECKED_ROLES,
  ...words('button link menuitem option tab treeitem clickable'),
]);
/** Parts of a page that get a line and a ref of their own, with their content indented below. */
export const REGION_ROLES = words(
  'alert alertdialog banner complementary contentinfo dialog form grid group log main menu menubar navigation radiogroup region search status table tablist tabpanel toolbar tooltip tree treegrid',
);
const OTHER_ROLES = words(
  'application article blockquote caption cell code columnheader definition document feed figure generic gridcell heading img list listitem marquee math meter note paragraph progressbar row rowgroup rowheader scrollbar separator term timer',
);

const BY_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    canvas: 'canvas',
    dialog: 'dialog',
    fieldset: 'group',
    form: 'form',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    img: 'img',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    option: 'option',
    output: 'status',
    progress: 'progressbar',
    search: 'search',
    summary: 'button',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
    ul: 'list',
    video: 'video',
    audio: 'audio',
    iframe: 'iframe',
    frame: 'iframe',
    embed: 'iframe',
    fencedframe: 'iframe',
  }),
);

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: '',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

export const CONTROL_SELECTOR = `a[href],button,input,select,textarea,summary,[contenteditable],[onclick],[tabindex="0"],${[...CONTROL_ROLES].map((role) => `[role=${role}]`).join()}`;

export function isEditingHost(element: Element): boolean {
  if (!element.hasAttribute('contenteditable')) return element.localName === 'body' && document.designMode === 'on';
  return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
}

/** HTML Accessibility API Mappings, section 3.5. Date and colour fields have no ARIA role, and count as text boxes. */
function nativeRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = BY_INPUT_TYPE.get(type) ?? 'textbox';
      return list && role !== 'slider' ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article,aside,main,nav,section,dialog,[role=main],[role=dialog]')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ? 'region' : '';
    case 'object':
      return (element as HTMLObjectElement).contentWindow ? 'iframe' : '';
    default:
      return isEditingHost(element) ? 'textbox' : (BY_TAG.get(tag) ?? '');
  }
}

/** The role that the markup gives, or '' for none. */
export function declaredRole(element: Element): string {
  const native = nativeRole(element);
  const attribute = element.getAttribute('role');
  if (!attribute || native === 'iframe') return native;
  for (const role of attribute.toLowerCase().split(/\s+/)) {
    // WAI-ARIA 1.2, "Presentational Roles Conflict Resolution": what takes focus keeps its role.
    if (role === 'none' || role === 'presentation') return CONTROL_ROLES.has(native) ? native : '';
    if (role === 'image') return 'img';
    if (CONTROL_ROLES.has(role) && role !== 'clickable') return role;
    if (REGION_ROLES.has(role) || OTHER_ROLES.has(role)) return isEditingHost(element) ? 'textbox' : role;
  }
  return native;
}

const TEXT_TAGS = words('b cite code dd div dl dt em i p pre section small span strong sub sup tbody');

/** Most of a long page: an element whose markup gives it no role and no name. */
export function isOnlyText({ tag, attributes }: { tag: string; attributes: string[] }): boolean {
  return TEXT_TAGS.has(tag) && attributes.every((name) => name === 'class' || name === 'id' || name === 'style');
}

const NEVER_CLICKABLE = words('html body label pre slot');

/** Whether an element with no control's role behaves like a control. `invitesClick` is its own pointing cursor. */
export function isClickable(element: Element, role: string, invitesClick: boolean): boolean {
  if (!invitesClick && !element.hasAttribute('onclick') && element.getAttribute('draggable') !== 'true') {
    if (element.getAttribute('tabindex') !== '0' || element.scrollHeight > element.clientHeight + 4) return false;
  }
  if (CONTROL_ROLES.has(role) || REGION_ROLES.has(role) || /^(?:iframe|canvas|video|audio)$/.test(role)) return false;
  return !NEVER_CLICKABLE.has(element.localName) || (element instanceof HTMLLabelElement && !element.control);
}

export function hasPointer(style: CSSStyleDeclaration): boolean {
  return /^(?:pointer|grab|move)$/.test(style.cursor);
}

/** The element's role: `clickable` for one that only behaves like a control, and '' for none. */
export function roleOf(element: Element): string {
  const role = declaredRole(element);
  if (CONTROL_ROLES.has(role) || REGION_ROLES.has(role)) return role;
  const parent = hasPointer(getComputedStyle(element)) && parentOf(element);
  return isClickable(element, role, !!parent && !hasPointer(getComputedStyle(parent))) ? 'clickable' : role;
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}
