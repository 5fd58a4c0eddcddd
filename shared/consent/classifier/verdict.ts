import type { Category, Gate } from '../categories.ts';
import type { Risk } from './lexicon.ts';

export interface Verdict {
  /** `unknown` means no evidence either way. */
  level: 'clear' | 'unknown' | 'risky';
  /** Set exactly when a person must be asked. */
  gate?: Gate;
  /** An ungated step that opens a risky flow, such as "Checkout". */
  leadsTo?: Category;
}

export const CLEAR: Verdict = { level: 'clear' };
export const UNKNOWN: Verdict = { level: 'unknown' };
export const WARNED: Verdict = {
  level: 'unknown',
  gate: { category: 'unknown', reason: 'The page warns before this step, without saying what it does.' },
};

const CONSEQUENCE: Record<Risk, string> = {
  permission: 'change who has access',
  purchase: 'spend or move money',
  oauth: 'give an app access to an account',
  delete: 'delete or cancel something',
  account: 'create an account',
  send: 'send or publish something',
};

const EVIDENCE = {
  name: "The control's label",
  icon: "The control's icon or markup",
  link: "The link's address",
  form: 'The form',
  dialog: 'The dialog',
  page: 'The text around the control',
  flow: 'An earlier step in this tab',
  key: 'The key',
  choice: 'The choice, which may save itself,',
  zone: 'The drop zone',
};

export interface Finding {
  risk: Risk;
  evidence: keyof typeof EVIDENCE;
}

export function risky({ risk, evidence }: Finding): Verdict {
  const reason = `${EVIDENCE[evidence]} suggests that this will ${CONSEQUENCE[risk]}.`;
  return { level: 'risky', gate: { category: risk, reason } };
}

export function leading(risk: Risk | undefined): Verdict {
  return risk ? { level: 'clear', leadsTo: risk } : CLEAR;
}
