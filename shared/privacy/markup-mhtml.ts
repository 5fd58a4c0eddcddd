import { locationOf, namesOf, parseMhtml, textOf, typeOf, withText, writeMhtml, type Part } from '../archive/mhtml.ts';
import { hostOf } from '../consent/sites.ts';
import { Failure } from '../failure.ts';
import { scrubHtml, type MarkupRules } from './markup.ts';
import { redactUrl } from './urls.ts';

const DOCUMENT = /^(?:text\/html|application\/xhtml\+xml)$/;
/** These have no site of their own, and go wherever the part that names them goes. */
const INHERITS_SITE = /^(?:$|about:|cid:|data:)/;
const REFERENCE = /\b(?:src|href|data|poster|background)="([^"]+)"|(?:url\(|@import )(?:&quot;|["'])?([^"')]+)/g;

function referencesIn(part: Part, text: string): string[] {
  return Array.from(text.matchAll(REFERENCE), ([, attribute, styled]) => {
    const written = (attribute ?? styled ?? '').replace(/&quot;$/, '').replaceAll('&amp;', '&');
    return written.startsWith('cid:') ? written : (URL.parse(written, locationOf(part) || undefined)?.href ?? written);
  });
}

/** What the page itself needs. The frames and pictures inside a refused frame can come from any site. */
function reachable(page: Part, parts: Part[]): Set<Part> {
  const named = new Map(parts.flatMap((part) => namesOf(part).map((name) => [name, part] as const)));
  const found = new Set([page]);
  for (const part of found) {
    if (!DOCUMENT.test(typeOf(part)) && typeOf(part) !== 'text/css') continue;
    for (const reference of referencesIn(part, textOf(part))) found.add(named.get(reference) ?? page);
  }
  return found;
}

function redactHeader(headers: Map<string, string>, name: string): void {
  const address = headers.get(name);
  if (address) headers.set(name, redactUrl(address));
}

/** Scrubs each document of an MHTML file, and leaves out whatever comes from a refused site or sits inside one. */
export function scrubMhtml(text: string, rules: MarkupRules): { pieces: string[]; origins: string[] } {
  const mhtml = parseMhtml(text);
  const isAllowed = (part: Part): boolean =>
    INHERITS_SITE.test(locationOf(part)) || rules.allows(locationOf(part).replace(/^blob:/, ''));
  const [page] = mhtml.parts;
  if (!page || !isAllowed(page)) throw new Failure('site_refused', 'The tab went to a page that agents may not use.');
  let parts = mhtml.parts.filter(isAllowed);
  if (parts.length < mhtml.parts.length) parts = [...reachable(page, parts)];

  const documents = parts.filter((part) => DOCUMENT.test(typeOf(part)));
  const sites = documents.map(locationOf).filter(hostOf);
  for (const { headers } of [page, ...documents]) redactHeader(headers, 'content-location');
  redactHeader(mhtml.headers, 'snapshot-content-location');
  // An untitled page has its address there.
  mhtml.headers.delete('subject');
  parts = parts.map((part) => (documents.includes(part) ? withText(part, scrubHtml(textOf(part), rules)) : part));
  return { pieces: writeMhtml({ ...mhtml, parts }), origins: sites.map((site) => new URL(site).origin) };
}
