import { Failure } from '../failure.ts';

// MHTML as Chromium writes it: ASCII, with one level of parts in quoted-printable or base64. Mail libraries join all
// HTML parts into one body, which loses the frames.

export interface Part {
  /** By lower-case name. */
  headers: Map<string, string>;
  /** Still in its transfer encoding. */
  body: string;
}

export interface Mhtml {
  headers: Map<string, string>;
  boundary: string;
  /** The first is the page itself. */
  parts: Part[];
}

const LINE = 75;
const EQUALS = 0x3d;

function parsePart(text: string): Part {
  const end = text.indexOf('\r\n\r\n');
  const lines = text
    .slice(0, Math.max(0, end))
    .trim()
    .split(/\r\n(?![ \t])/);
  const pairs = lines.map((line): [string, string] => {
    const colon = line.indexOf(':');
    return [line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()];
  });
  return { headers: new Map(pairs), body: text.slice(end + 4) };
}

export function parseMhtml(text: string): Mhtml {
  const { headers } = parsePart(text);
  const boundary = /boundary="([^"]+)"/.exec(headers.get('content-type') ?? '')?.[1];
  const parts = boundary === undefined ? [] : text.split(`\r\n--${boundary}`).slice(1, -1).map(parsePart);
  if (boundary === undefined || parts.length === 0) throw new Failure('bad_mhtml', 'The MHTML holds no page.');
  return { headers, boundary, parts };
}

function writeHeaders(headers: Map<string, string>): string {
  const spelled = (name: string): string => name.replace(/\b(?:mime|id|\w)/g, (start) => start.toUpperCase());
  return Array.from(headers, ([name, value]) => `${spelled(name)}: ${value}\r\n`).join('');
}

export function writeMhtml({ headers, boundary, parts }: Mhtml): string[] {
  const written = parts.flatMap((part) => [`\r\n--${boundary}\r\n${writeHeaders(part.headers)}\r\n`, part.body]);
  return [`${writeHeaders(headers)}\r\n`, ...written, `\r\n--${boundary}--\r\n`];
}

export function typeOf({ headers }: Part): string {
  return (headers.get('content-type') ?? '').split(';', 1)[0]?.trim().toLowerCase() ?? '';
}

export function locationOf({ headers }: Part): string {
  return headers.get('content-location') ?? '';
}

/** What other parts call this one: a frame by its id, anything else by its address. */
export function namesOf(part: Part): string[] {
  const id = part.headers.get('content-id');
  return id ? [`cid:${id.slice(1, -1)}`] : [locationOf(part)];
}

export function bytesOf({ headers, body }: Part): Uint8Array {
  if (headers.get('content-transfer-encoding') === 'base64')
    return Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0));
  const bytes = new Uint8Array(body.length);
  let length = 0;
  for (let at = 0; at < body.length; at++) {
    const code = body.charCodeAt(at);
    if (code !== EQUALS) bytes[length++] = code;
    else {
      if (body[at + 1] !== '\r') bytes[length++] = parseInt(body.slice(at + 1, at + 3), 16);
      at += 2;
    }
  }
  return bytes.subarray(0, length);
}

/** Chromium writes a document in its original encoding, and names that in a `<meta>` of its own at the top. */
export function textOf(part: Part): string {
  const bytes = bytesOf(part);
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, 20_000)).replaceAll('\0', '');
  const declared = /<meta[^>]+charset=([\w-]+)/i.exec(start)?.[1];
  return new TextDecoder(declared ?? 'utf-8').decode(bytes);
}

/** The part with this text as its body, in UTF-8. */
export function withText(part: Part, text: string): Part {
  const escaped = text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/[^\n -<>-~]+| (?=\n|$)/g, (run) => encodeURIComponent(run).replaceAll('%', '='));
  const lines = escaped.split('\n').map((line) => {
    const pieces = [];
    let at = 0;
    while (line.length - at > LINE) {
      const cutEscape = line.slice(at + LINE - 2, at + LINE).indexOf('=');
      const end = at + LINE - (cutEscape < 0 ? 0 : 2 - cutEscape);
      pieces.push(line.slice(at, end));
      at = end;
    }
    return [...pieces, line.slice(at)].join('=\r\n');
  });
  return {
    headers: new Map(part.headers).set('content-transfer-encoding', 'quoted-printable'),
    body: lines.join('\r\n'),
  };
}
