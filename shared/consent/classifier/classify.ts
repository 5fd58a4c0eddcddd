import type { Category } from '../categories.ts';
import type { ActionFacts } from '../facts.ts';
import { judgeActivation } from './activation.ts';
import { judgeChoice, judgeDrop } from './choice.ts';
import { dialogRisk, isSearch } from './context.ts';
import { fold } from './fold.ts';
import { readLabel } from './label.ts';
import { LEXICON_DIGEST, RISKS, words } from './lexicon.ts';
import { CLEAR, risky, UNKNOWN, WARNED, type Verdict } from './verdict.ts';

export type { Verdict };

/** Raise the number whenever this folder's code would decide differently. The digest follows the data by itself. */
export const CLASSIFIER_REVISION = `6.${LEXICON_DIGEST}`;

const CHOICES = /^(?:checkbox|radio|switch|option|menuitemcheckbox|menuitemradio)$/;
const UNSAVED: Verdict = {
  level: 'risky',
  gate: { category: 'unsaved', reason: 'The tab holds something that you typed and have not submitted.' },
};
const PASTE: Verdict = {
  level: 'risky',
  gate: { category: 'clipboard', reason: 'These keys would give the page whatever is on your clipboard.' },
};

/** Decides whether an action waits for a person. `flow` holds the `leadsTo` of the tab's recent steps. */
export function classify(facts: ActionFacts, flow: Category[]): Verdict {
  switch (facts.gesture) {
    case 'click':
      return judgeClick(facts, flow);
    case 'submit':
      return judgeEnter(facts, flow);
    case 'key':
      return judgeKey(facts, flow);
    case 'type':
      return CLEAR;
    case 'change':
      return judgeChoice(facts);
    case 'drop':
      return judgeDrop(facts);
    case 'dialog':
      return judgeDialog(facts, flow);
    case 'close':
      return facts.unsaved ? UNSAVED : CLEAR;
  }
}

function judgeClick(facts: ActionFacts, flow: Category[]): Verdict {
  return CHOICES.test(facts.control.role) ? judgeChoice(facts) : judgeActivation(facts, flow);
}

function judgeDialog(facts: ActionFacts, flow: Category[]): Verdict {
  const found = dialogRisk(facts);
  if (found) return risky(found);
  const earlier = RISKS.find((risk) => flow.includes(risk));
  if (earlier) return risky({ risk: earlier, evidence: 'flow' });
  // The page itself stops for a person's yes, and nothing shows what the yes is for.
  const text = fold(facts.dialog?.text ?? '');
  return !text || [words.warns, words.finality, words.goesOn].some((list) => list.test(text)) ? WARNED : UNKNOWN;
}

/** Enter in a field presses its form's button, or sends a chat message. */
function judgeEnter(facts: ActionFacts, flow: Category[]): Verdict {
  if (isSearch(facts)) return CLEAR;
  const control = { role: 'button', name: facts.form?.submitName ?? '', submits: true };
  const verdict = pressesButton(facts) ? judgeActivation({ ...facts, control }, flow) : UNKNOWN;
  const isVague = !verdict.gate || verdict.gate.category === 'unknown';
  return isVague && words.composer.test(fold(facts.control.name)) ? risky({ risk: 'send', evidence: 'key' }) : verdict;
}

/** Outside a form or dialog the button is a guess, and Enter in a list's "new item" field presses no "Delete". */
function pressesButton({ form, dialog }: ActionFacts): boolean {
  if (dialog || form?.method || form?.kinds.includes('payment')) return true;
  const label = readLabel(form?.submitName ?? '');
  return 'risk' in label ? label.risk !== 'delete' : label.kind !== 'other' && label.kind !== 'unnamed';
}

function judgeKey(facts: ActionFacts, flow: Category[]): Verdict {
  const { control } = facts;
  const modifiers = (facts.key ?? '').toLowerCase().split(/\+(?!$)/);
  const key = (modifiers.pop() ?? '').replace(/^(?:key|numpad)(?=.)/, '');
  const command = modifiers.some((modifier) => /^(?:control|ctrl|meta|cmd|command)/.test(modifier));
  const shift = modifiers.includes('shift');
  if (key === 'paste' || (command && key === 'v') || (shift && key === 'insert')) return PASTE;
  const isEnter = key === 'enter' || key === 'return';
  if (isEnter && command && control.role !== 'link' && !isSearch(facts)) {
    const verdict = judgeEnter(facts, flow);
    return verdict.level === 'risky' ? verdict : risky({ risk: 'send', evidence: 'key' });
  }
  if (control.editable) {
    if (!isEnter) return CLEAR;
    return control.editable === 'line' ? judgeEnter(facts, flow) : judgeNewline(facts, shift);
  }
  if (isEnter || key === 'space' || key === ' ') return judgeClick(facts, flow);
  // Mail and issue trackers delete with "#".
  if (key === 'delete' || key === 'backspace' || key === '#') return risky({ risk: 'delete', evidence: 'key' });
  return /^(?:tab|escape|arrow\w+|page\w+|home|end)$/.test(key) ? CLEAR : UNKNOWN;
}

/** Enter sends in a chat box, but only starts a line in a letter or a document. */
function judgeNewline({ control, form }: ActionFacts, shift: boolean): Verdict {
  const labels = fold([control.name, ...(form?.values ?? []).map(({ label }) => label)].join(' '));
  const isChat =
    words.composer.test(fold(control.name)) && !words.letter.test(labels) && !form?.kinds.includes('email');
  return isChat && !shift ? risky({ risk: 'send', evidence: 'key' }) : CLEAR;
}
