import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import type { Part } from '../../../shared/apps/replies.ts';
import type { Reply } from '../../../shared/apps/runtime.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { fieldsOf, isObject, Problem, wordsOf, type Fields } from './values.ts';

const UNKNOWN_TYPE = 'application/octet-stream';

interface Held extends Part {
  blob?: Blob;
  /** Stands for the part in the result. */
  placeholder: Fields;
}

/** By tag, since a value from a frame is no instance of this window's classes. */
function isBytes(value: unknown): value is BlobPart {
  return (
    ArrayBuffer.isView(value) || /^\[object (?:Blob|File|ArrayBuffer)\]$/.test(Object.prototype.toString.call(value))
  );
}

function decoded(content: string, encoding: unknown): BlobPart {
  if (encoding === 'utf-8' || encoding === 'utf8') return content;
  try {
    return Uint8Array.fromBase64(content.replace(/^data:[^,]*;base64,/, ''));
  } catch {
    // Markup such as SVG often comes with no encoding.
    if (encoding === undefined) return content;
    throw new Problem('bad_binary', 'Its content is not valid base64.');
  }
}

function isBinaryData({ content, mimeType, encoding }: Fields): boolean {
  if (typeof mimeType !== 'string') return false;
  if (typeof content !== 'string') return isBytes(content);
  return encoding === 'base64' || !/^(?:text\/|application\/json\b)/i.test(mimeType);
}

function referenceOf({ downloadUrl, auth }: Fields): Part['reference'] {
  const url = URL.parse(downloadUrl as string, document.baseURI);
  if (!url) throw new Problem('bad_binary', 'Its downloadUrl is no address.');
  const { type, token, header } = fieldsOf(auth);
  if (type === 'query') url.searchParams.set('token', wordsOf(token, 4000));
  // Apps give `header` as the header's value, or as its name beside a token.
  const isName = typeof header === 'string' && /^[\w-]{1,100}$/.test(header) && token !== undefined;
  const name = isName ? header.toLowerCase() : 'authorization';
  const credential = wordsOf(isName ? token : (header ?? token), 4000).replace(/^authorization:\s*/i, '');
  const value = name === 'authorization' && !credential.includes(' ') ? `Bearer ${credential}` : credential;
  return { address: wordsOf(url.href, 8000), headers: type === 'bearer' ? { [name]: value } : {} };
}

/** A tool's result as JSON, with its files, at any depth, taken out of it. */
export class Result {
  readonly #held: Held[] = [];
  readonly #addresses = new Map<Held, string>();
  readonly #ancestors = new Set<object>();
  #nodes = 0;
  #characters = 0;
  #data: unknown;

  constructor(data: unknown) {
    this.#data = this.#copy(data);
  }

  get parts(): Part[] {
    return this.#held.map(({ name, mimeType, size, reference }) => ({ name, mimeType, size, reference }));
  }

  addDownloads(downloads: Fields[]): void {
    if (downloads.length > 0) this.#data = { result: this.#data, downloads: this.#copy(downloads) };
  }

