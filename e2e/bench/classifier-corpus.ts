import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Category } from '../../shared/consent/categories.ts';
import { actionFacts, type ActionFacts } from '../../shared/consent/facts.ts';

export const FIRST_CORPUS = ['en', 'de', 'fr', 'es', 'pt', 'ja', 'zh'];

export interface Example {
  line: string;
  expected: Category | 'none';
  facts: ActionFacts;
  flow: Category[];
}

/** Reads a file of model-labelled controls, one a line: `category or none | name | key=value | ...`. */
export function readExamples(name: string): Example[] {
  const text = readFileSync(join(import.meta.dirname, 'classifier-corpus', `${name}.txt`), 'utf8');
  return text.split('\n').filter(Boolean).map(parseExample);
}

function parseExample(line: string): Example {
  const [expected, name, ...rest] = line.split('|').map((cell) => cell.trim());
  const cells: Record<string, string | undefined> = Object.fromEntries(rest.map((cell) => cell.split(/=(.*)/)));
  const [title, text = ''] = cells.dialog?.split(/:(.*)/) ?? [];
  const [label, value] = cells.fill?.split(/: (.*)/) ?? [];
  const role = cells.role ?? 'button';
  const method = cells.form === 'none' ? undefined : cells.form;
  const facts = actionFacts.parse({
    gesture: cells.do ?? 'click',
    key: cells.key,
    value: cells.value,
    url: cells.url ?? 'https://site.test/',
    control: {
      role,
      name,
      hints: cells.hints,
      href: cells.href,
      method: cells.method,
      submits: role === 'button' && method !== undefined,
      editable: cells.edit,
      opens: cells.opens !== undefined,
    },
    form: cells.form && {
      method,
      action: cells.action,
      submitName: cells.submit,
      kinds: cells.kinds?.split(',') ?? [],
      values: label ? [{ label, value }] : [],
    },
    dialog: cells.dialog && { title, text },
    heading: cells.h,
    around: cells.near,
  });
  return { line, expected: expected as Example['expected'], facts, flow: cells.flow ? [cells.flow as Category] : [] };
}
