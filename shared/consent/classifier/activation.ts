import type { Category } from '../categories.ts';
import type { ActionFacts } from '../facts.ts';
import { dialogRisk, formRisk, isCookieNotice, isSearch, pageRisk, riskOfUrl } from './context.ts';
import { fold, foldMarkup } from './fold.ts';
import { isProse, PRICE, readLabel, type Label } from './label.ts';
import { riskIn, RISKS, words, type Risk } from './lexicon.ts';
import { CLEAR, leading, risky, UNKNOWN, type Finding, type Verdict } from './verdict.ts';

/** Activating these moves about the page, whatever they are called. */
const MOVES = /^(?:tab|treeitem|textbox|searchbox|combobox|spinbutton|heading|columnheader|rowheader)$/;
const COMMANDS = /^(?:button|menuitem)$/;

/** Judges a click, or whatever stands for one. */
export function judgeActivation(facts: ActionFacts, flow: Category[]): Verdict {
  const { control } = facts;
  if (control.editable || MOVES.test(control.role)) return CLEAR;
  const label = readLabel(control.name);
  if (control.method && control.method.toLowerCase() !== 'get') {
    if (control.method.toLowerCase() === 'delete' && label.kind !== 'looks')
      return risky({ risk: 'delete', evidence: 'link' });
    return judgeButton(
      {
        ...facts,
        control: { ...control, submits: true },
        form: { method: 'post', action: control.href, kinds: [], values: [] },
      },
      label,
      flow,
    );
  }
  if (isPlainLink(facts)) return judgeLink(facts, label);
  if (!COMMANDS.test(control.role) && !control.submits && isProse(control.name)) return UNKNOWN;
  return judgeButton(facts, label, flow);
}

function isPlainLink({ control: { href }, url, dialog, control }: ActionFacts): boolean {
  if (!href || /^javascript:/i.test(href) || /#!?$/.test(href)) return false;
  const staysOnPage = href.startsWith('#') || href.split('#')[0] === url.split('#')[0];
  const looksLikeButton = control.role !== 'link' || /\b(?:btn|button)\b/i.test(control.hints ?? '');
  return !(looksLikeButton && (staysOnPage || dialog));
}

/** A link only fetches a page, unless it addresses one record and both its name and its address speak of acting. */
function judgeLink({ control }: ActionFacts, label: Label): Verdict {
  const href = (control.href ?? '').replace(/#.*/, '');
  const named = 'risk' in label && !isProse(control.name) ? label.risk : undefined;
  const addressed = riskOfUrl(href);
  const hasNonce = /[?&][\w-]*(?:nonce|token|csrf|sesskey|auth)\w*=/i.test(href);
  const namesRecord = hasNonce || /\/\d+(?:[/?]|$)|\/[\da-f-]{16,}|\?\w+=/.test(href);
  const risk = label.kind === 'commits' ? named : label.kind === 'unnamed' ? addressed : undefined;
  const actsAtOnce = hasNonce || (addressed !== undefined && (risk === 'delete' || risk === 'permission'));
  return risk && namesRecord && actsAtOnce ? risky({ risk, evidence: 'link' }) : leading(named);
}

function judgeButton(facts: ActionFacts, label: Label, flow: Category[]): Verdict {
  const { control, form } = facts;
  if (label.kind === 'looks') return CLEAR;
  if (label.kind === 'commits') return judgeCommit(facts, { risk: label.risk, evidence: 'name' });
  if (control.opens && !control.submits) return label.kind === 'leads' ? leading(label.risk) : CLEAR;
  if (label.kind === 'leads') return judgeLead(facts, label.risk);
  const hinted = label.kind === 'unnamed' ? riskIn.markup(foldMarkup(control.hints ?? '')) : undefined;
  if (hinted) return judgeCommit(facts, { risk: hinted, evidence: 'icon' });
  if (isSearch(facts)) return CLEAR;
  const inherited = inheritedRisk(facts, label, flow);
  if (inherited) return risky(inherited);
  if (label.kind !== 'unnamed' || !control.submits || form?.method !== 'post') return UNKNOWN;
  return { level: 'unknown', gate: { category: 'unknown', reason: 'The control has no name, and it submits a form.' } };
}

function judgeCommit(facts: ActionFacts, finding: Finding): Verdict {
  const { control, form, heading, dialog } = facts;
  if (control.opens && !control.submits && (isProse(control.name) || finding.risk === 'send'))
    return leading(finding.risk);
  if (
    finding.risk === 'delete' &&
    words.basket.test(foldMarkup(`${dialog?.title ?? heading ?? ''} ${control.hints ?? ''}`))
  )
    return CLEAR;
  // A grant to send must never cover a payment.
  const pays = form?.kinds.includes('payment') || (finding.risk === 'send' && PRICE.test(control.name));
  return risky(pays && finding.risk !== 'delete' ? { ...finding, risk: 'purchase' } : finding);
}

/** "Reply" opens a box, and the same word under the filled box sends it. */
function judgeLead(facts: ActionFacts, risk: Risk): Verdict {
  const { control, form, dialog } = facts;
  if (PRICE.test(control.name) || form?.kinds.includes('payment')) return risky({ risk: 'purchase', evidence: 'name' });
  const filled = form !== undefined && form.values.length > 0 && !isSearch(facts);
  const commits =
    risk === 'purchase'
      ? (dialogRisk(facts) ?? pageRisk(facts))?.risk === 'purchase'
      : filled || (control.submits && form?.method === 'post') || (dialog && dialogRisk(facts));
  return commits ? risky({ risk, evidence: 'name' }) : leading(risk);
}

/** A bland step takes on the risk of the dialog, form, page or flow that it ends. */
function inheritedRisk(facts: ActionFacts, { kind }: Label, flow: Category[]): Finding | undefined {
  const { control, form, dialog } = facts;
  const isBland = kind === 'confirms' || kind === 'saves' || kind === 'advances';
  const submits = control.submits === true;
  if (!isBland && !submits && !(dialog && kind === 'other' && control.role === 'button')) return undefined;
  const ofForm = isBland || submits ? formRisk(facts, kind === 'saves') : undefined;
  if (ofForm?.risk === 'purchase') return ofForm;
  if (!ofForm && isCookieNotice(facts)) return undefined;
  const found = dialogRisk(facts) ?? ofForm ?? (isBland || submits ? pageRisk(facts) : undefined);
  if (found || !isBland) return found;
  const earlier = RISKS.find((risk) => flow.includes(risk));
  const endsSomething = kind === 'confirms' || form !== undefined || dialog !== undefined;
  return earlier && endsSomething && !words.trivial.test(fold(control.name))
    ? { risk: earlier, evidence: 'flow' }
    : undefined;
}
