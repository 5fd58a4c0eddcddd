import { Failure } from '../../../shared/failure.ts';
import type { Stretch, ViewRequest } from '../../../shared/page/see.ts';
import { oneLine, shortened } from '../../../shared/page/wording.ts';
import { frameOwner } from '../core/frames.ts';
import { isSeen } from '../core/seen.ts';
import { resolveTarget } from '../core/targets.ts';
import { labelsOf } from '../core/tree.ts';
import { cursorAfter, openBookmark, saveBookmark, type Bookmark } from './cursors.ts';
import { finding } from './find.ts';
import { mainContent, markdown } from './markdown.ts';
import { openModal } from './modal.ts';
import { partFor } from './outline.ts';
import { snapshot } from './snapshot.ts';
import { Walk } from './walk.ts';
import { Writer } from './writer.ts';

export function identity(): { url: string; title: string } {
  return { url: location.href, title: shortened(oneLine(document.title), 200) };
}

export function isPdf(): boolean {
  return document.contentType === 'application/pdf';
}

function pageNotes(): string[] {
  if (isPdf()) return ['This is a PDF. browser_fetch gives its text, and browser_take_screenshot shows it.'];
  const notes = [];
  const isLarge = (canvas: Element): boolean =>
    canvas.clientWidth * canvas.clientHeight > 0.25 * innerWidth * innerHeight;
  if ([...document.querySelectorAll('canvas')].some((canvas) => isLarge(canvas) && isSeen(canvas))) {
    notes.push('Much of this page is a canvas, which has no text. Use browser_take_screenshot, and click by x and y.');
  }
  if (document.readyState === 'loading') notes.push('The page is still loading.');
  return notes;
}

function startOf({ start, target, form, find }: ViewRequest): Bookmark {
  if (typeof start === 'number') return openBookmark(start);
  if (typeof start === 'object') return openBookmark(cursorAfter(frameOwner(start.after)));
  if (target) {
    const named = resolveTarget(target);
    // A hidden checkbox is written where its label is.
    const element = isSeen(named) ? named : (labelsOf(named).find(isSeen) ?? named);
    if (!element.checkVisibility() && !isSeen(element)) {
      throw new Failure(
        'not_visible',
        'The target is hidden, so there is nothing to see. Take a snapshot of the page.',
      );
    }
    return { parts: [partFor(element)], places: [] };
  }
  const root = form === 'markdown' ? mainContent() : document.documentElement;
  const modal = openModal();
  const parts = modal ? [{ root: modal }, { root, omit: modal }] : [{ root }];
  return { parts, places: [], fromViewport: start === 'looking' && form === 'snapshot' && !find };
}

function write(request: ViewRequest, bookmark: Bookmark): Omit<Stretch, 'url' | 'title' | 'notes'> {
  const { form, find, budget, indent, continues, full } = request;
  const writer = new Writer({
    budget,
    indent,
    continues,
    verbatim: form === 'markdown',
    filter: find ? finding(find) : undefined,
  });
  // Passing over what is above the viewport ends with the result that did it.
  const fromViewport = bookmark.fromViewport && (typeof request.start !== 'number' || continues);
  const dialect = form === 'markdown' ? markdown : snapshot;
  const walk = new Walk(writer, { dialect, fromViewport, stopsAtFrames: true, full: full || !!find, continues });
  let { parts, places } = bookmark;
  for (let [part] = parts; part; [part] = parts = parts.slice(1)) {
    if (part.omit && places.length === 0 && form === 'snapshot') writer.rule('[Behind the dialog]');
    writer.last = undefined;
    walk.run(part, places[0]);
    if (writer.stopped || walk.frame) break;
    places = [];
  }
  const written = { text: writer.lines.join('\n'), cost: writer.cost, skipped: walk.skipped };
  if (writer.stopped) {
    const reached = [writer.last, writer.next].filter((place) => place !== undefined);
    return { ...written, cursor: saveBookmark({ parts, places: reached.length > 0 ? reached : places }) };
  }
  if (!walk.frame) return written;
  const { owner } = walk.frame;
  const cursor = saveBookmark({ parts, places: [{ node: owner, part: 0, offset: 1 }], owner, fromViewport });
  return { ...written, cursor, atFrame: { indent: walk.frame.indent } };
}

export function view(request: ViewRequest): Stretch {
  const page = { ...identity(), notes: typeof request.start === 'string' ? pageNotes() : [] };
  if (isPdf() || !document.documentElement) return { ...page, text: '', cost: 0 };
  const bookmark = startOf(request);
  const stretch = write(request, bookmark);
  if (!stretch.skipped || stretch.cursor !== undefined) return { ...page, ...stretch };
  // A short page is shown whole, wherever it is scrolled to.
  const whole = write(request, { ...bookmark, fromViewport: false });
  return { ...page, ...(whole.cursor === undefined ? whole : stretch) };
}
