import type { Capture, CaptureKind } from '../../../shared/archive/records.ts';
import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { BUDGETS } from '../../../shared/page/see.ts';
import { scrubMhtml } from '../../../shared/privacy/markup-mhtml.ts';
import { scrubHtml, type MarkupRules } from '../../../shared/privacy/markup.ts';
import { fetchToFile } from '../data/fetch.ts';
import { saveScreenshot } from '../data/long-screenshot.ts';
import { withDebugger } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { hasCode } from '../pages/call.ts';
import { allFrames, pageOf, seenFrames, type Frame } from '../pages/frames.ts';
import { pageChanged } from '../pages/link.ts';
import { Undecided } from '../permit.ts';
import { readPage } from '../see/view.ts';
import { callCapture } from './call.ts';

const MAX_FRAMES = 50;
const MHTML_ATTEMPTS = 6;
/** No other kind would fare better, and the hub may try the whole tab again. */
const ENDS_THE_CAPTURE = ['hub_offline', 'transfer_lost', 'cancelled', 'disk_full', 'page_unresponsive'];
const PER_KIND_MS = 20_000;

/** One tab on its way into files. */
interface Taking {
  job: Job;
  top: Frame;
  frames: Frame[];
  capture: Capture;
  files: string[];
}

function originsOf(frames: Frame[]): string[] {
  return frames.map(({ url }) => new URL(url).origin);
}

async function keep(taking: Taking, name: string, type: string, parts: string[]): Promise<void> {
  taking.files.push((await taking.job.saveFile(name, type, new Blob(parts))).id);
}

/** A frame that leaves or hangs meanwhile, as advertisements do, is no part of the page any more. */
async function inFrames<Result>(frames: Frame[], read: (frame: Frame) => Promise<Result>): Promise<Result[]> {
  const reads = frames.map((frame) =>
    read(frame).then(
      (result) => [result],
      (error: unknown) =>
        frame.parent && hasCode(error, 'page_changed', 'page_unresponsive') ? [] : Promise.reject(error as Error),
    ),
  );
  return (await Promise.all(reads)).flat(1);
}

async function takeText(taking: Taking): Promise<void> {
  const { job, top, capture } = taking;
  const max = LIMITS.savedCharacters;
  const frames = await seenFrames(job, top);
  const texts = await inFrames(frames, (frame) => callCapture(job, frame, 'wholeText', { max }));
  // A frame may have come since the capture began.
  capture.origins.push(...originsOf(frames));
  const text = texts.filter(Boolean).join('\n\n');
  const markdown = await readPage(job, { form: 'markdown', budget: BUDGETS.whole }, {});
  Object.assign(capture, { text: text.slice(0, max), markdown: markdown.text });
  if (markdown.cursor || text.length >= max)
    throw new Failure('too_large', 'Only the start of this long page was saved.');
}

function rulesOf({ job }: Taking, frames: { secrets: string[] }[]): MarkupRules {
  return { secrets: frames.flatMap(({ secrets }) => secrets), allows: (url) => job.allows(url) };
}

async function takeHtml(taking: Taking): Promise<void> {
  const frames = await inFrames(taking.frames, (frame) => callCapture(taking.job, frame, 'serialize', { html: true }));
  const rules = rulesOf(taking, frames);
  taking.capture.state = {
    scroll: frames[0]?.scroll ?? { x: 0, y: 0 },
    fields: frames.flatMap(({ fields }) => fields),
  };
  for (const [index, { html }] of frames.slice(0, MAX_FRAMES).entries())
    await keep(taking, index === 0 ? 'page.html' : `frame-${index}.html`, 'text/html', [scrubHtml(html, rules)]);
}

/** The browser can delete the file behind its blob before that has been read. */
async function readMhtml(tabId: number): Promise<string> {
  if (!chrome.pageCapture) throw new Failure('not_supported', 'This browser has no pageCapture API.');
  for (let attempt = 1; ; attempt++) {
    try {
      return (await (await chrome.pageCapture.saveAsMHTML({ tabId }))?.text()) ?? '';
    } catch (error) {
      if (attempt === MHTML_ATTEMPTS || !(error instanceof DOMException)) throw error;
    }
  }
}

