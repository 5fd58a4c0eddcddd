import { Failure } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';
import { callCore, notAllowed, type Caller } from './call.ts';
import { onLinkClosed, pageChanged, type Frame } from './link.ts';
import { numbersOf, saveNumbers } from './numbers.ts';

export type { Frame };

/** One stuck advertisement must not hold up the page around it. */
const GREETING_MS = 3000;
const INHERITS_SITE = /^about:(?:blank|srcdoc)/;

const tops = new Map<number, Frame>();
/** The origins of the frames whose parents know them, by tab and document id. */
const greeted = new Map<number, Map<string, Promise<string>>>();

function forget(tabId: number): void {
  tops.delete(tabId);
  greeted.delete(tabId);
}

onLinkClosed(({ tabId, documentId }) => {
  if (tops.get(tabId)?.documentId === documentId) forget(tabId);
  else greeted.get(tabId)?.delete(documentId);
});
chrome.tabs.onRemoved.addListener(forget);
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId, url }) => {
  if (frameId !== 0 || tops.get(tabId)?.documentId === documentId) return;
  forget(tabId);
  if (/^https?:/.test(url)) tops.set(tabId, { tabId, frameId, documentId, number: 0, url });
});
// An error page commits without an event of its own.
chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId }) => {
  if (frameId === 0) tops.delete(tabId);
});

async function findTop(tabId: number): Promise<Frame> {
  const found = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  if (!found?.url || found.url === 'about:blank') {
    throw new Failure('blank_page', 'This tab is blank, or has not started to load. Use browser_navigate.');
  }
  const frame = { tabId, frameId: 0, documentId: found.documentId, number: 0, url: found.url };
  tops.set(tabId, frame);
  return frame;
}

/** The document that a tab shows now, whatever policy says of it. */
export async function currentFrame(tabId: number): Promise<Frame> {
  return tops.get(tabId) ?? findTop(tabId);
}

/** The same, if policy allows it. */
export async function topFrame(job: Caller, tabId: number): Promise<Frame> {
  const frame = await currentFrame(tabId);
  if (!job.allows(frame.url)) throw notAllowed();
  return frame;
}

/** The document in the job's tab, which must be on the origin that the hub decided on. */
export async function pageOf(job: Job): Promise<Frame> {
  const frame = await currentFrame(job.tab.id);
  job.expectPage(frame.url);
  return frame;
}

async function greet(job: Caller, frame: Frame, parent: Frame): Promise<string> {
  const brief = {
    allows: (url: string) => job.allows(url),
    signal: AbortSignal.any([job.signal, AbortSignal.timeout(GREETING_MS)]),
  };
  const token = `pillion:${crypto.randomUUID()}`;
  await callCore(brief, parent, 'expectFrame', { token, frame: frame.number });
  const origin = await callCore(brief, frame, 'greetParent', { token });
  await callCore(brief, parent, 'awaitFrame', { token });
  return origin;
}

async function isReachable(job: Caller, frame: Frame, parent: Frame): Promise<boolean> {
  const known = greeted.get(frame.tabId) ?? new Map<string, Promise<string>>();
  greeted.set(frame.tabId, known);
  const greeting = known.get(frame.documentId) ?? greet(job, frame, parent);
  known.set(frame.documentId, greeting);
  try {
    // A blank frame belongs to whoever made it, which need not be its parent.
    const origin = await greeting;
    return origin === 'null' || job.allows(origin);
  } catch {
    known.delete(frame.documentId);
    job.signal.throwIfAborted();
    return false;
  }
}

type Listed = chrome.webNavigation.GetAllFrameResultDetails;

async function listFrames(tabId: number): Promise<Listed[]> {
  const listed = await chrome.webNavigation.getAllFrames({ tabId });
  if (!listed) throw pageChanged();
  return listed;
}

async function childrenAmong(job: Caller, parent: Frame, listed: Listed[]): Promise<Frame[]> {
  const { tabId } = parent;
  const numbers = await numbersOf(tabId);
  const before = numbers.nextFrame;
  const children = listed
    .filter(({ parentDocumentId }) => parentDocumentId === parent.documentId)
    .map((child) => ({ ...child, url: INHERITS_SITE.test(child.url) ? parent.url : child.url }))
    .filter(({ url }) => job.allows(url))
    .sort((a, b) => a.frameId - b.frameId)
    .map(({ frameId, documentId, url }): Frame => {
      const number = (numbers.frames[documentId] ??= numbers.nextFrame++);
      return { tabId, frameId, documentId, number, url, parent };
    });
  if (numbers.nextFrame !== before) {
    const present = new Set(listed.map(({ documentId }) => documentId));
    numbers.frames = Object.fromEntries(Object.entries(numbers.frames).filter(([id]) => present.has(id)));
    saveNumbers(tabId, numbers);
  }
  const reachable = await Promise.all(children.map((child) => isReachable(job, child, parent)));
  return children.filter((_, index) => reachable[index]);
}

/** The frames directly inside one that policy allows and that answer. Their parent then knows their elements. */
export async function childFrames(job: Caller, parent: Frame): Promise<Frame[]> {
  return childrenAmong(job, parent, await listFrames(parent.tabId));
}

/** A frame and everything reachable below it, parents first. What a denied frame holds is left out with it. */
export async function allFrames(job: Caller, top: Frame): Promise<Frame[]> {
  const listed = await listFrames(top.tabId);
  const below = async (frame: Frame): Promise<Frame[]> => {
    const children = await childrenAmong(job, frame, listed);
    return [frame, ...(await Promise.all(children.map(below))).flat()];
  };
  return below(top);
}

/** Those of `allFrames` that a person can see. */
export async function seenFrames(job: Caller, top: Frame): Promise<Frame[]> {
  const frames = await allFrames(job, top);
  const parents = new Set(frames.flatMap(({ parent }) => parent ?? []));
  const seen = new Set(
    (await Promise.all([...parents].map((parent) => callCore(job, parent, 'seenFrames', null)))).flat(),
  );
  const isSeen = ({ number, parent }: Frame): boolean => !parent || (seen.has(number) && isSeen(parent));
  return frames.filter(isSeen);
}

export async function frameNumbered(job: Caller, top: Frame, number: number): Promise<Frame | undefined> {
  return number === 0 ? top : (await allFrames(job, top)).find((frame) => frame.number === number);
}

/** Where a frame's viewport starts in the top viewport. */
export async function frameOffset(job: Caller, frame: Frame): Promise<{ x: number; y: number }> {
  if (!frame.parent) return { x: 0, y: 0 };
  const [outer, box] = await Promise.all([
    frameOffset(job, frame.parent),
    callCore(job, frame.parent, 'frameBox', { frame: frame.number }),
  ]);
  return { x: outer.x + box.x, y: outer.y + box.y };
}
