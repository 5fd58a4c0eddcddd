import type { ActionReport } from '../../../shared/commands/results.ts';
import { HISTORY_MOVES } from '../../../shared/commands/tabs.ts';
import { Failure } from '../../../shared/failure.ts';
import { refuseIfDialogOpen } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { notAllowed } from '../pages/call.ts';
import { pageOf } from '../pages/frames.ts';
import { wasPosted, withoutHash } from './activity.ts';
import { prepareToLeave } from './leaving.ts';
import { conclude } from './perform.ts';
import { joinAgentGroup } from './placement.ts';
import { Scene } from './scene.ts';
import { scriptsRegistered } from './scripts.ts';

const BLANK = 'about:blank';
const START_MS = 5000;

interface History {
  currentIndex: number;
  entries: { id: number; url: string }[];
}

type Move = () => Promise<unknown>;

function checkAddress(job: Job, url: string): void {
  if (url !== BLANK && !job.allows(url)) throw notAllowed();
}

/** Looks before it moves, so that a closed site in the tab's history is neither loaded nor named. */
async function historyMove(scene: Scene, direction: string): Promise<Move> {
  const { job, trusted } = scene;
  const step = direction === 'back' ? -1 : 1;
  const nowhere = new Failure(
    'no_history',
    `There is no page to go ${direction} to that you may see. Navigate to a URL.`,
  );
  if (trusted) {
    const { entries, currentIndex } = await trusted.send<History>('Page.getNavigationHistory');
    const entry = entries[currentIndex + step];
    if (!entry || !job.allows(entry.url)) throw nowhere;
    return () => trusted.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  }
  const top = await pageOf(job);
  if (await scene.call(top, 'historyEntry', { step, go: false })) {
    return () => scene.call(top, 'historyEntry', { step, go: true });
  }
  throw new Failure('no_history', `Without the debugger, ${direction} works only within one site. Navigate to a URL.`);
}

async function awaitStart({ activity }: Scene): Promise<void> {
  for (const giveUpAt = Date.now() + START_MS; !activity.navigation && !activity.movedWithinPage && !activity.closed;) {
    await refuseIfDialogOpen(activity.tabId);
    if (Date.now() > giveUpAt) {
      throw new Failure(
        'navigation_failed',
        'The tab did not move. The browser may be asking the person whether to leave or to resend a form.',
      );
    }
    await activity.next(20);
  }
}

/** An error on the way to a closed site is not told: the hub withholds the result by its address. */
function failureOf({ activity, job }: Scene): Failure | undefined {
  const { stage, error, url = '' } = activity.navigation ?? {};
  if (stage !== 'failed' || !job.allows(url)) return undefined;
  return new Failure('navigation_failed', `The page did not load (${error}). Check the address, or try again later.`);
}

export async function navigate(job: Job, url: string, view: boolean): Promise<ActionReport> {
  const { id } = job.tab;
  const isStep = url === 'back' || url === 'forward';
  if (!HISTORY_MOVES.includes(url)) checkAddress(job, url);
  // The browser would ask the person, in a prompt that no agent can answer and that blocks the tab.
  if (url === 'reload' && wasPosted(id, job.tab.url)) {
    throw new Failure('refused', 'Reloading would send the form again that led here. Navigate to a URL instead.');
  }
  await refuseIfDialogOpen(id);
  const [{ facts, mayAsk }] = await Promise.all([prepareToLeave(job), scriptsRegistered()]);
  const scene = new Scene(job);
  scene.shows = view ? 'view' : 'address';
  const report = await conclude(scene, async () => {
    if (mayAsk || isStep) await scene.chooseInput(undefined);
    const load: Move = () => (url === 'reload' ? chrome.tabs.reload(id) : chrome.tabs.update(id, { url }));
    const move = isStep ? await historyMove(scene, url) : load;
    if (isStep || (url.includes('#') && withoutHash(url) === withoutHash(job.tab.url))) {
      // The document may stay and draw the new address itself. An error page has no work to follow.
      const follow = pageOf(job).then((top) => scene.enter(top, () => scene.call(top, 'begin', { turn: scene.turn })));
      await follow.catch(() => {});
    }
    scene.land(facts);
    await scene.unlessDialog(move());
    await awaitStart(scene);
  });
  const failure = failureOf(scene);
  if (failure) throw failure;
  if (scene.activity.navigation?.stage === 'dropped' && !scene.activity.download && !report.dialog) {
    report.notes = ['The address gave no page, so the tab stays where it was.', ...(report.notes ?? [])];
  }
  // A step to the answer to a form takes it from the cache, or fails. It never posts the form again.
  const page = isStep && wasPosted(id, report.url) ? report.url.split(/[?#]/)[0] : undefined;
  const effects = report.effects?.filter(
    (one) => one.kind !== 'navigation' && !(one.kind === 'request' && one.url === page),
  );
  return { ...report, effects };
}

export async function openTab(job: Job, url: string, view: boolean): Promise<ActionReport & { tabId?: number }> {
  checkAddress(job, url);
  await scriptsRegistered();
  job.landed();
  const { id } = await chrome.tabs.create({ url, active: false }).catch((error: unknown) => {
    if (!String(error).includes('No current window')) throw error;
    throw new Failure('no_window', 'This browser has no window open. Ask the person to open one.');
  });
  if (id === undefined) throw new Failure('navigation_failed', 'The browser opened no tab. Try again.');
  const grouped = joinAgentGroup(id, job.agent);
  if (url === BLANK) return { url, title: '', text: '', tabId: id };
  const scene = new Scene(job, { id, url, active: false });
  scene.shows = view ? 'view' : 'address';
  // The navigation began before anything could listen for it.
  scene.activity.advance('started', { frameId: 0, url: new URL(url).href });
  scene.hasLanded = true;
  const report = await conclude(scene, () => grouped);
  const failure = failureOf(scene);
  const isEmpty = failure !== undefined || scene.activity.navigation?.stage === 'dropped';
  // The browser closes a tab that was only a download.
  if (isEmpty) await chrome.tabs.remove(id).catch(() => {});
  if (failure) throw failure;
  const effects = report.effects?.filter(({ kind }) => kind !== 'navigation');
  if (!isEmpty && !scene.activity.closed) return { ...report, effects, tabId: id };
  return { url, title: '', text: '', effects, notes: ['The address gave no page to show, so no tab stays open.'] };
}
