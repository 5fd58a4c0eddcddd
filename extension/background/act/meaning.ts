import { classify } from '../../../shared/consent/classifier/classify.ts';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { isSameValue } from '../../../shared/page/kept.ts';

const AMOUNT = /(?:\p{Sc}|\b[A-Z]{3}) ?\d[\d.,]*|\d[\d.,]* ?(?:\p{Sc}|[A-Z]{3}\b)/gu;

function essenceOf({ gesture, key, control, form, dialog, around }: ActionFacts): string {
  const amounts = `${around} ${dialog?.text}`.match(AMOUNT);
  const sent = [form?.action, form?.values.length, amounts];
  return JSON.stringify([gesture, key, control.name, control.href, sent, dialog?.title]);
}

/** Beside an empty message box stands a microphone, say, which the first letter turns into Send. */
function sendsMessage(facts: ActionFacts): boolean {
  return facts.control.editable !== undefined && classify(facts, []).gate?.category === 'send';
}

/** By what the classifier and the person go by. Typing and hovering may change the rest, such as a count of letters. */
export function meansTheSame(earlier: ActionFacts, now: ActionFacts): boolean {
  if (essenceOf(earlier) !== essenceOf(now)) return false;
  const values = earlier.form?.values ?? [];
  if (!values.every(({ value }, index) => isSameValue(value, now.form?.values[index]?.value ?? ''))) return false;
  return earlier.form?.submitName === now.form?.submitName || (sendsMessage(earlier) && sendsMessage(now));
}
