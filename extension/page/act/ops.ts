import { Failure } from '../../../shared/failure.ts';
import type { ActOps, Gesture, Prepared, Subject, Turn } from '../../../shared/page/act.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { FRAME_OWNERS, frameNumberOf, frameOwner } from '../core/frames.ts';
import { inOnePass } from '../core/pass.ts';
import { describe } from '../core/refs.ts';
import { isSecret } from '../core/secrets.ts';
import { resolveTarget } from '../core/targets.ts';
import { closest, contains, focusedElement, parentOf, queryAll } from '../core/tree.ts';
import { aimAt, aimThroughFrame, hitAt, pointInFrame } from './aim.ts';
import { controlOf, editableKind, isTextField, refuseIfDisabled } from './controls.ts';
import { clickFacts, dropFacts, keyFacts } from './facts.ts';
import { fieldOps, readFields } from './field-ops.ts';
import { keyTakerOf, selectContents, takeFocus } from './focus.ts';
import { isSearchField } from './form-facts.ts';
import { arm, disarm, verdict } from './guard.ts';
import { heldElement, hold } from './held.ts';
import { imitateKey, imitateText, refuseIfInimitable, SELECT_ALL } from './imitate-keys.ts';
import { imitatePointer } from './imitate-pointer.ts';
import { pollProbe, tellProbe } from './probe.ts';
import { pageScroller, positionOf, scrollerFor, scrollOnce } from './scroll.ts';
import { sentinel } from './sentinel.ts';
import { asAgent, beginTurn, currentTurn, draftEnding, endTurn, isDrawn, letTasksRun, progressOfTurn } from './turn.ts';
import { uploadOps } from './upload-ops.ts';

/** A background tab is drawn once a second, and a frame that is out of view never. */
const SLOWEST_FRAME_MS = 1200;
const ORIGIN = { x: 0, y: 0 };

function elementOf(subject: Subject): Element {
  if ('target' in subject) return resolveTarget(subject.target);
  if ('held' in subject) return heldElement(subject.held);
  if ('focused' in subject) return focusedElement() ?? document.body;
  const hit = hitAt(subject.point);
  if (hit) return hit;
  throw new Failure(
    'invalid_arguments',
    `That point is outside the viewport, which is ${innerWidth} by ${innerHeight}.`,
  );
}

function isFrame(element: Element): boolean {
  return element.matches(FRAME_OWNERS);
}

function named(element: Element): Pick<Prepared, 'held' | 'label'> {
  return { held: hold(element), label: describe(element) };
}

function prepareKey(turn: Turn, element: Element, gesture: Extract<Gesture, { kind: 'key' }>): Prepared {
  const taker = keyTakerOf(element);
  if (isFrame(taker)) return { ...named(taker), facts: [], point: ORIGIN, isFrame: true };
  refuseIfDisabled(taker);
  if (turn.synthetic) refuseIfInimitable(taker, gesture.stroke);
  const facts = inOnePass(() => keyFacts(taker, gesture.stroke));
  beginTurn(turn, taker === document.body ? undefined : taker);
  return { ...named(taker), facts, point: ORIGIN };
}

function preparePointer(turn: Turn, element: Element, subject: Subject, gesture: Gesture): Prepared {
  if (element instanceof HTMLOptionElement || (gesture.kind === 'click' && element instanceof HTMLSelectElement)) {
    throw new Failure('wrong_tool', "That list is the browser's own. Choose from it with browser_select_option.");
  }
  if (gesture.kind !== 'hover') refuseIfDisabled(controlOf(element));
  const { x, y } = element.getBoundingClientRect();
  const { point, hit } = 'point' in subject ? { point: subject.point, hit: element } : aimAt(element);
  if (isFrame(hit)) return { ...named(hit), facts: [], point: pointInFrame(hit, point), isFrame: true };
  const control = controlOf(hit);
  if (gesture.kind === 'click' && gesture.button === 'middle' && editableKind(control)) {
    throw new Failure('refused', "A middle click in a field pastes the person's selection. Use browser_type.");
  }
  const now = element.getBoundingClientRect();
  const mayMisroute = window.length > 0 && (now.x !== x || now.y !== y);
  beginTurn(turn, control);
  return inOnePass(() => {
    const facts = gesture.kind === 'click' ? clickFacts(hit) : [];
    arm('pointer', control, gesture.kind === 'click' ? gesture.clicks : 0);
    return { ...named('point' in subject ? control : element), facts, point, mayMisroute };
  });
}

/** Scroll events and intersection observers come with the next frame, and start what loads more. */
async function awaitFrame(): Promise<void> {
  pollProbe(true);
  if (document.hidden) return;
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, SLOWEST_FRAME_MS);
  });
  await letTasksRun();
}

function holdsUnsavedInput(field: Element): boolean {
  const text = isTextField(field) ? field.value : editableKind(field) && field.textContent;
  return field.isConnected && !isSearchField(field) && Boolean(text?.trim());
}

