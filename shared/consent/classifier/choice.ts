import type { ActionFacts } from '../facts.ts';
import { isCookieNotice, setsAccess } from './context.ts';
import { fold, foldMarkup } from './fold.ts';
import { isProse, pricesIn, readLabel } from './label.ts';
import { riskIn, words, type Risk } from './lexicon.ts';
import { CLEAR, leading, risky, UNKNOWN, type Verdict } from './verdict.ts';

const HTTP_METHOD = /^(?:POST|DELETE)$/;

/** Judges a select, checkbox, radio or switch. One with a submit button waits for that; one without saves itself. */
export function judgeChoice(facts: ActionFacts): Verdict {
  const risk = riskOfChoice(facts);
  if (!risk) return UNKNOWN;
  if (isCookieNotice(facts)) return CLEAR;
  return waitsForButton(facts) ? leading(risk) : risky({ risk, evidence: 'choice' });
}

function waitsForButton({ control, form }: ActionFacts): boolean {
  if (!form?.submitName || control.submits || control.role === 'switch') return false;
  if (form.method !== undefined) return true;
  // Outside a form, the nearest button may be a row's "Remove".
  const label = readLabel(form.submitName);
  return (
    label.kind === 'confirms' ||
    label.kind === 'saves' ||
    label.kind === 'advances' ||
    ('risk' in label && label.risk === 'send')
  );
}

function riskOfChoice({ control, dialog, value = '' }: ActionFacts): Risk | undefined {
  const name = fold(control.name);
  if (readLabel(control.name).kind === 'looks' || words.search.test(name)) return undefined;
  if (setsAccess(control.name, value)) return 'permission';
  if (riskIn.about(fold(dialog?.title ?? ''), ['permission'])) return 'permission';
  // A key that jumps through a list reports every option that it might reach.
  for (const text of [...value.split(', '), control.name].filter((option) => !HTTP_METHOD.test(option))) {
    const label = readLabel(text);
    if (label.kind === 'commits' && !isProse(text) && (label.risk !== 'send' || text !== control.name))
      return label.risk;
    if (label.kind === 'leads' && label.risk === 'purchase' && pricesIn(`${control.name} ${value}`) > 0)
      return 'purchase';
  }
  return undefined;
}

export function judgeDrop({ control }: ActionFacts): Verdict {
  const name = isProse(control.name) ? '' : fold(control.name);
  const isBin = words.bin.test(name) || riskIn.markup(foldMarkup(control.hints ?? ''), ['delete']);
  const label = readLabel(name);
  const risk = isBin
    ? 'delete'
    : label.kind === 'commits'
      ? label.risk
      : setsAccess(name, '')
        ? 'permission'
        : undefined;
  return risk ? risky({ risk, evidence: 'zone' }) : UNKNOWN;
}
