import { MASK, secretKind } from '../privacy/secrets.ts';
import { replaceFiles } from './file-inputs.ts';

const MAX_ROWS = 40;
const MAX_VALUE = 2000;

interface Row {
  label: string;
  value: string;
}

function leavesOf(value: unknown, label: string): Row[] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null)
    return [{ label, value: typeof value === 'string' ? value : JSON.stringify(value) }];
  return Object.entries(value).flatMap(([key, field]) => leavesOf(field, label ? `${label}.${key}` : key));
}

/** Every text that an input hands to the site, its keys included. */
export function textsIn(input: unknown): string[] {
  const withoutFiles = replaceFiles(input, () => undefined);
  return leavesOf(withoutFiles, '').flatMap(({ label, value }) => [label, value]);
}

/** An input as the rows of an approval card, with secrets masked. It says what it leaves out. */
export function rowsOf(input: unknown): Row[] {
  const leaves = leavesOf(input, '');
  const rows = leaves.slice(0, MAX_ROWS).map(({ label, value }) => {
    const isSecret = secretKind({ type: 'text', autocomplete: '', name: label, id: '', label: '', placeholder: '' });
    const rest = value.length > MAX_VALUE ? `… and ${value.length - MAX_VALUE} more characters` : '';
    return { label: label.slice(0, 200) || 'Value', value: isSecret ? MASK : value.slice(0, MAX_VALUE) + rest };
  });
  return leaves.length > MAX_ROWS
    ? [...rows, { label: 'Not shown', value: `${leaves.length - MAX_ROWS} more values` }]
    : rows;
}
