import { TEST_KEY, tooLate, type Ending, type Progress, type Turn } from '../../../shared/page/act.ts';
import { watchChanges } from '../see/changes.ts';
import { draft } from '../see/told.ts';
import { steerDefault } from './defaults.ts';
import { block, disarm, guardEvent, isArmed } from './guard.ts';
import { hold, releaseAll } from './held.ts';
import { PROBE_CHOOSER } from './probe-protocol.ts';
import { pollProbe, tellProbe } from './probe.ts';
import { sentinel } from './sentinel.ts';

const ABANDONED_MS = 10_000;
const OUTLINE_MS = 600;
/**
 * After input, the browser holds the page's tasks until it has drawn. An idle page is drawn at once, but one that has
 * just been drawn waits for the screen's next refresh, so the outline comes after the input.
 */
const OUTLINE_DELAY_MS = 40;
const SHORT_ANIMATION_MS = 600;
/** Enough for an event to lead to a render, and the render to its effects. */
const QUIET_TASKS = 3;
const REVEALING = /^(opacity|visibility|display|height|maxHeight|width|transform|translate|scale|left|right|top)$/;

interface OpenTurn extends Turn, Pick<Progress, 'popup' | 'chooser'> {
  changes: ReturnType<typeof watchChanges>;
  earlierAnimations: Set<Animation>;
  listeners: AbortController;
  /** The addresses of what the page has finished loading. */
  resources: Set<string>;
  /** The last navigation that the page began. It may yet cancel or intercept it. */
  leaving?: NavigateEvent;
  dragging?: boolean;
  nativeDrag?: Event;
  imitating?: boolean;
  /** Takes back a report that the worker has not passed on. */
  retractDraft?: () => void;
}

let open: OpenTurn | undefined;
let heardTestKey = false;

export function isDrawn(): boolean {
  return heardTestKey || performance.getEntriesByName('first-contentful-paint').length > 0;
}

/** The turn that is under way. It throws once the permit has ended, so that a late message does nothing. */
export function currentTurn(): OpenTurn {
  if (open && Date.now() <= open.deadline) return open;
  throw tooLate();
}

/** An animation draws it, so that the page's DOM, layout and hit tests stay as they are. */
function outline(element: Element): void {
  const style = { outline: '2px solid #6d5efc', outlineOffset: '2px' };
  const animation = element.animate([style, style], OUTLINE_MS);
  // A running one would cost a frame sixty times a second.
  animation.pause();
  setTimeout(() => animation.finish(), OUTLINE_MS);
}

function catchChooser(turn: OpenTurn, event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLInputElement) || target.type !== 'file') return;
  event.preventDefault();
  turn.chooser = hold(target);
}

/** Returns whether the event is the agent's. Real input that no guard expects is the person's. */
function hearAgent(turn: OpenTurn, event: Event): boolean {
  if (event instanceof KeyboardEvent && event.key === TEST_KEY && event.isTrusted) {
    heardTestKey = true;
    event.stopImmediatePropagation();
    return true;
  }
  if (turn.synthetic && !turn.imitating) return false;
  const isAgents = turn.imitating || isArmed();
  if (Date.now() > turn.deadline) {
    // Input that waited out a hung page must not land now. Newer input is the person's.
    const isLate = isAgents && Date.now() - (performance.now() - event.timeStamp) <= turn.deadline;
    if (isLate) block(event);
    return isLate;
  }
  if (event.type === 'click' && (isAgents || !event.isTrusted)) catchChooser(turn, event);
  // A drag that ends where it began is a click, which was never decided on.
  if (event.type === 'click' && turn.dragging && event.isTrusted !== turn.synthetic) block(event);
  if (event.type === 'dragstart') turn.nativeDrag = event;
  if (event.isTrusted !== turn.synthetic) guardEvent(event);
  if (isAgents) steerDefault(event, (url, blocked) => (turn.popup = { url, blocked }));
  tellProbe({ type: 'claim' });
  return isAgents;
}

/** The worker may have died. The second timer leaves a turn that a dialog has held up the time to report. */
function endWhenAbandoned(turn: OpenTurn): void {
  const end = (): void => {
    if (open !== turn) return;
    if (Date.now() > turn.deadline) endTurn(false);
    else endWhenAbandoned(turn);
  };
  const timer = setTimeout(() => setTimeout(end, ABANDONED_MS), turn.deadline - Date.now());
  turn.listeners.signal.addEventListener('abort', () => clearTimeout(timer));
}

