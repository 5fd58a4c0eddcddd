import { hash } from 'node:crypto';
import mime from 'mime';
import {
  bytesOf,
  locationOf,
  namesOf,
  parseMhtml,
  textOf,
  typeOf,
  type Part,
} from '../../../../shared/archive/mhtml.ts';
import { all, mainContent, readableBody, toMarkdown, type Markup } from './markdown.ts';

/** From a page's folder to the pictures that all pages of its archive share. */
export const IMAGES = '../../images/';

interface Converted {
  main: string;
  whole: string;
  /** By file name, which is the hash of the bytes. */
  images: Map<string, Uint8Array>;
}

/** A saved page as Markdown, with each frame in its place. */
export function convertMhtml(text: string): Converted {
  const { parts } = parseMhtml(text);
  const named = new Map(parts.flatMap((part) => namesOf(part).map((name) => [name, part] as const)));
  const images = new Map<string, Uint8Array>();
  const included = new Set<Part>();

  function keepImage(address: string): string {
    const [, type = '', data] = /^data:(image\/[\w+.-]+);base64,(.*)$/s.exec(address) ?? [];
    const part = named.get(address);
    const bytes = part ? bytesOf(part) : data && Buffer.from(data, 'base64');
    const extension = mime.getExtension(part ? typeOf(part) : type);
    if (!bytes || !extension) return address;
    const name = `${hash('sha256', bytes).slice(0, 32)}.${extension}`;
    images.set(name, bytes);
    return IMAGES + name;
  }

  function bodyOf(part: Part): Markup {
    included.add(part);
    const body = readableBody(textOf(part), locationOf(part));
    for (const image of all(body, 'img[src]')) image.setAttribute('src', keepImage(image.getAttribute('src') ?? ''));
    for (const frame of all(body, 'iframe, frame, object, embed').toReversed()) {
      const inner = named.get(frame.getAttribute('src') ?? frame.getAttribute('data') ?? '');
      const isNew = inner && typeOf(inner).includes('html') && !included.has(inner);
      frame.outerHTML = isNew ? `<div>${bodyOf(inner).innerHTML}</div>` : '';
    }
    return body;
  }

  const [page] = parts as [Part];
  const body = bodyOf(page);
  const whole = toMarkdown(body.innerHTML);
  return { whole, main: toMarkdown(mainContent(body, locationOf(page))) || whole, images };
}
