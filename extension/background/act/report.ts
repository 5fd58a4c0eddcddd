import type { ActionReport } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import type { NativeDialog } from '../debugger/session.ts';
import { hasCode } from '../pages/call.ts';
import { firstView } from '../see/view.ts';
import type { Scene } from './scene.ts';

const DIALOG_CHARACTERS = 2000;

type PagePart = Pick<ActionReport, 'url' | 'title' | 'text' | 'cursor' | 'notes'>;

async function tabPart({ activity }: Scene, ...notes: string[]): Promise<PagePart> {
  const tab = await chrome.tabs.get(activity.tabId).catch(() => undefined);
  if (!tab) return { url: activity.startUrl, title: '', text: '', notes: ['The tab has closed.'] };
  return { url: tab.url || tab.pendingUrl || activity.startUrl, title: tab.title ?? '', text: '', notes };
}

async function viewPart(scene: Scene): Promise<PagePart> {
  const { activity, job } = scene;
  const { status } = activity;
  void scene.finish(false);
  if (activity.navigation?.stage === 'failed')
    return tabPart(scene, `The page did not load (${activity.navigation.error}).`);
  if (activity.navigation?.stage === 'started') return tabPart(scene, 'The server has not answered yet.');
  if (status >= 400) scene.notes.push(`The server answered with status ${status}.`);
  if (scene.shows === 'address') return tabPart(scene);
  try {
    return await firstView(job, activity.tabId);
  } catch (error) {
    // The action has happened, whatever keeps us out of the page. The hub withholds an address that is closed.
    if (!(error instanceof Failure) || job.signal.aborted || hasCode(error, 'dialog_open')) throw error;
    return tabPart(scene, error.message);
  }
}

async function changesPart(scene: Scene): Promise<PagePart> {
  const hasTop = scene.frames.values().some(({ number }) => number === 0);
  const parts = await scene.finish(scene.text === undefined);
  const [first] = parts;
  if (!first || (!hasTop && scene.seen.started === 'navigation')) return viewPart(scene);
  // Keys and scrolling in a frame never enter the page around it.
  const { url, title, hidden } = hasTop ? first : { ...first, ...(await tabPart(scene)) };
  if (url !== scene.activity.startUrl) scene.activity.add({ kind: 'navigation', url });
  const text = scene.text ?? parts.flatMap((part) => part.text || []).join('\n');
  return { url, title, text, notes: hidden ? ['The tab is hidden, so the page may not have drawn everything.'] : [] };
}

function assemble(scene: Scene, page: PagePart, dialog: ActionReport['dialog']): ActionReport {
  const notes = [...scene.notes, ...(page.notes ?? [])];
  const { effects } = scene.activity;
  return {
    ...page,
    text: scene.text ?? page.text,
    notes: notes.length > 0 ? notes : undefined,
    effects: effects.length > 0 ? [...effects] : undefined,
    dialog: dialog && { type: dialog.type, message: dialog.message.slice(0, DIALOG_CHARACTERS) },
    stillBusy: scene.stillBusy || undefined,
  };
}

/** What changed, or after a navigation the new page's first view. */
export async function reportOf(scene: Scene): Promise<ActionReport> {
  const { activity, shows, seen } = scene;
  if (activity.closed) return assemble(scene, await tabPart(scene), undefined);
  const hasLeft = activity.navigated || (activity.navigation && activity.navigation.stage !== 'dropped');
  return assemble(scene, await (hasLeft || shows !== 'changes' ? viewPart(scene) : changesPart(scene)), seen.dialog);
}

/** A page with an open dialog can be asked nothing. */
export async function reportOfDialog(scene: Scene, dialog: NativeDialog): Promise<ActionReport> {
  const isClosed = /^https?:/.test(dialog.url) && !scene.job.allows(dialog.url);
  return assemble(scene, await tabPart(scene), isClosed ? { type: dialog.type, message: '' } : dialog);
}
