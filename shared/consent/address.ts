import { Failure } from '../failure.ts';
import { hostOf } from './sites.ts';

const LOOPBACK = /^(?:(?:.*\.)?localhost(?:\.localdomain)?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const WITHOUT_CERTIFICATE = /^(?:[^.]+|[\d.]+|.*\.(?:localhost|local))$/;
/** A scheme, but not a host and its port. */
const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
/** Browsers keep extensions out of these, and a click there installs one. */
const EXTENSION_STORE = /^(?:chromewebstore\.google\.com|microsoftedge\.microsoft\.com)$/;

/** Turns what an agent typed into an absolute URL. Other schemes are left for `addressProblem` to refuse. */
export function completeUrl(text: string): string {
  const typed = text.trim();
  const url = URL.parse(SCHEME.test(typed) ? typed : withScheme(typed.replace(/^\/\//, '')));
  if (url) return url.href;
  throw new Failure('invalid_url', 'That is not a web address. Give a full one, such as https://example.com/page.');
}

function withScheme(address: string): string {
  const host = /^[/\\.?#]|^[^/?#]*\s/.test(address) ? '' : hostOf(`http://${address}`);
  const isLoneWord = !/[.:/]/.test(address) && host !== 'localhost';
  if (!host || isLoneWord) return '';
  return `${WITHOUT_CERTIFICATE.test(host) ? 'http' : 'https'}://${address}`;
}

/** Why no agent may address a URL. `hubAddresses` are `host:port`. */
export function addressProblem(url: string, hubAddresses: string[]): 'scheme' | 'hub' | undefined {
  if (url === 'about:blank') return undefined;
  const parsed = URL.parse(url);
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') return 'scheme';
  const host = hostOf(parsed.href);
  if (!host || EXTENSION_STORE.test(host)) return 'scheme';
  const port = parsed.port || (parsed.protocol === 'https:' ? '443' : '80');
  const isHub = (address: string): boolean => {
    if (!address.endsWith(`:${port}`)) return false;
    const hubHost = hostOf(`http://${address}`);
    if (LOOPBACK.test(host)) return true;
    // MagicDNS also answers to the first label of a tailnet name.
    return host === hubHost || (hubHost.endsWith('.ts.net') && hubHost.split('.')[0] === host);
  };
  return hubAddresses.some(isHub) ? 'hub' : undefined;
}
