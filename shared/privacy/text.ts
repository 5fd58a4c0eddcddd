import { MASK } from './secrets.ts';
import { KNOWN_TOKEN } from './tokens.ts';
import { redactUrl, withoutPairingCodes } from './urls.ts';

/** From a URL's `://`, or a relative one's query, to its end. It stops where a Markdown link does. */
const URL_TAIL =
  /(?::\/\/|[?#]|;jsessionid=)(?:[^\s"<>`()]+|\([^\s"<>`()]*\)?|\)(?=[%&/=?#]|[^\s[\]]{0,200}%3D)){1,200}/gi;
const TRAILING_PUNCTUATION = ".,;:!'\\]}";
const DIGIT_RUN = /(?<![\w.])\d(?:[ \u00a0-]?\d){12,100}/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}-----|$)/g;
const BEARER = /(?<=\bBearer )[\w.~+/=-]{16,}/g;

/** Redacts the URLs in a text, in one pass. It never changes base64, which has none of the characters that it seeks. */
export function redactUrlsIn(text: string): string {
  return withoutPairingCodes(text).replace(URL_TAIL, (tail) => {
    if (tail.length < 32 && !/[=@]/.test(tail)) return tail;
    let end = tail.length;
    while (end > 0 && TRAILING_PUNCTUATION.includes(tail.charAt(end - 1))) end--;
    return redactUrl(tail.slice(0, end)) + tail.slice(end);
  });
}

/** For the audit log and approval cards: also masks card numbers, private keys and well-known tokens. */
export function redactText(text: string): string {
  return redactUrlsIn(text)
    .replace(PRIVATE_KEY, MASK)
    .replace(KNOWN_TOKEN, MASK)
    .replace(BEARER, MASK)
    .replace(DIGIT_RUN, maskCards);
}

/** A run of digit groups may hold more than a card, such as a quantity before it or its expiry date after it. */
function maskCards(run: string): string {
  const groups = [...run.matchAll(/\d+/g)];
  for (const [index, first] of groups.entries()) {
    let digits = '';
    for (const last of groups.slice(index, index + 19)) {
      digits += last[0];
      if (isCardNumber(digits))
        return run.slice(0, first.index) + MASK + maskCards(run.slice(last.index + last[0].length));
    }
  }
  return run;
}

function isCardNumber(digits: string): boolean {
  // Starting at 2 spares timestamps in milliseconds.
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const luhn = Array.from(digits, Number)
    .reverse()
    .map((digit, place) => (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return luhn.reduce((sum, digit) => sum + digit) % 10 === 0;
}
