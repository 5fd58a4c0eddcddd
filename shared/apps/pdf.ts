import { LIMITS } from '../limits.ts';

type Send = <Result>(method: string, params: Record<string, unknown>) => Promise<Result>;

const A4_INCHES = { paperWidth: 8.27, paperHeight: 11.69 };

/** A page as a PDF, over the DevTools protocol. */
export async function* pdfOf(send: Send, decode: (base64: string) => Uint8Array): AsyncIterable<Uint8Array> {
  const options = { ...A4_INCHES, printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' };
  const { stream: handle } = await send<{ stream: string }>('Page.printToPDF', options);
  try {
    for (let eof = false; !eof;) {
      const chunk = await send<{ data: string; base64Encoded?: boolean; eof: boolean }>('IO.read', {
        handle,
        size: LIMITS.chunkBytes,
      });
      yield chunk.base64Encoded ? decode(chunk.data) : new TextEncoder().encode(chunk.data);
      ({ eof } = chunk);
    }
  } finally {
    await send('IO.close', { handle });
  }
}
