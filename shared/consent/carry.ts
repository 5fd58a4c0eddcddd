import { percentDecoded, REDACTED } from '../privacy/urls.ts';
import { redactUrlsIn } from '../privacy/text.ts';
import { siteOf } from './registrable.ts';
import { hostOf } from './sites.ts';

const MEMORY_CHARACTERS = 2_000_000;
const MEMORY_READINGS = 500;
const LONG_URL_CHARACTERS = 120;
/** Letters and digits in a row that make a quotation: more than a short search. */
const PASSAGE = 40;
/** Readings index every eighth passage and payloads all of theirs, so any 47 shared characters are found. */
const STRIDE = 8;
/** Short but telling: mail addresses, and codes or keys. */
const TELLING = /^(?:[^@]+@[^@]+\.\w+|\d{6,}|\d(?:-?\d){8,}|(?=.*\d)(?=.*[a-z])\w{12,})$/;

interface Reading {
  url: string;
  text: string;
  site?: string;
  marks?: Set<string>;
}

/** What one agent has read lately. Nothing is indexed until something is about to leave. */
export class ReadingMemory {
  readonly #readings: Reading[] = [];
  #characters = 0;

  remember(url: string, text: string): void {
    const kept = text.slice(0, MEMORY_CHARACTERS / 2);
    if (!kept || this.#readings.some((reading) => reading.url === url && reading.text === kept)) return;
    this.#readings.push({ url, text: kept });
    this.#characters += kept.length;
    while (this.#characters > MEMORY_CHARACTERS || this.#readings.length > MEMORY_READINGS) {
      this.#characters -= this.#readings.shift()?.text.length ?? 0;
    }
  }

  /** Why a payload would carry data out to the destination, as a sentence for the approval card. */
  carries(destinationUrl: string, payload: { url?: string; texts?: string[] }): string | undefined {
    const url = payload.url === undefined ? null : URL.parse(payload.url);
    const composed = url && !this.#saw(url) ? composedPart(url) : '';
    const site = siteOf(destinationUrl);
    if (this.#readElsewhere(site, composed)) return 'The address holds text that the agent read on another site.';
    if (composed.length > LONG_URL_CHARACTERS) return 'The agent composed this long address itself.';
    if (this.#readElsewhere(site, payload.texts?.join('\n') ?? '')) return 'The agent read this text on another site.';
    return undefined;
  }

  /** A redacted link counts only as it was shown: any value in place of the redaction is the agent's own. */
  #saw(url: URL): boolean {
    if (url.username || url.password) return false;
    const relative = url.pathname + url.search + url.hash;
    return this.#readings.some((reading) => {
      const text = relative.includes(REDACTED) ? redactUrlsIn(reading.text) : reading.text;
      const shows = (link: string): boolean => text.includes(link) || text.includes(percentDecoded(link));
      if (reading.url === url.href || shows(url.host + (relative === '/' ? '' : relative))) return true;
      return hostOf(reading.url) === url.hostname && shows(relative);
    });
  }

  #readElsewhere(site: string, text: string): boolean {
    const plain = percentDecoded(percentDecoded(text));
    const hidden = decodings(plain);
    const sent = marksOf([plain, ...hidden].join('\n'), 1);
    if (sent.size === 0 && hidden.length === 0) return false;
    return this.#readings.some((reading) => {
      if ((reading.site ??= siteOf(reading.url)) === site) return false;
      // Nobody encodes an innocent search, so a short match is enough.
      if (hidden.slice(0, 20).some((piece) => reading.text.includes(piece))) return true;
      return !sent.isDisjointFrom((reading.marks ??= marksOf(reading.text, STRIDE)));
    });
  }
}

/** All of a URL that can hold data: everything but its scheme, site and port. */
function composedPart(url: URL): string {
  const subdomain = hostOf(url.href).slice(0, -siteOf(url.href).length);
  const parts = [url.username, url.password, subdomain, url.pathname, url.search, url.hash];
  return percentDecoded(parts.filter(Boolean).join(' '));
}

function marksOf(text: string, stride: number): Set<string> {
  const lower = text.toLowerCase();
  const words = [...(lower.match(/[\w.@-]+/g) ?? []), ...(lower.match(/\w+/g) ?? [])];
  const marks = new Set(
    words
      .filter((word) => word.length >= 6 && word.length <= 100)
      .map((word) => word.replace(/\.+$/, ''))
      .filter((word) => TELLING.test(word)),
  );
  const letters = lower.replace(/[^\p{L}\p{N}]+/gu, '');
  for (let start = 0; start + PASSAGE <= letters.length; start += stride) {
    marks.add(letters.slice(start, start + PASSAGE));
  }
  return marks;
}

/** The readable texts that runs of base64 or hex stand for. */
function decodings(text: string): string[] {
  const runs = new Set([...(text.match(/[\w+/-]{8,}/g) ?? []), ...(text.match(/[\w+-]{8,}/g) ?? [])]);
  const decoder = new TextDecoder();
  return [...runs]
    .map((run) => decoder.decode(Uint8Array.from(bytesOf(run))))
    .filter((decoded) => decoded.length >= 6 && !/\uFFFD|[^\P{Cc}\s]/u.test(decoded.slice(0, -1)));
}

function bytesOf(run: string): number[] {
  if (/^[\da-f]+$/i.test(run)) return (run.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  const base64 = (run.length % 4 === 1 ? run.slice(0, -1) : run).replaceAll('-', '+').replaceAll('_', '/');
  return Array.from(atob(base64), (character) => character.charCodeAt(0));
}
