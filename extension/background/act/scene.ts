import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import {
  tooLate,
  type ActOps,
  type Ending,
  type Held,
  type Input,
  type Progress,
  type Turn,
} from '../../../shared/page/act.ts';
import type { InputOfOp, OutputOfOp } from '../../../shared/page/core.ts';
import { holdDebugger, keepDrawn, onDebuggerEvent, refuseIfDialogOpen } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { hasCode } from '../pages/call.ts';
import { frameOffset, type Frame } from '../pages/frames.ts';
import { pageChanged } from '../pages/link.ts';
import { onTarget } from '../pages/targets.ts';
import { cardPicture } from '../see/card.ts';
import { Activity } from './activity.ts';
import { callAct, ensureProbe } from './scripts.ts';
import { TrustedInput } from './trusted-input.ts';

const RELEASE_MS = 30_000;
const FIRST_DRAW_MS = 3000;

const takingInput = new WeakSet<Frame>();

/** Whether the link that is followed, or the form that is sent, goes somewhere that the agent may go. */
function staysWithinReach(job: Job, { gesture, control, form }: ActionFacts): boolean {
  // A script link goes nowhere, and a file that the page made is the page's own.
  const isOpen = (url: string | undefined, access: 'read' | 'change'): boolean =>
    url === undefined || /^(javascript|blob|data|about):/.test(url) || job.allows(url, access);
  const submits = gesture === 'submit' || (gesture === 'click' && control.submits);
  if (submits && !isOpen(form?.action, form?.method === 'get' ? 'read' : 'change')) return false;
  return gesture !== 'click' || isOpen(control.href, 'read');
}

/** One action in one tab: its input mode, the frames that it has entered, and what it has seen so far. */
export class Scene {
  readonly job: Job;
  readonly turn: Turn;
  readonly activity: Activity;
  /** By document id. */
  readonly frames = new Map<string, Frame>();
  readonly notes: string[] = [];
  /** Absent when input is synthetic. */
  trusted?: TrustedInput;
  /** What the page last said that the action had started. */
  seen: Omit<Progress, 'busy' | 'lateProbe' | 'wrapped'> = {};
  /** The end of the turn, where the page gave it with its word that it was quiet. */
  wrapped: Progress['wrapped'];
  stillBusy = false;
  hasLanded = false;
  /** The last step has waited for its own work. */
  isSettled = false;
  /** What is left undone if the page navigates or opens a dialog now. */
  remaining?: string;
  /** What the result holds. Where the page has been replaced, a view stands in for the changes. */
  shows: 'changes' | 'view' | 'address' = 'changes';
  /** Replaces the result's text. */
  text?: string;
  /** Set when a dialog's answer repeats an action: the only facts that the repeat may act on. */
  onClear?: (facts: ActionFacts[]) => boolean;
  readonly cleared: ActionFacts[] = [];
  private releaseDebugger?: () => void;

  constructor(job: Job, tab: { id: number; url?: string; active: boolean } = job.tab) {
    this.job = job;
    this.turn = { id: crypto.randomUUID(), synthetic: true, deadline: job.deadline, visible: tab.active };
    this.activity = new Activity(job, tab.id, tab.url ?? '');
  }

  /** Chooses trusted input where it can be had. Unless the agent insisted on it, synthetic input is the fallback. */
  async chooseInput(trusted: boolean | undefined): Promise<void> {
    if (trusted === false) return;
    try {
      const { send, release } = await holdDebugger(this.job, this.activity.tabId);
      this.trusted = new TrustedInput(send);
      this.releaseDebugger = release;
      this.turn.synthetic = false;
    } catch (error) {
      if (trusted || !hasCode(error, 'debugger_unavailable')) throw error;
    }
  }

  call<Name extends keyof ActOps>(
    frame: Frame,
    name: Name,
    input: InputOfOp<ActOps[Name]>,
  ): Promise<OutputOfOp<ActOps[Name]>> {
    return callAct(this.job, frame, name, input);
  }

  /** Runs an operation that begins the turn in a frame. */
  async enter<Result extends object | void>(frame: Frame, begin: () => Promise<Result>): Promise<Result> {
    await ensureProbe(this.job, frame);
    const result = await begin();
    this.frames.set(frame.documentId, frame);
    this.activity.frameIds.add(frame.frameId);
    return result;
  }

