import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { nameOf } from '../core/names.ts';
import { oncePerPass } from '../core/pass.ts';
import { isSecret, secretKindOf } from '../core/secrets.ts';
import { parentOf, queryAll } from '../core/tree.ts';
import { valueOf } from '../core/values.ts';
import { editableKind, formOf, isChecked, isInput, isToggle, submitsForm } from './controls.ts';
import { dialogAround, tidy } from './surroundings.ts';

type FormFacts = NonNullable<ActionFacts['form']>;
type Kind = FormFacts['kinds'][number];
/** Values that are about to be written, so that the person is shown what will be sent. */
export type Planned = ReadonlyMap<Element, string>;

const FIELDS =
  'input:not([type=submit], [type=button], [type=reset], [type=image]), textarea, select, [contenteditable]:not([contenteditable=false]), [role=checkbox], [role=switch], [role=radio], [role=combobox]';
const BUTTONS = 'button, [role=button], input[type=submit], input[type=image], input[type=button]';
const GROUP_LEVELS = 6;
const GROUP_ELEMENTS = 400;
/** Without it, a short secret could be found from the seal by trying every value. */
const SALT = crypto.getRandomValues(new Uint32Array(4)).join();

/** With no form, the smallest part of the page that holds the control, a field and a button stands in for one. */
function groupAround(control: Element): Element | undefined {
  const dialog = dialogAround(control);
  let group: Element | undefined = control;
  for (let level = 0; level < GROUP_LEVELS && group !== dialog; level += 1) {
    group = parentOf(group) ?? undefined;
    if (!group || group.getElementsByTagName('*').length > GROUP_ELEMENTS) break;
    if (queryAll(FIELDS, group).length > 0 && queryAll(BUTTONS, group).length > 0) return group;
  }
  return dialog;
}

function membersOf(group: Element, selector: string): Element[] {
  // A field named "elements" hides the form's own property.
  const owned: Iterable<Element> =
    group instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, 'elements', group) : [];
  return [...new Set([...queryAll(selector, group), ...[...owned].filter((one) => one.matches(selector))])];
}

/** The button that Enter in a field would press. Outside a form it is a guess: the last one after the field. */
export function defaultButtonOf(
  control: Element,
  group = formOf(control) ?? groupAround(control),
): Element | undefined {
  const buttons = group ? membersOf(group, BUTTONS) : [];
  return group instanceof HTMLFormElement
    ? buttons.find(submitsForm)
    : buttons.findLast((one) => one.checkVisibility());
}

function kindOf(field: Element): Kind | undefined {
  if (field.getAttribute('autocomplete')?.includes('new-password')) return 'new-password';
  const secret = secretKindOf(field);
  if (secret) return secret;
  if (isInput(field, 'email', 'file')) return field.type as Kind;
  if (isSearchField(field)) return 'search';
  return editableKind(field) === 'multiline' ? 'message' : undefined;
}

export function isSearchField(field: Element): boolean {
  return field.matches('[type=search], [role=searchbox], [name=q], :is(search, [role=search]) *');
}

function rawValueOf(field: Element): string {
  if (isToggle(field)) return isChecked(field) ? 'checked' : '';
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value).join();
  if (isInput(field, 'file')) return [...(field.files ?? [])].map(({ name, size }) => `${name} ${size}`).join();
  return 'value' in field ? String(field.value) : field.textContent;
}

export function shownValue(field: Element, value: string): string {
  return value && isSecret(field) ? MASK : value.slice(0, 2000);
}

function valuesOf(fields: Element[], planned: Planned): FormFacts['values'] {
  const values: FormFacts['values'] = [];
  for (const field of fields) {
    if (values.length === 100) break;
    const next = planned.get(field);
    if (!(next ?? rawValueOf(field)) || !field.checkVisibility()) continue;
    const value = next === undefined ? (isToggle(field) ? 'checked' : valueOf(field)) : shownValue(field, next);
    const label = nameOf(field) || field.getAttribute('name') || field.localName;
    if (value) values.push({ label: tidy(label, 200), value: value.slice(0, 2000) });
  }
  return values;
}

export function addressOf(text: string): string {
  return (URL.parse(text, document.baseURI)?.href ?? text).slice(0, 4000);
}

const groupsSeen = oncePerPass(() => new Map<Element, { fields: Element[]; kinds: Kind[] }>());

/** Each field of a form has the same ones around it, and a long form must not cost the square of its length. */
function contentsOf(group: Element): { fields: Element[]; kinds: Kind[] } {
  const seen = groupsSeen();
  const known = seen.get(group);
  if (known) return known;
  const fields = membersOf(group, FIELDS);
  const kinds = [...new Set(fields.flatMap((field) => (isInput(field, 'hidden') ? [] : (kindOf(field) ?? []))))];
  seen.set(group, { fields, kinds });
  return { fields, kinds };
}

/** Without `planned` the values are left out, for a gesture that sends none. */
export function formFactsOf(control: Element, planned?: Planned): FormFacts | undefined {
  const form = formOf(control);
  const group = form ?? groupAround(control);
  const { fields, kinds } = group ? contentsOf(group) : { fields: [], kinds: [] };
  if (!form && fields.length === 0) return undefined;
  const submitter = submitsForm(control) ? control : defaultButtonOf(control, group);
  const setting = (name: string): string | undefined =>
    submitter?.getAttribute(`form${name}`) || form?.getAttribute(name) || undefined;
  // Frameworks send DELETE and PUT as a POST with this field.
  const override = fields.find((field) => field.matches('[type=hidden][name=_method]'))?.getAttribute('value');
  const sealed = planned && fields.map((field) => [field.getAttribute('name'), planned.get(field), rawValueOf(field)]);
  return {
    method: form && (override || setting('method') || 'get').toLowerCase().slice(0, 20),
    action: form && addressOf(setting('action') ?? ''),
    submitName: submitter && tidy(nameOf(submitter), 300),
    kinds,
    values: planned ? valuesOf(fields, planned) : [],
    seal: sealed && bytesToHex(sha256(utf8ToBytes(SALT + JSON.stringify(sealed)))),
  };
}
