import { PERSON_ACTIVE, PERSON_EDITED } from '../../../shared/page/early.ts';

const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'];
const OTHER_EVENTS = ['contextmenu', 'dragstart', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'submit'];
const TELL_EVERY_MS = 300;
const MAX_EDITED = 200;

interface Sentinel {
  /** Sees each event first, and returns whether it is the agent's. */
  onAgentEvent?: (event: Event) => boolean;
  /** Fields that the person has typed in and not submitted. */
  edited: Set<Element>;
  listen(): void;
}

declare global {
  var pillionSentinel: Sentinel | undefined;
}

function tell(message: string): void {
  // A script outlives an update of its extension, and then has no id.
  if (chrome.runtime?.id) chrome.runtime.sendMessage(message).catch(() => {});
}

function create(): Sentinel {
  let toldAt = -Infinity;
  const edited = new Set<Element>();
  const markEdited = (field: Element): void => {
    if (edited.size === 0) tell(PERSON_EDITED);
    if (edited.size < MAX_EDITED) edited.add(field);
  };
  const hear = (event: Event): void => {
    if (created.onAgentEvent?.(event) || !event.isTrusted) return;
    const target = event.composedPath()[0] as Element;
    if (event.type === 'input') markEdited(target);
    if (event.type === 'submit') for (const field of edited) if (target.contains(field)) edited.delete(field);
    if (/^(keydown|pointerdown|beforeinput)$/.test(event.type) && event.timeStamp - toldAt > TELL_EVERY_MS) {
      toldAt = event.timeStamp;
      tell(PERSON_ACTIVE);
    }
  };
  const created: Sentinel = {
    edited,
    listen() {
      for (const type of [...POINTER_EVENTS, ...OTHER_EVENTS]) addEventListener(type, hear, true);
    },
  };
  // In a page that was open before the extension, the person may have typed already.
  if (navigator.userActivation.hasBeenActive) {
    for (const field of document.querySelectorAll<HTMLInputElement>('input, textarea')) {
      if (field.value !== field.defaultValue) markEdited(field);
    }
  }
  return created;
}

/**
 * The first listener for input in this document. Put there before the page's scripts, it tells the person's input
 * from an agent's, and lets the guard stop an event before the page hears of it.
 */
export function sentinel(): Sentinel {
  globalThis.pillionSentinel ??= create();
  // `document.open()` removes every listener. Adding one twice does nothing.
  globalThis.pillionSentinel.listen();
  return globalThis.pillionSentinel;
}