  /** The same, in whichever frame holds the target. */
  enterAt<Result extends object>(
    target: string,
    begin: (frame: Frame) => Promise<Result>,
  ): Promise<Result & { frame: Frame }> {
    return onTarget(this.job, target, async (frame) => ({ ...(await this.enter(frame, () => begin(frame))), frame }));
  }

  /** Asks whether these facts may happen in this frame. It throws when they may not, or not yet. */
  async clear(frame: Frame, facts: ActionFacts[], held?: Held): Promise<void> {
    if (!this.job.allows(frame.url, 'change')) {
      throw new Failure(
        'out_of_scope',
        'You may read the frame that holds the target, but not change it. Ask the person.',
      );
    }
    if (!facts.every((one) => staysWithinReach(this.job, one))) {
      throw new Failure(
        'not_allowed',
        'That leads to an address that is closed to agents. If it is needed, use browser_ask_user.',
      );
    }
    if (this.onClear?.(facts)) return;
    await this.job.clear(facts, held === undefined ? undefined : () => this.picture(frame, held));
    this.cleared.push(...facts);
  }

  private async picture(frame: Frame, held: Held): Promise<string | undefined> {
    const [box, offset] = await Promise.all([this.call(frame, 'box', { held }), frameOffset(this.job, frame)]);
    return cardPicture(this.job, { ...box, x: box.x + offset.x, y: box.y + offset.y });
  }

  /** Call it just before the first event. */
  land(facts: ActionFacts[] = []): void {
    if (!this.hasLanded && facts.length === 0) this.job.landed();
    for (const one of facts) this.job.landed(one);
    this.hasLanded = true;
  }

  /** A protocol call does not return while a dialog is open, so the dialog ends the wait. */
  async unlessDialog<Result>(work: Promise<Result>): Promise<Result> {
    const { tabId } = this.activity;
    const { promise: stopped, reject } = Promise.withResolvers<never>();
    const abort = (): void => reject(this.job.signal.reason);
    const stopHearing = onDebuggerEvent(tabId, (method) => {
      if (method === 'Page.javascriptDialogOpening') refuseIfDialogOpen(tabId).catch(reject);
    });
    this.job.signal.addEventListener('abort', abort);
    try {
      return await Promise.race([work, stopped]);
    } finally {
      stopHearing();
      this.job.signal.removeEventListener('abort', abort);
    }
  }

  private async untilTakesInput(frame: Frame, trusted: TrustedInput): Promise<void> {
    const giveUpAt = Date.now() + FIRST_DRAW_MS;
    for (let round = 0; !(await this.call(frame, 'takesInput', {})) && Date.now() < giveUpAt; round += 1) {
      if (round > 0) await this.activity.next(5);
      await this.unlessDialog(trusted.releaseTestKey());
    }
    takingInput.add(frame);
  }

  /** Points are in the top viewport for trusted input, and in the frame's own for synthetic input. */
  async input(frame: Frame, inputs: Input[]): Promise<void> {
    this.job.signal.throwIfAborted();
    if (!this.trusted) return this.call(frame, 'imitate', { inputs });
    // The debugger would send it to the new page, where nothing was decided and no guard waits.
    if (this.activity.navigated) throw pageChanged();
    if (Date.now() > this.turn.deadline) throw tooLate();
    // Without it the action is only slower.
    keepDrawn(this.activity.tabId, !this.turn.visible).catch(() => undefined);
    if (!frame.parent && !takingInput.has(frame)) await this.untilTakesInput(frame, this.trusted);
    const sent = this.trusted.dispatch(inputs).catch(async (error: unknown) => {
      await this.activity.next(0);
      if (this.activity.closed) throw pageChanged();
      throw new Failure('outcome_unknown', `The debugger let go of the tab (${messageOf(error)}). Take a snapshot.`);
    });
    await this.unlessDialog(sent);
  }

  /** Ends the turn in every frame, and returns what changed in those that are still there. */
  async finish(report: boolean): Promise<Ending[]> {
    const frames = [...this.frames.values()].sort((a, b) => a.number - b.number);
    this.frames.clear();
    // Even after Stop, the page must get its events back.
    const caller = { allows: () => true, signal: report ? this.job.signal : AbortSignal.timeout(RELEASE_MS) };
    const ending = report ? this.wrapped?.ending : undefined;
    const input = { report: report && !ending, drafted: ending !== undefined };
    const finished = Promise.allSettled(frames.map((frame) => callAct(caller, frame, 'finish', input)));
    if (ending) return [ending];
    const results = await finished;
    return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }

  release(): void {
    this.releaseDebugger?.();
    this.activity.end();
  }
}
