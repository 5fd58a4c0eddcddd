import { matches } from '../core/tree.ts';
import { oneLine, quoted, shortened } from '../../../shared/page/wording.ts';
import { describe } from '../core/refs.ts';
import { CHECKED_ROLES, FIELD_ROLES } from '../core/roles.ts';
import { isSecret } from '../core/secrets.ts';
import { valueOf } from '../core/values.ts';
import { iconOf } from './icons.ts';

const SHORT_VALUE = 200;
const FEW_OPTIONS = 15;

const FORMATTED_TYPES = /^(?:date|time|datetime-local|month|week|color|file)$/;
const ARIA_FLAGS = ['selected', 'pressed', 'disabled', 'required', 'readonly', 'invalid', 'current', 'busy'];

function statesOf(element: Element, role: string): string[] {
  const states = new Set<string>();
  const input = element instanceof HTMLInputElement ? element : undefined;
  if (input && FORMATTED_TYPES.test(input.type)) states.add(input.type);
  if (CHECKED_ROLES.has(role) || role === 'option' || role === 'treeitem') {
    const native = input && /^(?:checkbox|radio)$/.test(input.type);
    const checked = native ? (input.indeterminate ? 'mixed' : String(input.checked)) : element.ariaChecked;
    if (checked === 'true' || checked === 'mixed') states.add(checked === 'true' ? 'checked' : 'mixed');
  }
  const details = element.localName === 'summary' ? element.parentElement : null;
  const expanded = details instanceof HTMLDetailsElement ? String(details.open) : element.getAttribute('aria-expanded');
  if (expanded === 'true' || expanded === 'false') states.add(expanded === 'true' ? 'expanded' : 'collapsed');
  for (const attribute of element.getAttributeNames()) {
    const flag = attribute.replace('aria-', '');
    if (flag === attribute) {
      if (flag === 'required' || flag === 'readonly') states.add(flag);
    } else if (ARIA_FLAGS.includes(flag) && !/^(?:false|)$/.test(element.getAttribute(attribute) ?? ''))
      states.add(flag);
  }
  if (role !== 'link' && matches(element, ':disabled')) states.add('disabled');
  if (FIELD_ROLES.has(role) && matches(element, ':user-invalid')) states.add('invalid');
  return [...states];
}

function optionsOf(select: HTMLSelectElement): string[] {
  if (isSecret(select)) return [];
  return [...select.options]
    .filter((option) => !option.hidden)
    .map(
      (option) =>
        oneLine(option.label) +
        (option.value && option.matches('[disabled],optgroup[disabled] *') ? ' (disabled)' : ''),
    );
}

interface ControlLine {
  text: string;
  words: string;
  /** A value or a list of options that is too long for the line. */
  longValue?: string;
}

/** Such as `checkbox "Gift wrap" e7 checked`. */
export function controlLine(element: Element, role: string, name: string, shown = true): ControlLine {
  const parts = [describe(element, role, name), ...statesOf(element, role)];
  const isFile = element instanceof HTMLInputElement && element.type === 'file';
  const holdsOptions = role === 'listbox' && !(element instanceof HTMLSelectElement);
  // A transparent text box may be a real one under a drawing of it, a trap for robots, or a place to hide words.
  const transparent = !shown && (role === 'textbox' || role === 'searchbox');
  if (transparent) parts.push('transparent');
  const value = (FIELD_ROLES.has(role) && !holdsOptions && !transparent) || isFile ? valueOf(element) : '';
  if (value && value.length <= SHORT_VALUE) parts.push(`value=${quoted(value.replace(/[^\S\n ]/g, ' '))}`);
  const placeholder = !value && FIELD_ROLES.has(role) ? oneLine(element.getAttribute('placeholder') ?? '') : '';
  if (placeholder && placeholder !== name) parts.push(`placeholder=${quoted(shortened(placeholder, 80))}`);
  if (role === 'link' && !name)
    parts.push(
      `to=${quoted(
        oneLine(element.getAttribute('href') ?? '')
          .replace(/[?].*/, '')
          .slice(0, 80),
      )}`,
    );
  if (!name && element instanceof HTMLInputElement && element.type === 'radio' && element.value !== 'on')
    parts.push(`value=${quoted(shortened(oneLine(element.value), 40))}`);
  const saysLittle = !name || (/^\d+\+?$/.test(name) && element.firstElementChild !== null);
  const icon = saysLittle && !FIELD_ROLES.has(role) ? iconOf(element) : undefined;
  if (icon) parts.push(`icon=${icon}`);
  let words = value.length <= SHORT_VALUE ? `${name} ${value} ${placeholder}`.trim() : name;
  if (element instanceof HTMLSelectElement) {
    const options = optionsOf(element);
    const listed = options.join('|');
    const few = options.length <= FEW_OPTIONS && listed.length <= 2 * SHORT_VALUE;
    if (options.length > 0) parts.push(few ? `options=${quoted(listed)}` : `options=${options.length}`);
    if (few) words += ` ${options.join(' ')}`;
    else return { text: parts.join(' '), words, longValue: options.join('\n') };
  }
  return { text: parts.join(' '), words, longValue: value.length > SHORT_VALUE ? value : undefined };
}
