import { isSurelyPrivate } from '../../../shared/consent/private-host.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { PROVIDERS, type ModelChoice, type Provider } from '../../../shared/console/models.ts';
import { Failure } from '../../../shared/failure.ts';

/** Everything needed to reach a model. It holds the key, so it never leaves this folder. */
export interface Connection {
  provider: Provider;
  model: string;
  address: string;
  key: string;
}

const ENDPOINT = /\/(?:chat\/completions|completions|messages|models)$/;

/** Takes an address as people paste it: with no scheme, with no `/v1`, or with an endpoint's path. */
export function addressOf({ provider, address }: Pick<ModelChoice, 'provider' | 'address'>): string {
  const typed = address.trim() || PROVIDERS[provider].address;
  const scheme = isSurelyPrivate(hostOf(`http://${typed}`)) ? 'http://' : 'https://';
  const url = URL.parse(typed.includes('://') ? typed : scheme + typed);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Failure('invalid_address', 'Give the address of the API, such as http://localhost:11434/v1.');
  }
  if (url.username || url.password || url.search) {
    throw new Failure('invalid_address', 'The address may hold no password or query. Put a key in the key field.');
  }
  if (url.protocol === 'http:' && !isSurelyPrivate(hostOf(url.href))) {
    throw new Failure('invalid_address', `Over http, anyone on the way to ${url.host} could read along. Use https.`);
  }
  const path = url.pathname.replace(/\/+$/, '').replace(ENDPOINT, '');
  return url.origin + (path || (provider === 'google' ? '/v1beta' : '/v1'));
}

/** Keys get pasted with their quotes, their variable's name or their header's scheme. */
export function keyFrom(typed: string): string {
  const key = typed
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^(?:(?:export )?[A-Z_]*(?:KEY|TOKEN)=|Bearer )/, '')
    .replace(/^["'“‘]|["'”’]$/g, '');
  if (/^[!-~]*$/.test(key)) return key;
  throw new Failure('invalid_key', 'That key holds a space or another character that no key has. Copy it again.');
}

/** A redirect would carry the key's header to a host that the person never chose. */
export const fetchInPlace: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'manual' });
