import type { ActionReport } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import { onDebuggerEvent, openDialog, refuseIfDialogOpen } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { hasCode } from '../pages/call.ts';
import { pageOf } from '../pages/frames.ts';
import { yieldToPerson } from './person.ts';
import { reportOf, reportOfDialog } from './report.ts';
import { Scene } from './scene.ts';
import { settle } from './settle.ts';

export type Script = (scene: Scene) => Promise<void>;

/** By tab: the action that a dialog has interrupted. A real dialog holds its turn open; a cancelled one needs a repeat. */
export const interrupted = new Map<number, { scene: Scene; script: Script; stopWaiting?: () => void }>();

chrome.tabs.onRemoved.addListener(forgetDialog);

export function forgetDialog(tabId: number): void {
  interrupted.get(tabId)?.stopWaiting?.();
  interrupted.delete(tabId);
}

/** If the person answers the dialog, nobody else will end the turn. */
function suspend(scene: Scene, script: Script): void {
  const { tabId } = scene.activity;
  const stopWaiting = onDebuggerEvent(tabId, (method) => {
    if (method !== 'Page.javascriptDialogClosed') return;
    forgetDialog(tabId);
    void scene.finish(false);
  });
  interrupted.set(tabId, { scene, script, stopWaiting });
}

function noteWhatWasSeen(scene: Scene, script: Script): void {
  const { dialog, chooser, started } = scene.seen;
  if (chooser !== undefined) scene.notes.push('It asks for a file. Use browser_file_upload on the same target.');
  if (started === 'download' && !scene.activity.download) {
    scene.notes.push(
      'The page asked for a download, but none has begun. The server may be slow, or the browser may be asking the person.',
    );
  }
  if (!dialog) return;
  interrupted.set(scene.activity.tabId, { scene, script });
  scene.notes.push(
    dialog.type === 'alert'
      ? 'Synthetic input cannot hold a dialog open, so the alert has been closed.'
      : 'Synthetic input cannot hold a dialog open, so it was cancelled. Accepting it repeats the action and answers OK.',
  );
}

async function play(scene: Scene, script: Script): Promise<ActionReport> {
  try {
    await script(scene);
  } catch (error) {
    // Input that makes the page go away has done its job, unless more was to follow.
    if (!scene.hasLanded || !hasCode(error, 'page_changed')) throw error;
    if (scene.remaining) {
      throw new Failure(
        'interrupted',
        `The page navigated, so this was not done: ${scene.remaining}. Take a snapshot.`,
      );
    }
  }
  if (!scene.isSettled) await settle(scene, []);
  noteWhatWasSeen(scene, script);
  const report = await reportOf(scene);
  await refuseIfDialogOpen(scene.activity.tabId);
  return report;
}

/** Runs a script's steps, waits for what they started, and reports it. It always gives the page its events back. */
export async function conclude(scene: Scene, script: Script): Promise<ActionReport> {
  try {
    return await play(scene, script);
  } catch (error) {
    const dialog = hasCode(error, 'dialog_open') ? await openDialog(scene.activity.tabId) : undefined;
    if (dialog) suspend(scene, script);
    else void scene.finish(false);
    // An error has no room for what the action set off, which the log and the next result must still have.
    if (scene.hasLanded && !dialog) scene.job.reportLate(scene.activity.effects);
    if (scene.hasLanded && hasCode(error, 'page_unresponsive')) {
      throw new Failure('outcome_unknown', 'The input was sent, and then the page stopped answering. Take a snapshot.');
    }
    if (!dialog || !scene.hasLanded) throw error;
    if (scene.remaining) scene.notes.push(`The dialog came first, so this was not done: ${scene.remaining}.`);
    return await reportOfDialog(scene, dialog);
  } finally {
    scene.release();
  }
}

/** The frame of every action on a page, in either input mode. */
export async function perform(job: Job, trusted: boolean | undefined, script: Script): Promise<ActionReport> {
  await refuseIfDialogOpen(job.tab.id);
  await yieldToPerson(job);
  await pageOf(job);
  forgetDialog(job.tab.id);
  const scene = new Scene(job);
  const report = await conclude(scene, async (current) => {
    // A repeat for a dialog's sake comes with its input chosen.
    if (current === scene) await scene.chooseInput(trusted);
    await script(current);
  });
  return { ...report, synthetic: scene.turn.synthetic || undefined };
}
