import type { ActionFacts } from '../facts.ts';
import { fold, foldMarkup } from './fold.ts';
import { PRICE } from './label.ts';
import { riskIn, RISKS, words, type Risk } from './lexicon.ts';
import type { Finding } from './verdict.ts';

/** A consent screen lists permissions and what the app may send or delete, so it is recognised first. */
const OAUTH_FIRST = ['oauth', ...RISKS.filter((risk) => risk !== 'oauth')] as const;

/** The risk that a title or a question speaks of. */
export function riskOfText(text: string | undefined): Risk | undefined {
  const folded = fold(text ?? '').replace(words.nouns, '_');
  return (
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

export function isCookieNotice({ dialog, heading, around, control }: ActionFacts): boolean {
  const text = dialog ? `${dialog.title} ${dialog.text}` : `${heading ?? ''} ${around ?? ''}`;
  return (
    words.cookies.test(fold(`${control.name} ${text.slice(0, 600)}`)) && !riskIn.commits(fold(dialog?.title ?? ''))
  );
}

export function isSearch({ control, form }: ActionFacts): boolean {
  if (control.role === 'searchbox' || (control.editable && words.search.test(fold(control.name)))) return true;
  return form !== undefined && form.kinds.length > 0 && form.kinds.every((kind) => kind === 'search');
}

export function dialogRisk({ dialog }: ActionFacts): Finding | undefined {
  const risk = dialog && (riskOfText(dialog.title) ?? riskOfText(dialog.text));
  return risk && { risk, evidence: 'dialog' };
}

/** What sending the form would do. Saving a form with a long text in it sends nobody a message. */
export function formRisk({ form, url }: ActionFacts, saves: boolean): Finding | undefined {
  if (!form) return undefined;
  const found = (risk: Risk | undefined): Finding | undefined => risk && { risk, evidence: 'form' };
  if (form.kinds.includes('payment')) return found('purchase');
  if (form.kinds.includes('new-password'))
    return found(saves || form.kinds.includes('password') ? 'permission' : 'account');
  const choices = form.values.filter(({ label, value }) => label.length + value.length < 80);
  if (choices.some(({ label }) => riskIn.about(fold(label), ['permission']))) return found('permission');
  if (choices.some(({ value }) => riskIn.commits(fold(value), ['delete'])) && !form.kinds.includes('message'))
    return found('delete');
  if (form.kinds.includes('message') && !saves) return found('send');
  return form.method === 'post' ? found(riskOfUrl(form.action ?? url)) : undefined;
}

/** Text near a control holds other controls' labels, so only its statements count, not its verbs. */
export function pageRisk({ heading, around = '', url }: ActionFacts): Finding | undefined {
  const near = fold(around);
  const stated = riskIn.about(
    near,
    OAUTH_FIRST.filter((risk) => risk !== 'permission' && (risk !== 'purchase' || PRICE.test(around))),
  );
  const isConsentScreen = /[?&]client_id=/.test(url) && /[?&](?:scope|redirect_uri|response_type)=/.test(url);
  const risk =
    (isConsentScreen ? 'oauth' : undefined) ?? riskOfText(heading) ?? stated ?? riskIn.commits(near, ['permission']);
  return risk && { risk, evidence: 'page' };
}
