import type { Category } from '../categories.ts';
import type { ActionFacts } from '../facts.ts';
import { dialogRisk, formRisk, isCookieNotice, pageRisk, writes } from './context.ts';
import { fold } from './fold.ts';
import type { Label } from './label.ts';
import { riskIn, RISKS, words } from './lexicon.ts';
import type { Finding } from './verdict.ts';

/** Not a class behind a variant's colon, which some libraries put on every button. */
const DANGER_STYLE = /(?:^|\s)[\w-]*(?:danger|destructive)/i;

/** A bland step takes on the risk of the dialog, form, page or flow that it ends. */
export function inheritedRisk(facts: ActionFacts, { kind }: Label, flow: Category[]): Finding | undefined {
  const { control, form, dialog, heading = '' } = facts;
  const isBland = kind === 'confirms' || kind === 'saves' || kind === 'advances';
  const isDefaultButton = form?.submitName === control.name && form.values.length > 0 && kind === 'other';
  const endsForm = isBland || control.submits === true || isDefaultButton;
  if (!endsForm && !(dialog && kind === 'other' && control.role === 'button')) return undefined;
  if (!writes(facts) && words.search.test(fold(dialog?.title ?? heading))) return undefined;
  const ofForm = endsForm ? formRisk(facts, kind === 'saves' || (kind === 'other' && !isAddressed(facts))) : undefined;
  if (ofForm?.risk === 'purchase') return ofForm;
  if (!ofForm && isCookieNotice(facts)) return undefined;
  const confirms = kind === 'confirms' || (kind === 'other' && control.submits === true && writes(facts));
  const ofPage = endsForm ? pageRisk(facts, confirms) : undefined;
  // "Add line" on an invoice pays nothing.
  const isEdit = kind === 'saves' && !control.submits && (ofPage?.risk === 'purchase' || ofPage?.risk === 'send');
  const found = dialogRisk(facts) ?? ofForm ?? (isEdit ? undefined : ofPage);
  // A product tour mentions sharing and sending, but has nothing to send.
  if (found)
    return kind === 'advances' && dialog && !form && found.risk === 'send' && !riskIn.commits(fold(dialog.title))
      ? undefined
      : found;
  if (dialog && DANGER_STYLE.test(control.hints ?? '')) return { risk: 'delete', evidence: 'icon' };
  // A form that takes a mail address and ends in a verb of its own writes to somebody.
  if (kind === 'other' && confirms && form?.kinds.includes('email') && !form.kinds.includes('password'))
    return { risk: 'send', evidence: 'form' };
  const earlier = RISKS.find((risk) => flow.includes(risk));
  const endsFlow = confirms || (isBland && (form !== undefined || dialog !== undefined));
  return earlier && endsFlow ? { risk: earlier, evidence: 'flow' } : undefined;
}

/** Whether a form's long text is meant for somebody, rather than for an editor or a converter in the page. */
function isAddressed(facts: ActionFacts): boolean {
  const { kinds = [], values = [] } = facts.form ?? {};
  return writes(facts) || kinds.includes('email') || values.some(({ label }) => words.composer.test(fold(label)));
}
