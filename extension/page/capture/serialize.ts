import type { CaptureOps } from '../../../shared/page/capture.ts';
import { nameOf } from '../core/names.ts';
import { isSecret } from '../core/secrets.ts';
import { isSeen } from '../core/seen.ts';
import { allShadowRoots, queryAll } from '../core/tree.ts';
import { valueOf } from '../core/values.ts';

const FIELDS =
  'input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),textarea,select,[role=textbox],[contenteditable]:not([contenteditable=false])';

function secretsIn(field: Element): string[] {
  const { value = '', defaultValue = '' } = field as Partial<HTMLInputElement>;
  return [value, defaultValue, field.matches('select') ? '' : field.textContent];
}

function stateOf(field: Element): string {
  if (field.matches('[type=checkbox],[type=radio]')) return field.matches(':checked') ? 'checked' : '';
  return valueOf(field);
}

function htmlOf(root: Element): string {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  const opening = (root.cloneNode(false) as Element).outerHTML.replace(/<\/[^>]+>$/, '');
  return `${doctype}${opening}<meta charset="utf-8">${root.getHTML({ shadowRoots: allShadowRoots() })}</${root.localName}>`;
}

export function serialize(html: boolean): ReturnType<CaptureOps['serialize']> {
  const fields = queryAll(FIELDS);
  return {
    html: html ? htmlOf(document.documentElement) : '',
    secrets: fields.filter(isSecret).flatMap(secretsIn),
    scroll: { x: Math.round(scrollX), y: Math.round(scrollY) },
    fields: fields.filter(isSeen).flatMap((field) => {
      const value = stateOf(field);
      return value ? [{ name: nameOf(field) || (field.getAttribute('name') ?? ''), value }] : [];
    }),
  };
}