async function takeMhtml(taking: Taking): Promise<void> {
  const { job, capture } = taking;
  const text = await readMhtml(job.tab.id);
  // Asked afterwards, which also proves that the tab still shows the same document.
  const frames = await inFrames(taking.frames, (frame) => callCapture(job, frame, 'serialize', { html: false }));
  const { pieces, origins } = scrubMhtml(text, rulesOf(taking, frames));
  capture.origins.push(...origins);
  await keep(taking, 'page.mhtml', 'multipart/related', pieces);
}

async function takeScreenshot({ job, files }: Taking): Promise<void> {
  files.push((await saveScreenshot(job, 'screenshot.jpg')).id);
}

async function takeHistory({ job, capture }: Taking): Promise<void> {
  type History = { currentIndex: number; entries: { url: string; title: string }[] };
  const { currentIndex, entries } = await withDebugger(job, (send) => send<History>('Page.getNavigationHistory'));
  capture.history = entries
    .map(({ url, title }, index) => ({ url, title, current: index === currentIndex }))
    .filter(({ url }) => job.allows(url));
}

/** The viewer holds no text, so the file is fetched again, as a rule from the browser's cache. */
async function takePdf({ job, capture, files }: Taking): Promise<void> {
  const request = { url: capture.url, shownAs: 'document.pdf', maxMb: LIMITS.fileBytes / 2 ** 20 };
  const { file, status, url } = await fetchToFile(job, request);
  capture.origins.push(new URL(url).origin);
  files.push(file.id);
  if (status !== 200) throw new Failure('fetch_failed', `The site now answers with HTTP ${status}.`);
}

type Take = (taking: Taking) => Promise<void>;

/** MHTML comes before whatever needs the debugger, which a failed screenshot can detach. */
const TAKES: [CaptureKind, Take][] = [
  ['text', takeText],
  ['html', takeHtml],
  ['mhtml', takeMhtml],
  ['screenshot', takeScreenshot],
  ['history', takeHistory],
];

function takesFor(kinds: CaptureKind[], isPdf: boolean): [string, Take][] {
  const wanted = TAKES.filter(([kind]) => kinds.includes(kind));
  const ofTheTab = wanted.filter(([kind]) => kind === 'screenshot' || kind === 'history');
  return isPdf && ofTheTab.length < wanted.length ? [['PDF', takePdf], ...ofTheTab] : wanted;
}

/** One kind that fails leaves the others. */
export async function captureTab(job: Job, kinds: CaptureKind[]): Promise<OutputOf<'capture_tab'>> {
  const top = await pageOf(job);
  const { url, title, isPdf } = await callCapture(job, top, 'identify', null);
  const frames = isPdf ? [top] : await allFrames(job, top);
  const capture = { url, title, origins: originsOf(frames) };
  const taking: Taking = { job, top, frames, capture, files: [] };
  const problems = [];
  const takes = takesFor(kinds, isPdf);
  for (const [kind, take] of takes) {
    job.extend(PER_KIND_MS);
    try {
      await take(taking);
    } catch (error) {
      job.signal.throwIfAborted();
      if (error instanceof Undecided || hasCode(error, ...ENDS_THE_CAPTURE)) throw error;
      problems.push(`${kind}: ${messageOf(error).replace(/(?<=\.) Use .*/s, '')}`);
    }
  }
  // The parts must all be of one page.
  if ((await pageOf(job)).documentId !== top.documentId) throw pageChanged();
  if (problems.length === takes.length && taking.files.length === 0 && !taking.capture.text)
    throw new Failure('capture_failed', problems.join(' '));
  await keep(taking, 'capture.json', 'application/json', [JSON.stringify(capture)]);
  return { files: taking.files, problems };
}