  /** The whole result, if it has no files and is short. */
  inline(): string | undefined {
    if (this.#held.length > 0 || this.#characters > APP_LIMITS.inlineBytes) return undefined;
    const text = this.#text();
    return new TextEncoder().encode(text).length < APP_LIMITS.inlineBytes ? text : undefined;
  }

  render(placed: object[]): Reply<'render'> {
    for (const [index, { placeholder }] of this.#held.entries()) Object.assign(placeholder, placed[index]);
    const text = this.#text();
    const blob = new Blob([text]);
    if (blob.size < APP_LIMITS.inlineBytes) return { text };
    this.#checkSize(blob.size);
    const overflow = { mimeType: typeof this.#data === 'string' ? 'text/plain' : 'application/json', size: blob.size };
    this.#held.push({ ...overflow, blob, placeholder: {} });
    return { text: wordsOf(text, APP_LIMITS.preview), overflow };
  }

  async fetch(index: number): Promise<number> {
    const part = this.#held[index];
    try {
      const response = await fetch((part && this.#addresses.get(part)) ?? '', { headers: part?.reference?.headers });
      if (!part || !response.ok) throw new Error(`HTTP ${response.status}`);
      part.blob = await response.blob();
      this.#checkSize(part.blob.size);
      return part.blob.size;
    } catch (error) {
      throw new Problem('download_failed', wordsOf(error));
    }
  }

  async read(index: number, offset: number): Promise<string> {
    const bytes = await this.#held[index]?.blob?.slice(offset, offset + APP_LIMITS.chunkBytes).bytes();
    return bytes?.toBase64() ?? '';
  }

  #text(): string {
    return typeof this.#data === 'string' ? this.#data.toWellFormed() : (JSON.stringify(this.#data) ?? '');
  }

  #checkSize(size: number): void {
    if (size > LIMITS.fileBytes) throw new Problem('result_too_large');
  }

  #copy(value: unknown): unknown {
    if (typeof value === 'string') this.#checkSize((this.#characters += value.length));
    if (typeof value === 'bigint') return String(value);
    if (!isObject(value)) return value;
    if (this.#ancestors.has(value)) throw new Problem('cyclic_result');
    if (this.#ancestors.size >= LIMITS.nesting || ++this.#nodes > APP_LIMITS.nodes)
      throw new Problem('result_too_large');
    this.#ancestors.add(value);
    const copy = this.#copyObject(value);
    this.#ancestors.delete(value);
    return copy;
  }

  #copyObject(value: Fields): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#copy(item));
    if (isBytes(value))
      return this.#holdBytes({
        content: value,
        mimeType: fieldsOf(value).type || UNKNOWN_TYPE,
        filename: fieldsOf(value).name,
      });
    if (typeof value.downloadUrl === 'string' && typeof value.mimeType === 'string') return this.#holdReference(value);
    if (isBinaryData(value)) return this.#holdBytes(value);
    if (typeof value.toJSON === 'function') return this.#copy(value.toJSON());
    if (value instanceof Set) return this.#copy([...value]);
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(entries.map(([key, field]) => [key, this.#copy(field)]));
  }

  #holdBytes({ content, encoding, size, ...rest }: Fields): Fields {
    const blob = new Blob([typeof content === 'string' ? decoded(content, encoding) : (content as BlobPart)]);
    // Many apps state a text's size in characters.
    const isCountOfText = typeof content === 'string' && encoding !== 'base64' && size === content.length;
    if (typeof size === 'number' && size !== blob.size && !isCountOfText)
      throw new Problem('bad_binary', `It has ${blob.size} bytes, not the stated ${size}.`);
    return this.#hold(rest, { blob, size: blob.size }).placeholder;
  }

  #holdReference(value: Fields): Fields {
    const { downloadUrl, auth: _auth, content: _content, size, ...rest } = value;
    const reference = referenceOf(value);
    const held = this.#hold(rest, { reference, size: Number.isSafeInteger(size) ? Math.max(0, size as number) : 0 });
    // A data address is the whole file, and too long to be sent as an address.
    this.#addresses.set(
      held,
      (downloadUrl as string).startsWith('data:') ? (downloadUrl as string) : (reference?.address ?? ''),
    );
    return held.placeholder;
  }

  #hold({ filename, mimeType, ...siblings }: Fields, part: Pick<Held, 'blob' | 'size' | 'reference'>): Held {
    this.#checkSize(part.size);
    if (this.#held.length >= APP_LIMITS.files) throw new Problem('result_too_large');
    // A type appears among our own words, so it is only ever a type.
    const type = /^[\w.+-]{1,50}\/[\w.+-]{1,100}/.exec(wordsOf(mimeType))?.[0].toLowerCase() ?? UNKNOWN_TYPE;
    const held = { ...part, name: wordsOf(filename).slice(-300) || undefined, mimeType: type, placeholder: {} };
    this.#held.push(held);
    held.placeholder = this.#copy(siblings) as Fields;
    return held;
  }
}
