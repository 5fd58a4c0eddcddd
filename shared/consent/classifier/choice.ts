import type { ActionFacts } from '../facts.ts';
import { isCookieNotice } from './context.ts';
import { fold, foldMarkup } from './fold.ts';
import { isProse, PRICE, readLabel } from './label.ts';
import { riskIn, words, type Risk } from './lexicon.ts';
import { CLEAR, leading, risky, UNKNOWN, type Verdict } from './verdict.ts';

/** Judges a select, checkbox, radio or switch. One with a submit button waits for that; one without saves itself. */
export function judgeChoice(facts: ActionFacts): Verdict {
  const risk = riskOfChoice(facts);
  if (!risk) return UNKNOWN;
  if (isCookieNotice(facts)) return CLEAR;
  const waits = facts.form?.submitName && !facts.control.submits && facts.control.role !== 'switch';
  return waits ? leading(risk) : risky({ risk, evidence: 'choice' });
}

function riskOfChoice({ control, value = '' }: ActionFacts): Risk | undefined {
  const name = fold(control.name);
  if (readLabel(control.name).kind === 'looks' || words.search.test(name)) return undefined;
  if (riskIn.about(`${name} ${fold(value)}`.trim(), ['permission'])) return 'permission';
  for (const text of [value, control.name]) {
    const label = readLabel(text);
    if (label.kind === 'commits' && !isProse(text) && (label.risk !== 'send' || text === value)) return label.risk;
    if (label.kind === 'leads' && label.risk === 'purchase' && PRICE.test(`${control.name} ${value}`))
      return 'purchase';
  }
  return undefined;
}

export function judgeDrop({ control }: ActionFacts): Verdict {
  const name = isProse(control.name) ? '' : fold(control.name);
  const isBin = words.bin.test(name) || riskIn.markup(foldMarkup(control.hints ?? ''), ['delete']);
  const label = readLabel(name);
  const risk = isBin ? 'delete' : label.kind === 'commits' ? label.risk : riskIn.about(name, ['permission']);
  return risk ? risky({ risk, evidence: 'zone' }) : UNKNOWN;
}