export function beginTurn(turn: Turn, target?: Element): void {
  if (open?.id !== turn.id) {
    if (open) stopListening(open);
    const begun: OpenTurn = {
      ...turn,
      changes: watchChanges(target),
      earlierAnimations: new Set(document.getAnimations()),
      listeners: new AbortController(),
      resources: new Set(),
    };
    const { signal } = begun.listeners;
    const loads = new PerformanceObserver((list) => list.getEntries().forEach(({ name }) => begun.resources.add(name)));
    loads.observe({ type: 'resource' });
    signal.addEventListener('abort', () => loads.disconnect());
    // The worker cannot reach a page in the back/forward cache, which may come back to the person.
    addEventListener('pagehide', (event) => event.isTrusted && endTurn(false), { signal });
    addEventListener(PROBE_CHOOSER, (event) => catchChooser(begun, event), { capture: true, signal });
    navigation.addEventListener('navigate', (event) => (begun.leaving = event), { signal });
    navigation.addEventListener('currententrychange', () => (begun.leaving = undefined), { signal });
    sentinel().onAgentEvent = (event) => hearAgent(begun, event);
    tellProbe({ type: 'begin', synthetic: turn.synthetic, visible: turn.visible, accept: turn.accept });
    open = begun;
    endWhenAbandoned(begun);
  }
  open.deadline = turn.deadline;
  if (target && turn.visible) setTimeout(outline, OUTLINE_DELAY_MS, target);
}

/** Runs code of ours that fires events, so that they and what follows from them count as the action's. */
export function asAgent<Result>(work: () => Result): Result {
  const turn = currentTurn();
  turn.imitating = true;
  tellProbe({ type: 'claim' });
  try {
    return work();
  } finally {
    turn.imitating = false;
  }
}

/** Unlike timers and frames, messages are not slowed in a hidden tab. */
export async function letTasksRun(count = QUIET_TASKS): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  for (let task = 0; task < count; task += 1) {
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  }
  port1.close();
}

/** A menu that is fading in cannot be seen yet. A ripple or a change of colour reveals nothing. */
function revealsContent(animation: Animation): boolean {
  const { effect } = animation;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  if (Number(effect.getComputedTiming().endTime) > SHORT_ANIMATION_MS || !effect.target?.textContent.trim())
    return false;
  if (effect.target.matches('button, a, label, legend')) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALING.test(property)));
}

function isAnimating(turn: OpenTurn): boolean {
  const revealing = document.getAnimations().filter((one) => !turn.earlierAnimations.has(one) && revealsContent(one));
  // With no frames it would never end.
  if (document.hidden) for (const animation of revealing) animation.finish();
  return revealing.length > 0;
}

export async function progressOfTurn(onItsWay: boolean, fetched: string[]): Promise<Progress> {
  const turn = open;
  if (!turn) return { busy: false, lateProbe: false };
  const loading = onItsWay || fetched.some((url) => !turn.resources.has(url));
  const before = pollProbe(loading);
  await letTasksRun();
  const after = pollProbe(loading);
  const { leaving } = turn;
  const leaves = leaving && !leaving.defaultPrevented && !leaving.destination.sameDocument;
  return {
    busy: loading || after.pending > 0 || after.turns !== before.turns || isAnimating(turn),
    lateProbe: after.late,
    started: leaves ? (leaving.downloadRequest === null ? 'navigation' : 'download') : undefined,
    dialog: after.dialog,
    popup: turn.popup ?? after.popup,
    chooser: turn.chooser,
  };
}

function stopListening(turn: OpenTurn): void {
  turn.retractDraft?.();
  turn.listeners.abort();
  turn.changes.stop();
  sentinel().onAgentEvent = undefined;
  tellProbe({ type: 'end' });
  disarm();
}

function endingWith(text: string): Ending {
  return { text, url: location.href, title: document.title, hidden: document.hidden };
}

/** What has changed so far. The turn goes on, since the worker may know of work that the page does not. */
export function draftEnding(): Ending {
  const turn = open;
  if (!turn) return endingWith('');
  turn.retractDraft?.();
  const { text, retract } = draft(() => turn.changes.report());
  turn.retractDraft = retract;
  return endingWith(text);
}

export function endTurn(report: boolean, drafted = false): Ending {
  const ending = report ? draftEnding() : endingWith('');
  if (open && (report || drafted)) open.retractDraft = undefined;
  if (open) stopListening(open);
  open = undefined;
  releaseAll();
  return ending;
}
