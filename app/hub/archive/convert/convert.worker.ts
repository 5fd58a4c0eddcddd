import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { declaredEncoding, decodeText } from '../../../../shared/archive/decoding.ts';
import { Failure, messageOf } from '../../../../shared/failure.ts';
import { redactUrlsIn } from '../../../../shared/privacy/text.ts';
import { serveCalls } from '../worker-calls.ts';
import { mainContent, readableBody, toMarkdown } from './markdown.ts';
import { convertMhtml, IMAGES } from './mhtml.ts';

const TEXTUAL = /^text\/|[/+](?:json|xml|javascript|yaml|x-ndjson)$/;
const OWNER_ONLY = { mode: 0o600 };

async function pdfText(bytes: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  // Its warnings would go to the hub's output.
  const opening = getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  const { text: pages } = await opening
    .then((pdf) => extractText(pdf).finally(() => pdf.loadingTask.destroy()))
    .catch((error: unknown) => {
      throw new Failure('bad_pdf', `The PDF's text cannot be read: ${messageOf(error).replace(/\.$/, '')}.`);
    });
  if (!pages.some((page) => page.trim())) throw new Failure('bad_pdf', 'The PDF has no text; it may be a scan.');
  return pages.map((page, index) => `[page ${index + 1}]\n${page}`).join('\n\n');
}

async function textIn(bytes: Buffer, contentType: string, url: string): Promise<string | undefined> {
  // Servers often send a PDF as a plain stream of bytes.
  if (bytes.subarray(0, 5).toString() === '%PDF-' || contentType.startsWith('application/pdf')) return pdfText(bytes);
  const essence = contentType
    .replace(/[;,].*/, '')
    .trim()
    .toLowerCase();
  if (!TEXTUAL.test(essence)) return undefined;
  const text = decodeText(bytes, declaredEncoding(contentType, bytes));
  return essence.includes('html') ? toMarkdown(mainContent(readableBody(text, url), url)) : text;
}

const conversions = {
  /** Writes a document's text to `to`, and says whether it is of a kind that has any. */
  async extractText(from: string, contentType: string, url: string, to: string): Promise<boolean> {
    const text = await textIn(await readFile(from), contentType, url);
    if (text !== undefined) await writeFile(to, redactUrlsIn(text), OWNER_ONLY);
    return text !== undefined;
  },

  /** Writes `main.md` and `whole.md` beside a page's MHTML. */
  async convertSavedPage(folder: string): Promise<void> {
    const { main, whole, images } = convertMhtml(await readFile(join(folder, 'page.mhtml'), 'latin1'));
    await mkdir(join(folder, IMAGES), { recursive: true, mode: 0o700 });
    for (const [name, bytes] of images) await writeFile(join(folder, IMAGES, name), bytes, OWNER_ONLY);
    await writeFile(join(folder, 'main.md'), redactUrlsIn(main), OWNER_ONLY);
    await writeFile(join(folder, 'whole.md'), redactUrlsIn(whole), OWNER_ONLY);
  },
};

export type Conversions = typeof conversions;

serveCalls(conversions);
