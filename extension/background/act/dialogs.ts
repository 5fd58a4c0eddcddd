import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { ActionReport } from '../../../shared/commands/results.ts';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure } from '../../../shared/failure.ts';
import { MASK, secretKind } from '../../../shared/privacy/secrets.ts';
import { openDialog, type NativeDialog } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { notAllowed } from '../pages/call.ts';
import { pageOf } from '../pages/frames.ts';
import { sameFacts } from './gestures.ts';
import { conclude, forgetDialog, interrupted } from './perform.ts';
import { yieldToPerson } from './person.ts';
import { Scene } from './scene.ts';

const NO_MARKUP = { type: '', autocomplete: '', name: '', id: '', placeholder: '' };

type Answer = InputOf<'browser_handle_dialog'>;

function noDialog(): Failure {
  return new Failure(
    'no_dialog',
    'This tab has no dialog that an agent can answer. It may have been closed; take a snapshot.',
  );
}

/** Dismissing commits to nothing, nor does closing an alert. Leaving a page was decided with the action that leaves. */
async function clearAnswer(job: Job, { type, message, url }: NativeDialog, answer: Answer): Promise<ActionFacts[]> {
  if (!answer.accept || (type !== 'confirm' && type !== 'prompt')) return [];
  const address = /^https?:/.test(url) ? url : (job.tab.url ?? '');
  if (!job.allows(address, 'change')) throw notAllowed();
  const text = message.slice(0, 2000);
  const facts: ActionFacts = {
    gesture: 'dialog',
    value: answer.promptText && secretKind({ ...NO_MARKUP, label: text }) ? MASK : answer.promptText?.slice(0, 2000),
    url: address.slice(0, 4000),
    control: { role: 'button', name: 'OK' },
    dialog: { title: '', text },
  };
  await job.clear([facts]);
  return [facts];
}

async function answerHeld(job: Job, dialog: NativeDialog, answer: Answer): Promise<ActionReport> {
  const facts = await clearAnswer(job, dialog, answer);
  const scene = new Scene(job);
  return conclude(scene, async () => {
    await scene.chooseInput(true);
    if ((await openDialog(job.tab.id)) !== dialog) throw noDialog();
    scene.land(facts);
    // The turn of the action that opened the dialog goes on, so its changes and its requests are seen.
    const earlier = interrupted.get(job.tab.id)?.scene;
    forgetDialog(job.tab.id);
    for (const [id, frame] of earlier?.frames ?? []) {
      scene.frames.set(id, frame);
      scene.activity.frameIds.add(frame.frameId);
    }
    if (dialog.type === 'beforeunload' && answer.accept) scene.seen.started = 'navigation';
    if (dialog.type === 'beforeunload' && !answer.accept) void scene.finish(false);
    const { accept, promptText = dialog.defaultPrompt } = answer;
    await scene.trusted?.send('Page.handleJavaScriptDialog', { accept, promptText });
    // The event that says so may come after the answer.
    while ((await openDialog(job.tab.id)) === dialog) await scene.activity.next(1);
  });
}

/** Synthetic input had to cancel the dialog. To accept it, the same action runs again on an unchanged page. */
async function answerCancelled(job: Job, answer: Answer): Promise<ActionReport> {
  const earlier = interrupted.get(job.tab.id);
  const dialog = earlier?.scene.seen.dialog;
  if (!earlier || !dialog) throw noDialog();
  const { url } = await pageOf(job);
  const facts = await clearAnswer(job, { ...dialog, url }, answer);
  if (facts.length === 0) {
    forgetDialog(job.tab.id);
    return { url, title: job.tab.title ?? '', text: '', notes: ['The dialog is closed.'], synthetic: true };
  }
  await yieldToPerson(job);
  forgetDialog(job.tab.id);
  const scene = new Scene(job);
  scene.turn.accept = { message: dialog.message, text: answer.promptText };
  scene.onClear = (again) => {
    if (sameFacts(again, earlier.scene.cleared)) return true;
    throw new Failure('page_changed', 'The page has changed since the dialog. Do the action again, then answer.');
  };
  for (const one of facts) job.landed(one);
  return { ...(await conclude(scene, earlier.script)), synthetic: true };
}

export async function handleDialog(answer: Answer, job: Job): Promise<ActionReport> {
  const dialog = await openDialog(job.tab.id);
  return dialog ? answerHeld(job, dialog, answer) : answerCancelled(job, answer);
}
