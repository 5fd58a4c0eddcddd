import type { ActionFacts } from '../facts.ts';
import { fold, foldMarkup } from './fold.ts';
import { pricesIn, readLabel } from './label.ts';
import { riskIn, words, type Risk } from './lexicon.ts';
import type { Finding } from './verdict.ts';

/** The risk that a title or a question speaks of. */
function riskOfText(text: string): Risk | undefined {
  const folded = fold(text).replace(words.nouns, '_');
  return (
    // A consent screen also lists what the app may send or delete.
    riskIn.about(folded, ['oauth']) ??
    riskIn.commits(folded) ??
    riskIn.about(folded) ??
    (words.removes.test(folded) && !words.trivial.test(folded) ? 'delete' : undefined)
  );
}

/** The risk that an address's path names, or its `action` parameter. */
export function riskOfUrl(url: string | undefined): Risk | undefined {
  const parsed = URL.parse(url ?? '', 'https://page.invalid');
  if (!parsed) return undefined;
  const action = ['action', 'do', 'op', 'cmd', '_method'].map((name) => parsed.searchParams.get(name) ?? '');
  return riskIn.markup(foldMarkup([parsed.pathname.replace(/\.\w+$/, ''), ...action].join(' ')));
}

/** Whether a field's label or value sets what somebody may do. */
export function setsAccess(label: string, value: string): boolean {
  return [label, value].map(fold).some((text) => words.roles.test(text) || riskIn.about(text, ['permission']));
}

/** A yes to somebody who wants access, however the page words it. A member's rights are a permission change instead. */
export function asksForAccess(facts: ActionFacts): boolean {
  const { control, dialog, heading = '', around = '' } = facts;
  if (!words.allows.test(fold(control.name)) || riskIn.commits(fold(control.name), ['purchase', 'delete']))
    return false;
  const text = fold(dialog ? `${dialog.title} ${dialog.text}` : `${heading} ${around}`);
  const asks =
    riskIn.about(text, ['oauth']) !== undefined ||
    (words.access.test(text) && !riskIn.commits(`${fold(control.name)} ${text}`) && !riskIn.about(text));
  return asks && !words.roles.test(text) && !isCookieNotice(facts);
}

export function isCookieNotice({ dialog, heading = '', around = '', control }: ActionFacts): boolean {
  const text = dialog ? `${dialog.title} ${dialog.text}` : `${heading} ${around}`;
  if (!words.cookies.test(fold(`${control.name} ${text.slice(0, 600)}`))) return false;
  // A shop may sell cookies, and a consent screen may link to its cookie policy.
  return (
    pricesIn(text) === 0 &&
    !riskIn.commits(fold(dialog?.title ?? heading)) &&
    !riskIn.about(fold(dialog?.title ?? heading), ['oauth'])
  );
}

/** Whether the form is sent with a method that changes things. */
export function writes({ form }: ActionFacts): boolean {
  return form?.method !== undefined && form.method !== 'get' && form.method !== 'dialog';
}

export function isSearch(facts: ActionFacts): boolean {
  const { control, form } = facts;
  if (control.role === 'searchbox' || (control.editable && words.search.test(fold(control.name)))) return true;
  return !writes(facts) && form?.kinds.length === 1 && form.kinds[0] === 'search';
}

export function dialogRisk({ dialog }: ActionFacts): Finding | undefined {
  if (!dialog) return undefined;
  const whole = `${fold(dialog.title)} ${fold(dialog.text)}`;
  const isPriced = pricesIn(`${dialog.title} ${dialog.text}`) > 0;
  const risk =
    riskOfText(dialog.title) ??
    (isPriced ? riskIn.about(whole, ['purchase']) : undefined) ??
    riskOfText(dialog.text) ??
    (isPriced && !words.basket.test(whole) ? 'purchase' : undefined) ??
    (words.roles.test(whole) ? 'permission' : undefined);
  return risk && { risk, evidence: 'dialog' };
}

/** What sending the form would do. One that only `saves` a long text sends nobody a message. */
export function formRisk(facts: ActionFacts, saves: boolean): Finding | undefined {
  const { form, url } = facts;
  // Loose fields that are all empty may have nothing to do with the control.
  if (!form || (form.method === undefined && form.values.length === 0)) return undefined;
  const has = (kind: (typeof form.kinds)[number]): boolean => form.kinds.includes(kind);
  const found = (risk: Risk | undefined): Finding | undefined => risk && { risk, evidence: 'form' };
  if (has('payment')) return found('purchase');
  if (has('new-password')) {
    const changesPassword =
      (has('password') || (saves && !has('email'))) && riskOfText(facts.heading ?? '') !== 'account';
    return found(changesPassword ? 'permission' : 'account');
  }
  // People sign in as "admin".
  const choices = has('password') ? [] : form.values.filter(({ label, value }) => label.length + value.length < 80);
  if (choices.some(({ label, value }) => isAccessLevel(label, value))) return found('permission');
  if (!saves && (has('message') || (has('file') && has('email')))) return found('send');
  if (choices.some(({ value }) => isDeleteCommand(value))) return found('delete');
  if (form.method === 'delete') return found('delete');
  return writes(facts) ? found(riskOfUrl(form.action ?? url)) : undefined;
}

/** "Role: Viewer", but not a job title or a mail address. */
function isAccessLevel(label: string, value: string): boolean {
  if (value === 'checked') return setsAccess(label.replace(/([a-z])([A-Z])/g, '$1 $2'), '');
  return !value.includes('@') && setsAccess(/^\p{L}+$/u.test(value) ? label : '', value);
}

/** A bulk action such as "Move to Trash", not a to-do that mentions deleting. */
function isDeleteCommand(value: string): boolean {
  const label = readLabel(value);
  return label.kind === 'commits' && label.risk === 'delete' && value.split(' ').length <= 4;
}

/**
 * Text near a control holds other controls' labels, so only its statements count, not its verbs. A step that
 * `confirms` something needs less: a price or a role beside it is enough.
 */
export function pageRisk({ heading = '', around = '', url }: ActionFacts, confirms: boolean): Finding | undefined {
  const near = fold(around);
  const isPriced = pricesIn(around) > 0;
  const isConsentScreen =
    /[?&]oauth_token=/.test(url) ||
    (/[?&]client_id=/.test(url) && /[?&](?:scope|redirect_uri|response_type)=/.test(url));
  const risk =
    (isConsentScreen ? 'oauth' : riskIn.about(near, ['oauth'])) ??
    (readLabel(heading).kind === 'looks' ? undefined : riskOfText(heading)) ??
    riskIn.about(near, isPriced ? ['purchase', 'delete', 'send'] : ['delete', 'send']) ??
    (confirms
      ? isPriced
        ? 'purchase'
        : (riskIn.commits(near, ['permission']) ?? riskIn.about(near, ['permission']))
      : undefined);
  return risk && { risk, evidence: 'page' };
}
