import type { ActionFacts } from '../facts.ts';
import { riskOfUrl } from './context.ts';
import { isProse, type Label } from './label.ts';
import { leading, risky, type Verdict } from './verdict.ts';

/** Whether the control is a link that goes somewhere, rather than one that a script uses as a button. */
export function isPlainLink({ control, url, dialog }: ActionFacts): boolean {
  const { href } = control;
  if (!href || /^javascript:/i.test(href) || /#[!0]?$/.test(href)) return false;
  const staysOnPage = href.startsWith('#') || href.split('#')[0] === url.split('#')[0];
  const looksLikeButton = control.role !== 'link' || /\b(?:btn|button)\b/i.test(control.hints ?? '');
  return !(looksLikeButton && (staysOnPage || dialog));
}

/** A link only fetches a page, unless it addresses one record and both its name and its address speak of acting. */
export function judgeLink({ control }: ActionFacts, label: Label): Verdict {
  if (label.kind === 'till') return leading('purchase');
  const href = (control.href ?? '').replace(/#.*/, '');
  const named = 'risk' in label && !isProse(control.name) ? label.risk : undefined;
  const addressed = riskOfUrl(href);
  const hasNonce = /[?&][\w-]*(?:nonce|token|csrf|sesskey|auth)\w*=/i.test(href);
  const namesRecord = hasNonce || /\/\d+(?:[/?]|$)|\/[\da-f-]{16,}|\?\w+=/.test(href);
  const risk = label.kind === 'commits' ? named : label.kind === 'unnamed' ? addressed : undefined;
  const actsAtOnce = hasNonce || (addressed !== undefined && (risk === 'delete' || risk === 'permission'));
  return risk && namesRecord && actsAtOnce ? risky({ risk, evidence: 'link' }) : leading(named);
}
