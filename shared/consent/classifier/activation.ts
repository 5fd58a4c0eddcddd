import type { Category } from '../categories.ts';
import type { ActionFacts } from '../facts.ts';
import { asksForAccess, dialogRisk, formRisk, isCookieNotice, isSearch, writes } from './context.ts';
import { fold, foldMarkup } from './fold.ts';
import { inheritedRisk } from './inherit.ts';
import { isProse, namesItsPrice, pricesIn, readLabel, stakeOf, type Label } from './label.ts';
import { riskIn, words, type Risk } from './lexicon.ts';
import { isPlainLink, judgeLink } from './link.ts';
import { CLEAR, leading, risky, UNKNOWN, WARNED, type Finding, type Verdict } from './verdict.ts';

/** Activating these moves about the page, whatever they are called. */
const MOVES = /^(?:tab|treeitem|textbox|searchbox|combobox|spinbutton|heading|columnheader|rowheader)$/;
const COMMANDS = /^(?:button|menuitem)$/;
const NAMELESS_POST: Verdict = {
  level: 'unknown',
  gate: { category: 'unknown', reason: 'The control has no name, and it submits a form.' },
};

/** Judges a click, or whatever stands for one. */
export function judgeActivation(facts: ActionFacts, flow: Category[]): Verdict {
  const { control } = facts;
  if (!control.submits && (control.editable || MOVES.test(control.role))) return CLEAR;
  const label = readLabel(control.name);
  const method = control.method?.toLowerCase() ?? 'get';
  if (method === 'delete' && label.kind !== 'looks') return risky({ risk: 'delete', evidence: 'link' });
  if (method !== 'get') {
    const form = { method: 'post', action: control.href, kinds: [], values: [] };
    return judgeButton({ ...facts, control: { ...control, submits: true }, form }, label, flow);
  }
  if (isPlainLink(facts)) return judgeLink(facts, label);
  if (!COMMANDS.test(control.role) && !control.submits && isProse(control.name)) return UNKNOWN;
  return judgeButton(facts, label, flow);
}

function judgeButton(facts: ActionFacts, label: Label, flow: Category[]): Verdict {
  const { control, form } = facts;
  if (
    control.submits &&
    form?.kinds.includes('payment') &&
    label.kind !== 'commits' &&
    !words.trivial.test(fold(control.name))
  ) {
    return risky({ risk: 'purchase', evidence: 'form' });
  }
  if (label.kind === 'looks') return CLEAR;
  if (label.kind === 'till') return leading('purchase');
  if (asksForAccess(facts)) return risky({ risk: 'oauth', evidence: 'page' });
  if (label.kind === 'commits') return judgeCommit(facts, { risk: label.risk, evidence: 'name' });
  if (control.opens && !control.submits) return label.kind === 'leads' ? leading(label.risk) : CLEAR;
  if (control.role === 'button' && namesItsPrice(control.name)) return risky({ risk: 'purchase', evidence: 'name' });
  if (label.kind === 'leads') return judgeLead(facts, label.risk);
  const hinted = label.kind === 'unnamed' ? riskIn.markup(foldMarkup(control.hints ?? '')) : undefined;
  if (hinted) return judgeCommit(facts, { risk: hinted, evidence: 'icon' });
  const stake = COMMANDS.test(control.role) ? stakeOf(control.name) : undefined;
  if (stake) return risky({ risk: stake, evidence: 'name' });
  if (isSearch(facts)) return CLEAR;
  const inherited = inheritedRisk(facts, label, flow);
  if (inherited) return risky(inherited);
  if (
    facts.dialog &&
    label.kind !== 'unnamed' &&
    control.role === 'button' &&
    words.warns.test(fold(`${facts.dialog.title} ${facts.dialog.text}`))
  )
    return WARNED;
  return label.kind === 'unnamed' && control.submits && writes(facts) ? NAMELESS_POST : UNKNOWN;
}

function judgeCommit(facts: ActionFacts, finding: Finding): Verdict {
  const { control, form, heading = '', dialog } = facts;
  const { risk } = finding;
  // An accordion's title may be a sentence, or an API route such as "DELETE /orders".
  const isTitle = isProse(control.name) || /^\w+ \W?\/\w/.test(control.name);
  if (control.opens && !control.submits && (isTitle || risk === 'send')) return leading(risk);
  if (risk === 'delete' && removesFromBasket(facts, dialog?.title ?? heading)) return CLEAR;
  if (risk === 'oauth' && words.allows.test(fold(control.name)) && isCookieNotice(facts)) return CLEAR;
  // A grant to send must never cover a payment, or an invitation to be an owner.
  if (risk === 'send' && formRisk(facts, false)?.risk === 'permission')
    return risky({ risk: 'permission', evidence: 'form' });
  const pays = form?.kinds.includes('payment') || pricesIn(control.name) > 0;
  return risky(pays && risk !== 'delete' ? { ...finding, risk: 'purchase' } : finding);
}

/** "Remove" in a basket or on a filter's chip loses nothing. "Delete account" is no safer for standing near one. */
function removesFromBasket({ control }: ActionFacts, title: string): boolean {
  const name = fold(control.name);
  if (!words.removes.test(name) && name.includes(' ')) return false;
  const hints = foldMarkup(control.hints ?? '');
  return words.basket.test(`${fold(title)} ${hints}`) || /\b(?:chip|pill|tag|facet)s?\b/.test(hints);
}

/** "Reply" opens a box, and the same word under the filled box sends it. */
function judgeLead(facts: ActionFacts, risk: Risk): Verdict {
  const { control, form, around } = facts;
  const posts = control.submits === true && writes(facts);
  const pays =
    form?.kinds.includes('payment') ||
    (posts && pricesIn(around) > 0 && (risk !== 'send' || !form?.kinds.includes('message')));
  if (pays) return risky({ risk: 'purchase', evidence: 'form' });
  const ofDialog = dialogRisk(facts);
  if (ofDialog) return risky(ofDialog.risk === 'purchase' ? ofDialog : { risk, evidence: 'name' });
  const isFilled = holdsInputFor(facts, risk);
  const needsOnlyContext = risk === 'purchase' ? pricesIn(around) === 1 : words.confirms.test(fold(control.name));
  const isStated = needsOnlyContext && riskIn.about(fold(around ?? ''), [risk]);
  const commits = posts || isFilled || isStated;
  return commits ? risky({ risk, evidence: 'name' }) : leading(risk);
}

function holdsInputFor(facts: ActionFacts, risk: Risk): boolean {
  const { control, form } = facts;
  if (!form || form.values.length === 0 || isSearch(facts)) return false;
  // Dates in a form that only asks for a page lead to a list of rooms.
  if (risk === 'purchase' && form.method === 'get' && control.submits) return pricesIn(facts.around) > 0;
  return (
    control.submits === true ||
    facts.dialog !== undefined ||
    form.submitName === control.name ||
    form.kinds.includes(risk === 'account' ? 'email' : 'message')
  );
}
