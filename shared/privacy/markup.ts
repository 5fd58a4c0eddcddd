import { Parser } from 'htmlparser2';
import { MASK, secretKind } from './secrets.ts';
import { redactUrlsIn } from './text.ts';
import { redactUrl } from './urls.ts';

export interface MarkupRules {
  /** What the live page's secret fields hold. It knows more than markup does, such as what used to be a password field. */
  secrets: string[];
  allows: (url: string) => boolean;
}

type Attributes = Record<string, string>;

/** Scripts hold sessions and tokens as data, and a saved page has no use for them. */
const DROPPED = new Set(['script', 'noscript']);
const FIELDS = new Set(['input', 'textarea', 'select']);
const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);
const ADDRESSES = new Set(['href', 'action', 'formaction', 'ping']);
/** A password such as "password" must not take the markup with it. */
const STRUCTURAL = new Set(['type', 'name', 'id', 'class', 'for', 'autocomplete']);
const SECRET_NAME = /token|csrf|xsrf|nonce|secret|session|api.?key/i;
/** A shorter secret, such as one box of a code, equals too much ordinary text. */
const TELLING_LENGTH = 3;

function isSecretField(tag: string, attributes: Attributes, secrets: Set<string>): boolean {
  if (!FIELDS.has(tag) && !('contenteditable' in attributes) && attributes.role !== 'textbox') return false;
  const { type = '', autocomplete = '', name = '', id = '', placeholder = '', value = '' } = attributes;
  if (type.toLowerCase() === 'hidden' || secrets.has(value)) return true;
  return secretKind({ type, autocomplete, name, id, placeholder, label: attributes['aria-label'] ?? '' }) !== undefined;
}

/** The value to save in an attribute's place, or undefined to leave it out. */
function scrubAttribute(tag: string, name: string, value: string, allows: MarkupRules['allows']): string | undefined {
  // A frame's document is saved, and scrubbed, by itself.
  if (name.startsWith('on') || name === 'srcdoc' || SECRET_NAME.test(name)) return undefined;
  if (FRAMES.has(tag) && (name === 'src' || name === 'data')) {
    if (value.startsWith('cid:')) return value;
    const isRelative = !/^\s*(?:[a-z][\w+.-]*:|\/\/)/i.test(value);
    return isRelative || allows(value.replace(/^\s*\/\//, 'https://')) ? redactUrl(value) : undefined;
  }
  if (!ADDRESSES.has(name)) return name.startsWith('data-') ? redactUrlsIn(value) : value;
  if (/^\s*javascript:/i.test(value)) return undefined;
  // A style sheet is found by its exact address.
  return tag === 'link' ? value : redactUrl(value);
}

function scrubMeta(attributes: Attributes): Attributes {
  const equivalent = attributes['http-equiv']?.toLowerCase();
  if ('charset' in attributes) return { charset: 'utf-8' };
  if (equivalent === 'content-type') return { 'http-equiv': 'Content-Type', content: 'text/html; charset=utf-8' };
  if (equivalent === 'refresh' || SECRET_NAME.test(`${attributes.name} ${attributes.property} ${equivalent}`))
    return {};
  return attributes.content?.includes('://') ? { ...attributes, content: redactUrl(attributes.content) } : attributes;
}

function writeTag(tag: string, attributes: Attributes, closesItself: boolean): string {
  const written = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${value.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`)}"`,
  );
  return `<${tag}${written.join('')}${closesItself ? '/' : ''}>`;
}

/**
 * Takes secrets, scripts and the addresses of refused frames out of HTML that a browser serialised, and declares it to
 * be UTF-8. Everything else stays as it was written.
 */
export function scrubHtml(html: string, { secrets: given, allows }: MarkupRules): string {
  const secrets = new Set(given.map((secret) => secret.trim()).filter(Boolean));
  const gives = (text: string): boolean => text.length >= TELLING_LENGTH && secrets.has(text);
  const pieces: string[] = [];
  let copied = 0;
  let depth = 0;
  /** The element whose content is being left out. */
  let emptied: { depth: number; from: number; standIn: string } | undefined;
  let text: { start: number; end: number; value: string } | undefined;

  function replace(start: number, end: number, standIn: string): void {
    pieces.push(html.slice(copied, start), standIn);
    copied = end;
  }
  function endText(): void {
    if (text && gives(text.value.trim())) replace(text.start, text.end, MASK);
    text = undefined;
  }

  const parser: Parser = new Parser({
    onopentag(tag, attributes, isImplied) {
      endText();
      depth++;
      if (emptied || isImplied) return;
      const end = parser.endIndex + 1;
      const isSecret = isSecretField(tag, attributes, secrets);
      const kept = Object.entries(tag === 'meta' ? scrubMeta(attributes) : attributes).flatMap(([name, value]) => {
        if (DROPPED.has(tag) || (isSecret && /value/.test(name)) || (gives(value) && !STRUCTURAL.has(name))) return [];
        const scrubbed = scrubAttribute(tag, name, value, allows);
        return scrubbed === undefined ? [] : [[name, scrubbed] as const];
      });
      const isChanged =
        kept.length !== Object.keys(attributes).length || kept.some(([name, value]) => attributes[name] !== value);
      if (isChanged) replace(parser.startIndex, end, writeTag(tag, Object.fromEntries(kept), html[end - 2] === '/'));
      if (DROPPED.has(tag) || (isSecret && tag !== 'input'))
        emptied = { depth, from: end, standIn: isSecret && tag !== 'select' ? MASK : '' };
    },
    onclosetag() {
      endText();
      if (emptied?.depth === depth) {
        if (parser.startIndex > emptied.from) replace(emptied.from, parser.startIndex, emptied.standIn);
        emptied = undefined;
      }
      depth--;
    },
    ontext(value) {
      if (emptied || secrets.size === 0) return;
      text = { start: text?.start ?? parser.startIndex, end: parser.endIndex + 1, value: (text?.value ?? '') + value };
    },
    oncomment() {
      endText();
      if (!emptied) replace(parser.startIndex, parser.endIndex + 1, '');
    },
  });
  parser.end(html);
  return pieces.join('') + html.slice(copied);
}
