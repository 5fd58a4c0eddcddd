import { pdfOf } from '../../../shared/apps/pdf.ts';
import type { FileRef } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { holdDebugger, withDebugger, type Send } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { allFrames, currentFrame, type Frame } from '../pages/frames.ts';
import { callSee } from '../see/call.ts';

/** Given HTML comes from an agent. It may load nothing, so it can carry nothing out and show nothing of the person's. */
const SEALED_PAGE = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:">`;
/** Well within the time for which the page keeps its secrets undrawn. */
const CONCEAL_AGAIN_MS = 5000;

function save(job: Job, send: Send, name: string): Promise<FileRef> {
  const pdf = pdfOf(send, (data) => Uint8Array.fromBase64(data));
  return job.saveFile(`${name.replace(/[\\/]/g, ' ') || 'page'}.pdf`, 'application/pdf', pdf);
}

/** Secret fields, and frames that are denied or do not answer, are left undrawn. */
export function printPage(job: Job, top: Frame, name: string): Promise<FileRef> {
  return withDebugger(job, async (send) => {
    const frames = await allFrames(job, top);
    const conceal = (input: { except: number[] } | null): Promise<unknown> =>
      Promise.all(frames.map((frame) => callSee(job, frame, 'conceal', input)));
    const except = frames.map(({ number }) => number);
    const renewing = setInterval(() => void conceal({ except }).catch(() => undefined), CONCEAL_AGAIN_MS);
    try {
      await conceal({ except });
      const file = await save(job, send, name);
      if ((await currentFrame(top.tabId)).documentId === top.documentId) return file;
      throw new Failure('page_changed', 'The page navigated while it was printed. Call again.');
    } finally {
      clearInterval(renewing);
      await conceal(null).catch(() => undefined);
    }
  });
}

/** Runs in the blank tab. The nodes are moved and never parsed again, so what was taken out stays out. */
async function show(html: string): Promise<string> {
  const parsed = new DOMParser().parseFromString(html, 'text/html');
  // The policy stops their loading, but not a refresh or an early connection.
  for (const element of parsed.querySelectorAll('meta, link, base, script, iframe, frame, object, embed'))
    element.remove();
  document.documentElement.replaceWith(parsed.documentElement);
  await Promise.allSettled(Array.from(document.images, (image) => image.decode()));
  await document.fonts.ready;
  return document.title;
}

export async function printHtml(job: Job, html: string): Promise<FileRef> {
  const { id: tabId = chrome.tabs.TAB_ID_NONE } = await chrome.tabs.create({ url: 'about:blank', active: false });
  try {
    const { send, release } = await holdDebugger(job, tabId);
    try {
      const { frameTree } = await send<{ frameTree: { frame: { id: string } } }>('Page.getFrameTree');
      await send('Page.setDocumentContent', { frameId: frameTree.frame.id, html: SEALED_PAGE });
      const { result } = await send<{ result: { value?: unknown } }>('Runtime.evaluate', {
        expression: `(${show.toString()})(${JSON.stringify(html)})`,
        awaitPromise: true,
      });
      if (typeof result.value !== 'string')
        throw new Failure('invalid_arguments', 'The HTML could not be shown. Simplify it.');
      return await save(job, send, result.value);
    } finally {
      release();
    }
  } finally {
    // The person may have closed it.
    await chrome.tabs.remove(tabId).catch(() => undefined);
  }
}
