import type { PageText } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { BUDGETS, type Stretch, type ViewRequest } from '../../../shared/page/see.ts';
import type { Job } from '../job.ts';
import { hasCode, type Caller } from '../pages/call.ts';
import { childFrames, currentFrame, frameNumbered, pageOf, type Frame } from '../pages/frames.ts';
import { onTarget } from '../pages/targets.ts';
import { callSee } from './call.ts';

/** The outline's part of a view's budget. */
const OUTLINE_SHARE = 0.14;
const LEFT_OUT = '[This frame is not shown]';

type Reading = Pick<ViewRequest, 'form' | 'find' | 'budget' | 'full'>;

interface Start extends Pick<ViewRequest, 'start' | 'target'> {
  frame: Frame;
  /** The number of the frame whose end is the end of the reading. */
  outermost: number;
}

interface Merged extends PageText {
  skipped: boolean;
  cost: number;
}

/** Joins stretches of the frames into one text in reading order, until the budget is spent. */
async function merge(job: Caller, reading: Reading, from: Start): Promise<Merged> {
  const texts: string[] = [];
  const notes = new Set<string>();
  const children = new Map<number, Promise<Frame[]>>();
  let first: Stretch | undefined;
  let cost = 0;
  let skipped = false;

  /** Reads a frame to its end, or returns the cursor at which it stopped. */
  async function read(
    frame: Frame,
    indent: string,
    place: Pick<Start, 'start' | 'target'>,
  ): Promise<string | undefined> {
    for (let { start, target } = place; ; target = undefined) {
      const request = {
        ...reading,
        start,
        target,
        indent,
        budget: reading.budget - cost,
        continues: first !== undefined,
      };
      const stretch = await callSee(job, frame, 'view', request);
      first ??= stretch;
      cost += stretch.cost;
      skipped ||= stretch.skipped === true;
      if (stretch.text) texts.push(stretch.text);
      for (const note of stretch.notes) notes.add(frame.parent ? `In frame f${frame.number}: ${note}` : note);
      if (stretch.cursor === undefined) return undefined;
      if (!stretch.atFrame) return `${from.outermost}.${frame.number}.${stretch.cursor}`;
      const cut = await readChild(frame, stretch.cursor, stretch.atFrame.indent);
      if (cut) return cut;
      start = stretch.cursor;
    }
  }

  async function readChild(parent: Frame, cursor: number, indent: string): Promise<string | undefined> {
    if (!children.has(parent.number)) children.set(parent.number, childFrames(job, parent));
    const reachable = await children.get(parent.number);
    const number = await callSee(job, parent, 'frameAt', { cursor });
    const child = reachable?.find((frame) => frame.number === number);
    try {
      if (child) return await read(child, indent, { start: from.start === 'looking' ? 'looking' : 'top' });
    } catch (error) {
      if (!hasCode(error, 'page_changed', 'page_unresponsive')) throw error;
    }
    if (reading.form === 'snapshot' && !reading.find) {
      texts.push(indent + LEFT_OUT);
      cost += 10;
    }
    return undefined;
  }

  let { frame } = from;
  let cursor = await read(frame, '', from);
  while (!cursor && frame.parent && frame.number !== from.outermost) {
    cursor = await read(frame.parent, '', { start: { after: frame.number } });
    frame = frame.parent;
  }
  const { url = frame.url, title = '' } = first ?? {};
  return { url, title, text: texts.join('\n'), notes: [...notes].slice(0, 4), cursor, skipped, cost };
}

async function resume(job: Job, cursor: string): Promise<Start> {
  const top = await pageOf(job);
  const [outermost, number, start] =
    /^(?:cursor=)?(\d+)\.(\d+)\.(\d+)$/.exec(cursor.trim())?.slice(1).map(Number) ?? [];
  if (outermost === undefined || number === undefined || start === undefined) {
    throw new Failure(
      'invalid_cursor',
      'That is not a cursor. Pass the value after "cursor=" in the last result, or "top".',
    );
  }
  const frame = await frameNumbered(job, top, number);
  if (!frame) throw new Failure('stale_cursor', 'That frame is gone. Call again with cursor "top", or with none.');
  return { frame, start, outermost };
}

/** The default view: from where the person is looking, with an outline when there is more. */
async function overview(job: Caller, top: Frame, budget: number): Promise<PageText> {
  const reading = { form: 'snapshot', budget: budget * (1 - OUTLINE_SHARE) } as const;
  const { skipped, cost, ...view } = await merge(job, reading, { frame: top, start: 'looking', outermost: 0 });
  if (!skipped && !view.cursor) return view;
  const outline = await callSee(job, top, 'outline', { budget: Math.min(budget - cost, 1.5 * budget * OUTLINE_SHARE) });
  const above = skipped ? '[Starts at the viewport. Cursor "top" starts at the top.]\n' : '';
  const below = outline && `\n[Outline of the page. Pass a ref as target to see that part.]\n${outline}`;
  return { ...view, text: above + view.text + below };
}

/** A read is safe to repeat when the page moved on under it, or has not started yet. */
export async function settled<Result extends PageText>(read: () => Promise<Result>): Promise<Result | PageText> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (hasCode(error, 'blank_page'))
        return { url: 'about:blank', title: '', text: '', notes: ['The tab is blank.'] };
      if (attempt === 3 || !hasCode(error, 'page_changed')) throw error;
    }
  }
}

/** What an agent sees of a page that has just loaded. It comes unasked, so it is shorter than a snapshot. */
export function firstView(job: Job, tabId: number): Promise<PageText> {
  return settled(async () => {
    const top = await currentFrame(tabId);
    // The hub withholds a result from a refused site by its address.
    return job.allows(top.url) ? overview(job, top, BUDGETS.firstView) : { url: top.url, title: '', text: '' };
  });
}

export function readPage(
  job: Job,
  reading: Reading,
  { target, cursor }: { target?: string; cursor?: string },
): Promise<PageText> {
  const read = async (from: Start): Promise<PageText> => {
    const { url, title, text, notes, cursor: next } = await merge(job, reading, from);
    // A result is about its tab, even when it comes from a frame.
    const page = from.frame.parent ? { url: job.tab.url ?? url, title: job.tab.title ?? '' } : { url, title };
    return { ...page, text, notes, cursor: next };
  };
  return settled(async () => {
    if (cursor && cursor !== 'top') return read(await resume(job, cursor));
    if (target) return onTarget(job, target, (frame) => read({ frame, start: 'top', target, outermost: frame.number }));
    const top = await pageOf(job);
    const isDefault = reading.form === 'snapshot' && !reading.find && !reading.full && !cursor;
    return isDefault ? overview(job, top, reading.budget) : read({ frame: top, start: 'top', outermost: 0 });
  });
}
