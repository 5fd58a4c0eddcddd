import { KNOWN_TOKEN } from './tokens.ts';

/** Stands for a secret in a URL, which it leaves valid. */
export const REDACTED = 'REDACTED';

const SECRET_NAME =
  /token|secret|passw(?:or)?[dt]|signature|credential|assertion|verifier|(?:api|access|private|auth|license)_?key|sess(?:ion)?_?(?:id|key)|saml_?re|(?:^|_)(?:pwd?|pass|passcode|sig|jwt|otp|authorization|bearer|hmac|csrf|xsrf|cvv|cvc)$/;
/** These hold a secret on one site, and a country, a sort order or a support case on the next. */
const DOUBTFUL_NAME =
  /(?:^|_)(?:code|key|rlkey|state|nonce|ticket|auth|session|sid|invite|reset|magic|confirm|verify)$/;
const PUBLIC_NAME = /(?:^|_)(?:q|query|search|ids?|list|path|file|title|name|sha|commit|ref|cursor|after|before)$/;
const MAX_NESTING = 3;

const CREDENTIALS = /(?<=:\/\/|^\/\/)[^\s/?#"<>\\]+@/g;
const PARAMETER = /(?<=[?#&;])([\w.%[\]-]{1,100})=([^&#]*)/g;
const PAIRING_CODE = /(?<=pair(?:#|%(?:25){0,3}23)code(?:=|%(?:25){0,3}3D))[\w-]+/gi;

/** Decodes what can be decoded, as pages and agents write broken escapes too. */
export function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (pair) => parseInt(pair, 16))),
  );
}

/** Removes credentials and token-like values from an absolute or relative URL, and changes nothing else. */
export function redactUrl(url: string, depth = 0): string {
  return withoutPairingCodes(url)
    .replace(CREDENTIALS, '')
    .replace(PARAMETER, (_, name: string, value: string) => `${name}=${redactValue(name, value, depth)}`)
    .replace(/(?<=[?#])[\w-]{32,}$/, (bare) => (looksRandom(bare) ? REDACTED : bare))
    .replace(KNOWN_TOKEN, REDACTED);
}

export function withoutPairingCodes(text: string): string {
  return /code[=%]/i.test(text) ? text.replace(PAIRING_CODE, REDACTED) : text;
}

function redactValue(name: string, value: string, depth: number): string {
  if (!value) return value;
  const decoded = percentDecoded(value);
  const words = percentDecoded(name)
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.[-]/g, '_')
    .replaceAll(']', '')
    .toLowerCase();
  if (isSecret(words, decoded)) return REDACTED;
  // A value may itself be a URL, such as where to go after signing in.
  if (!/[?#&;@]|%[\da-f]{2}/i.test(decoded)) return value;
  if (depth === MAX_NESTING) return REDACTED;
  const inner = decoded.includes('=') ? decoded : percentDecoded(decoded);
  const redacted = redactUrl(inner, depth + 1);
  if (redacted === inner) return value;
  return decoded === value ? redacted : encodeURIComponent(redacted.toWellFormed());
}

function isSecret(name: string, value: string): boolean {
  if (SECRET_NAME.test(name)) return !/_(?:type|hint|method|version)$/.test(name);
  if (DOUBTFUL_NAME.test(name)) {
    if (/^(?:\w*(?:auth|verif\w*|login|reset|access)_)?code$/.test(name) && /^\d{6,8}$/.test(value)) return true;
    return /^\S{16,}$/.test(value) && /\d|[a-z][A-Z]/.test(value);
  }
  if (PUBLIC_NAME.test(name)) return false;
  // Shorter runs of hex are usually ids or commits.
  return /^[\da-f]{48,}$/i.test(value) || (/^[\w+/=.~-]{32,}$/.test(value) && looksRandom(value));
}

/** Random text switches between capitals, small letters and digits far more often than titles or hashes do. */
function looksRandom(value: string): boolean {
  const switches = value.match(/[a-z][A-Z]|[A-Z]\d|\d[A-Za-z]/g)?.length ?? 0;
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value) && switches >= value.length / 7;
}
