import { SiteSet } from '../consent/sites.ts';
import type { KeptBack } from './library-exclusion.ts';
import { redactText } from './text.ts';
import { percentDecoded, redactUrl } from './urls.ts';

/** Services whose subdomain names the customer. */
const TENANT_HOSTS = new SiteSet([
  'atlassian.net',
  'notion.site',
  'zoom.us',
  ...'slack zendesk okta sharepoint onmicrosoft service-now freshdesk monday bamboohr workable myshopify salesforce force auth0'
    .split(' ')
    .map((name) => `${name}.com`),
]);

const EMAIL = /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu;
const LONG_NUMBER = /\d(?:[ \u00a0\u2011-]?\d){8,}/g;
/** With a scheme, or as a browser titles a page that has no title: a host, then perhaps a path. */
const ADDRESS =
  /(?:https?|file):\/\/[^\s"<>`]+|(?<![\p{L}\d@.~_-])(?:(?:[\p{L}\d_-]{1,63}\.){1,10}\p{L}[\p{L}\d-]{1,62}|(?:\d{1,3}\.){3}\d{1,3}|localhost(?=[:/]))(?::\d+)?(?:[/?#][^\s"<>`]*)?/giu;
export const KEPT_BACK = '[kept back]';

function isIdentifier(segment: string): boolean {
  const hasRun = (pattern: RegExp, ...needs: RegExp[]): boolean =>
    segment.match(pattern)?.some((run) => needs.every((need) => need.test(run))) ?? false;
  return (
    /\d{6}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|;\w+=/i.test(segment) ||
    hasRun(/[\da-f]{12,}/gi, /\d/) ||
    hasRun(/^[\da-f]{4,}(?:-[\da-f]{4,})+$/gi, /\d/) ||
    hasRun(/(?<![\w-])[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/g) ||
    hasRun(/[\w-]{24,}/g, /\d/, /[a-z]/, /[A-Z]/) ||
    hasRun(EMAIL)
  );
}

/** The address that a model sees. With `redact` off, only credentials and tokens go. */
export function redactAddress(address: string, redact: boolean): string {
  const url = URL.parse(address);
  if (!url) return KEPT_BACK;
  url.username = url.password = url.hash = '';
  if (!redact) return redactUrl(url.pathname === '/' && !url.search ? url.href.slice(0, -1) : url.href);
  const segments = url.pathname.split('/').map((segment) => (isIdentifier(percentDecoded(segment)) ? '~' : segment));
  if (url.protocol === 'file:') return redactUrl(`file:///~/${segments.at(-1)}`);
  const hostname = url.hostname.replace(/\.$/, '');
  const service = TENANT_HOSTS.match(hostname);
  const isTenant = service !== undefined && hostname !== service && hostname !== `www.${service}`;
  const path = url.pathname === '/' ? '' : segments.join('/');
  return redactUrl(`${url.protocol}//${isTenant ? `~.${service}` : url.host}${path}`);
}

/**
 * For titles, and for whatever else is written around addresses: messages, answers, notes, history. An address of a
 * site that is kept back goes whole.
 */
export function redactWords(text: string, redact: boolean, keptBack: KeptBack): string {
  const withoutAddresses = text.replace(ADDRESS, (found) => {
    const written = found.replace(/(?<![.,;:!?')\]])[.,;:!?')\]]+$/, '');
    const hasScheme = /^\w+:\/\//.test(written);
    const address = hasScheme ? written : `http://${written}`;
    const url = URL.parse(address);
    // Words such as "Node.js" look like hosts, and keep their spelling unless there is something to hide.
    if (!url) return hasScheme ? KEPT_BACK : found;
    const sent = keptBack(address) ? KEPT_BACK : redactAddress(address, redact);
    if (sent === url.href || `${sent}/` === url.href) return found;
    return (hasScheme ? sent : sent.replace('http://', '')) + found.slice(written.length);
  });
  if (!redact) return withoutAddresses;
  return redactText(withoutAddresses.replace(EMAIL, '[email]').replace(LONG_NUMBER, '[number]'));
}

/** A page with no title of its own is given its address, its file's name or its path, with the escapes decoded. */
export function redactTitle(
  { url, title }: { url: string; title: string },
  redact: boolean,
  keptBack: KeptBack,
): string {
  const { host = '', pathname = '' } = URL.parse(url) ?? {};
  const bare = (text: string): string => text.replace(/^(?:https?:\/\/)?(?:www\.)?/, '');
  if (!redact) return redactWords(title, redact, keptBack);
  if (host && [`${bare(host)}/`, `${bare(host)}?`].some((start) => bare(title).startsWith(start))) {
    return bare(redactAddress(url, redact));
  }
  const identifiers = pathname.split('/').map(percentDecoded).filter(isIdentifier);
  const own = url.startsWith('file:') ? title.replace(/(?:[/\\][^/\\]+)+(?=[/\\])/, '/~') : title;
  return redactWords(
    identifiers.reduce((rest, identifier) => rest.replaceAll(identifier, '~'), own),
    redact,
    keptBack,
  );
}
