import { Failure } from '../failure.ts';

const WEB_SCHEME = /^(?:https?|wss?):$/;
const MAPPED_IPV4 = /^\[::ffff:([\da-f]{1,4}):([\da-f]{1,4})\]$/;
const HOST = /^(?:\[[\da-f:]+\]|\w[\w-]{0,62}(?:\.[\w-]{1,63})*)$/;
const MAX_LIST_CHARACTERS = 1_000_000;
const MAX_HOST_CHARACTERS = 253;

/** The one spelling of a URL's host: lower case, punycode, no port or trailing dot. Empty when it is on no site. */
export function hostOf(url: string): string {
  const parsed = URL.parse(url.replace(/^(?:blob|filesystem|view-source):/i, ''));
  if (!parsed || !WEB_SCHEME.test(parsed.protocol)) return '';
  const [, high, low] = MAPPED_IPV4.exec(parsed.hostname) ?? [];
  if (high && low) return [high, low].flatMap((half) => [parseInt(half, 16) >> 8, parseInt(half, 16) & 255]).join('.');
  return parsed.hostname.replace(/(?<!\.)\.+$/, '');
}

/** Sites, each covering its host and every subdomain. */
export class SiteSet {
  readonly #sites: Set<string>;

  constructor(sites: Iterable<string>) {
    this.#sites = new Set(Array.from(sites, (site) => site.replace(/\.$/, '')));
  }

  /** The most specific site that covers a host from `hostOf`. */
  match(host: string): string | undefined {
    for (let start = 0; start < host.length; start = host.indexOf('.', start) + 1 || host.length) {
      const site = host.slice(start);
      if (this.#sites.has(site)) return site;
    }
    return undefined;
  }
}

/**
 * Reads sites as people type or paste them. A one-word host keeps a trailing dot (`wiki.`), so that the result can be
 * read again while a bare "Chase", which would protect nothing, is refused.
 */
export function parseSiteList(text: string): string[] {
  if (text.length > MAX_LIST_CHARACTERS) {
    throw new Failure('invalid_site', 'That list is over a million characters long. Shorten it.');
  }
  return [...new Set(text.split(/[\r\n\u2028\u2029]+/).flatMap((line) => entriesOf(line).map(siteFrom)))];
}

function entriesOf(line: string): string[] {
  return line
    .replace(/\p{Cf}/gu, '')
    .replace(/(?:^|\s)(?:#|\/\/\s).*|^```\w*$/, '')
    .replace(/^\s*(?:\d{1,4}[.)]\s|[-–—+>]+|[•◦▪‣·・])/, '')
    .replace(/\[[^[\]]*\]\((https?:[^()\s]*)\)/g, '$1')
    .split(/[\s"“”„«»<>|]+/)
    .flatMap(splitAtCommas)
    .map((entry) => entry.replace(/^(?:['‘’`({]|\[(?![\da-f]*:))+/i, '').replace(/(?<![`'‘’)}])[`'‘’)}]+\]?$/, ''))
    .map((entry) => (entry.includes('[') ? entry : entry.replace(/\]$/, '')))
    .filter((entry) => !/^[-–—*•]?$/.test(entry));
}

/** Commas also occur within a URL's path, as in a map's coordinates. After a path, only a new site starts an entry. */
function splitAtCommas(run: string): string[] {
  let inPath = false;
  return run.split(/[,;，、；]/).filter((piece) => {
    if (inPath && !/^['‘`]?(?:https?:\/\/|(?:[\p{L}\d*-]+\.)+\p{L}{2,}(?![\p{L}\d=]))/iu.test(piece)) return false;
    inPath = /[^/:][/?#]./.test(piece);
    return true;
  });
}

function siteFrom(entry: string): string {
  const bare = entry.replace(/^(?:https?|wss?|\*):\/\//i, '').replace(/^\*?\./, '');
  const host = hostOf(`http://${bare}`);
  const isNumber = /^[\d.]+$/.test(host) && !/^(?:\d+\.){3}\d/.test(bare);
  const isMailAddress = bare === entry && /^[^/]*@/.test(entry);
  if (host.length > MAX_HOST_CHARACTERS || !HOST.test(host) || isNumber || isMailAddress || /^\w+:\//.test(bare)) {
    throw notASite(entry, 'Write a name such as example.com, which also covers its subdomains.');
  }
  if (/[.:]/.test(host) || host === 'localhost') return host.replace(/^(?:www\.)+(?=[^.]+\.)/, '');
  if (bare === entry && !/[.:/]/.test(entry)) {
    throw notASite(entry, `Write its full name, such as ${host}.com, or http://${host} for a one-word intranet host.`);
  }
  return `${host}.`;
}

function notASite(entry: string, nextStep: string): Failure {
  return new Failure('invalid_site', `"${entry.slice(0, 80)}" is not a site. ${nextStep}`);
}
