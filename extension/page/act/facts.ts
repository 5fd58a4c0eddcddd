import type { ActionFacts } from '../../../shared/consent/facts.ts';
import type { Keystroke } from '../../../shared/page/act.ts';
import { nameOf } from '../core/names.ts';
import { isControl, roleOf } from '../core/roles.ts';
import { visibleText } from '../core/text.ts';
import {
  controlOf,
  editableKind,
  isChecked,
  isInput,
  isToggle,
  opensSomething,
  outerControlOf,
  submitsForm,
} from './controls.ts';
import { addressOf, formFactsOf, shownValue, type Planned } from './form-facts.ts';
import { surroundingsOf, tidy } from './surroundings.ts';

const HINT_ATTRIBUTES = ['id', 'name', 'title', 'data-testid', 'data-action', 'data-icon', 'icon', 'alt', 'class'];
const ICONS = 'svg, use, i, img, [class*=icon], [data-icon]';
const METHOD_ATTRIBUTES = ['data-method', 'data-turbo-method'];
const HTMX_METHODS = ['delete', 'post', 'put', 'patch'];
const NOTHING_PLANNED: Planned = new Map();

function hintsOf(control: Element): string | undefined {
  const icons = [...control.querySelectorAll(ICONS)].slice(0, 3);
  const words = [...icons, control].flatMap((element) => [
    ...HINT_ATTRIBUTES.map((name) => element.getAttribute(name)?.slice(0, 120)),
    // The file name of an image, or the id of a sprite.
    element === control ? '' : /[^/#]{1,40}$/.exec(element.getAttribute('href') ?? element.getAttribute('src') ?? ''),
  ]);
  return tidy(words.join(' '), 400) || undefined;
}

function labelOf(element: Element): string {
  // A page can hear clicks on anything, so the words on it count even where it has no role.
  const isPage = element === document.body || element === document.documentElement;
  return tidy(nameOf(element) || (isPage || editableKind(element) ? '' : visibleText(element, 100)), 300);
}

function controlFacts(control: Element): ActionFacts['control'] {
  const href = control.localName === 'a' || control.localName === 'area' ? control.getAttribute('href') : null;
  const method =
    METHOD_ATTRIBUTES.map((name) => control.getAttribute(name)).find(Boolean) ??
    HTMX_METHODS.find((name) => control.hasAttribute(`hx-${name}`));
  return {
    role: (roleOf(control) || 'generic').slice(0, 40),
    name: labelOf(control),
    hints: hintsOf(control),
    href: href === null ? undefined : addressOf(href),
    method: method?.toLowerCase().slice(0, 20),
    submits: submitsForm(control) || undefined,
    editable: editableKind(control),
    opens: opensSomething(control) || undefined,
    checked: isToggle(control) ? isChecked(control) : undefined,
  };
}

function factsOf(
  gesture: ActionFacts['gesture'],
  control: Element,
  details: Pick<ActionFacts, 'key' | 'value'> = {},
  planned = NOTHING_PLANNED,
): ActionFacts {
  // Typing sends nothing, so it is spared the cost of the values and the text around them.
  const sends = gesture !== 'type';
  return {
    gesture,
    ...details,
    url: (/^https?:/.test(location.href) ? location.href : location.origin).slice(0, 4000),
    control: controlFacts(control),
    form: formFactsOf(control, sends ? planned : undefined),
    ...(sends && surroundingsOf(control)),
  };
}

export function typeFacts(field: Element, text: string): ActionFacts {
  return factsOf('type', field, { value: shownValue(field, text) });
}

export function changeFacts(control: Element, value: string, planned?: Planned): ActionFacts {
  return factsOf('change', control, { value: shownValue(control, value) }, planned);
}

export function toggleFacts(control: Element, checked: boolean, planned?: Planned): ActionFacts {
  return factsOf('change', control, { value: checked ? 'checked' : 'unchecked' }, planned);
}

export function dropFacts(dragged: Element, zone: Element): ActionFacts {
  return factsOf('drop', zone, { value: labelOf(dragged) });
}

/** `element` is whatever takes the event: an icon in a button, a label, or the control itself. */
export function clickFacts(element: Element): ActionFacts[] {
  const control = controlOf(element);
  const outer = outerControlOf(control);
  const checks = roleOf(control).endsWith('radio') || !isChecked(control);
  return [
    isToggle(control) ? toggleFacts(control, checks) : factsOf('click', control),
    ...(outer ? [factsOf('click', outer)] : []),
  ];
}

/** Arrows and letters choose in a select, and arrows in a radio group or a slider. Any of them may save itself. */
function choiceFacts(control: Element, { key, text }: Keystroke): ActionFacts[] {
  const step = /^Arrow(Down|Right)$/.test(key) ? 1 : /^Arrow(Up|Left)$/.test(key) ? -1 : 0;
  const jumps = /^(Home|End|Page(Up|Down))$/.test(key);
  if (control instanceof HTMLSelectElement && (step || jumps || text?.trim())) {
    const options = [...control.options].filter((option) => option.selected || !option.disabled);
    const next = options[options.findIndex(({ selected }) => selected) + step];
    // Where a jump or a letter lands is the browser's secret, so every option counts.
    const reachable = step ? (next ? [next] : []) : options;
    return [changeFacts(control, reachable.map(({ label }) => label).join(', '))];
  }
  if (step && roleOf(control) === 'radio') {
    const group = isInput(control, 'radio')
      ? (control.getRootNode() as ParentNode).querySelectorAll(`[name="${CSS.escape(control.name)}"]:enabled`)
      : control.closest('[role=radiogroup]')?.querySelectorAll('[role=radio]');
    const radios = [...(group ?? [])];
    return [toggleFacts(radios.at((radios.indexOf(control) + step) % radios.length) ?? control, true)];
  }
  return (step || jumps) && roleOf(control) === 'slider' ? [changeFacts(control, key)] : [];
}

/** What a key does to the focused element. */
export function keyFacts(focused: Element, stroke: Keystroke, planned?: Planned): ActionFacts[] {
  const editable = editableKind(focused);
  const key = [...stroke.modifiers, stroke.key === ' ' ? 'Space' : stroke.key].join('+');
  const isEnter = stroke.key === 'Enter';
  if (editable && stroke.text && !isEnter) return [typeFacts(focused, stroke.text)];
  const pressed = factsOf('key', focused, { key }, planned);
  if (!isEnter && stroke.key !== ' ') return [pressed, ...choiceFacts(focused, stroke)];
  // Lists keep the focus on themselves and only point at the entry that Enter would choose.
  const pointedAt = focused.ariaActiveDescendantElement;
  const chosen = pointedAt ? clickFacts(pointedAt) : [];
  const isField =
    focused instanceof HTMLInputElement && !isInput(focused, 'submit', 'button', 'reset', 'image', 'file');
  if (isEnter && (isField || focused instanceof HTMLSelectElement))
    return [{ ...pressed, gesture: 'submit' }, ...chosen];
  if (editable || !(isControl(focused) || outerControlOf(focused))) return [pressed, ...chosen];
  return [...clickFacts(focused), ...chosen, ...(stroke.modifiers.length > 0 ? [pressed] : [])];
}