export const actOps: PageHandlers<ActOps> = {
  ...fieldOps,
  ...uploadOps,

  hasProbe: () => tellProbe({ type: 'ping' }),
  begin({ turn }) {
    beginTurn(turn);
    tellProbe({ type: 'claim' });
  },

  prepare({ turn, subject, gesture }) {
    const element = elementOf(subject);
    return gesture.kind === 'key'
      ? prepareKey(turn, element, gesture)
      : preparePointer(turn, element, subject, gesture);
  },

  throughFrame({ turn, frame, point }) {
    const outer = aimThroughFrame(frameOwner(frame), point);
    beginTurn(turn);
    arm('pointer', undefined);
    return outer;
  },

  box({ held }) {
    const { x, y, width, height } = heldElement(held).getBoundingClientRect();
    return { x, y, width, height };
  },

  frameNumber: ({ held }) => frameNumberOf(heldElement(held)),

  async focus({ held, replace }) {
    const element = heldElement(held);
    const focused = asAgent(() => takeFocus(element));
    // Keys go to the frame that has the focus, even when nothing in it does.
    if (!currentTurn().synthetic && !document.hasFocus()) window.focus();
    arm('keys', element === document.body || !contains(element, focused) ? element : focused);
    if (!replace) return;
    sentinel().edited.delete(focused);
    // Editors place their own caret on focus, and learn of a selection from an event that comes later.
    await letTasksRun();
    selectContents(focused);
    await letTasksRun();
    // In a page without the focus, an editor may take the selection back. It still obeys its own shortcut.
    if (document.hasFocus() || isTextField(focused) || !focused.textContent || String(getSelection())) return;
    asAgent(() => imitateKey(SELECT_ALL));
    await letTasksRun();
  },

  // A test key would go to the frame that has the focus.
  takesInput: () => isDrawn() || isFrame(focusedElement() ?? document.body),

  async imitate({ inputs }) {
    for (const input of inputs) {
      asAgent(() => {
        if (input.type === 'key') imitateKey(input.stroke);
        else if (input.type === 'text') imitateText(input.text);
        else imitatePointer(input);
      });
      await letTasksRun(1);
    }
  },

  verdict({ stayArmed }) {
    const seen = verdict();
    if (!stayArmed) disarm();
    return seen;
  },

  async progress({ loading, fetched, wrapUp }) {
    const progress = await progressOfTurn(loading, fetched);
    const { busy, started, popup, dialog } = progress;
    if (!wrapUp || busy || started || popup || dialog) return progress;
    // A field that cannot be read fails the action when the worker asks for it.
    const read = await Promise.try(readFields, wrapUp).catch(() => undefined);
    return { ...progress, wrapped: read && { read, ending: draftEnding() } };
  },
  finish: ({ report, drafted }) => endTurn(report, drafted),

  dropFacts({ from, target }) {
    const zone = resolveTarget(target);
    const dragged = heldElement(from);
    if (isSecret(dragged)) throw new Failure('refused', 'What a secret field holds cannot be dragged out of it.');
    currentTurn().dragging = true;
    // Buttons and menus may act on the press or the release alone.
    const pressed = [dragged, zone].filter((one) => controlOf(one).matches('button, input, [role=menuitem]'));
    return { held: hold(zone), facts: inOnePass(() => [dropFacts(dragged, zone), ...pressed.flatMap(clickFacts)]) };
  },

  dropPoint({ held }) {
    const zone = heldElement(held);
    const { nativeDrag } = currentTurn();
    // What is being dragged may follow the pointer and cover the zone, so there is no hit test.
    zone.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { left, right, top, bottom } = zone.getBoundingClientRect();
    const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
    const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
    return { point: { x, y }, native: nativeDrag !== undefined && !nativeDrag.defaultPrevented };
  },

  isOverDropZone({ from, held, point }) {
    const zone = heldElement(held);
    const hit = hitAt(point);
    if (!hit) return false;
    // A sortable list moves the dragged item, a copy or a gap to where the zone was.
    const isCopy = hit.textContent.trim() === heldElement(from).textContent.trim();
    const list = parentOf(zone);
    const sorts = list !== document.body && list && contains(list, heldElement(from)) && contains(list, hit);
    return contains(zone, hit) || contains(heldElement(from), hit) || isCopy || hit === list || Boolean(sorts);
  },

  async scroll({ turn, target, direction, pixels }) {
    const element = target === undefined ? undefined : resolveTarget(target);
    const heading = direction ?? 'down';
    const scroller = scrollerFor(element, heading);
    beginTurn(turn, element && scroller);
    const moved = asAgent(() => {
      if (direction || !element) return scrollOnce(scroller, heading, pixels);
      element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      return true;
    });
    await awaitFrame();
    const position = `${moved ? 'Scrolled to' : 'It scrolls no further, and stays at'} ${positionOf(scroller, heading)}.`;
    return { position, wholePage: !element || !direction || scroller === pageScroller() };
  },

  lend({ target, eventName }) {
    const element = resolveTarget(target);
    if (closest(element, (one) => one.parentNode instanceof ShadowRoot && one.parentNode.mode === 'closed')) {
      throw new Failure(
        'invalid_target',
        "The target is in a closed shadow root, which the page's scripts cannot enter.",
      );
    }
    const hand = (): boolean => element.dispatchEvent(new Event(`${eventName}:element`, { composed: true }));
    addEventListener(eventName, hand, { once: true });
  },

  maskSecrets({ lines }) {
    const secrets = queryAll('input, textarea').flatMap((field) =>
      isTextField(field) && field.value.length > 2 && isSecret(field)
        ? [field.value, encodeURIComponent(field.value)]
        : [],
    );
    return lines.map((line) => secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), line));
  },

  beforeLeaving: () => ({
    unsaved: [...sentinel().edited].some(holdsUnsavedInput),
    // The browser lets a page object to leaving only once it has had real input.
    mayAsk: navigator.userActivation.hasBeenActive,
  }),

  historyEntry({ step, go }) {
    const entry = navigation.entries()[(navigation.currentEntry?.index ?? NaN) + step];
    if (entry && go) history.go(step);
    return entry?.url ?? undefined;
  },

  async arrived() {
    await letTasksRun();
    const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    return { status: entry?.responseStatus ?? 0 };
  },
};
