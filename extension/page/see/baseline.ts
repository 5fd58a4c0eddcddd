import { parentOf, shadowOf } from '../core/tree.ts';

/** The most elements that are looked at before an action: around its target, then from the top of the page. */
const NEAR = 400;
const FROM_TOP = 300;
const SEEN = { opacityProperty: true, visibilityProperty: true };
/** Panels that slide away or fold up. Measuring every element would cost too much. */
const PANELS = /^(?:div|nav|aside|section|ul|form|dialog)$/;
const SEALED = /^(?:svg|pre|code|select|script|style|head)$/;

export type Presence = 'absent' | 'faint' | 'folded' | 'shown';

/** A quick guess that tells when to look closer. */
export function presenceOf(element: Element): Presence {
  if (!element.checkVisibility(SEEN)) return element.checkVisibility() ? 'faint' : 'absent';
  if (!PANELS.test(element.localName)) return 'shown';
  const { width, height, left, right } = element.getBoundingClientRect();
  return width <= 1 || height <= 1 || right <= 0 || left >= innerWidth ? 'folded' : 'shown';
}

/** It never leaves the page. */
export function fieldState(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  const { value, checked, indeterminate } = field as HTMLInputElement;
  return `${checked} ${indeterminate} ${field.matches(':user-invalid')} ${value}`;
}

/** What mutation records cannot tell afterwards: what was drawn, and what the fields held. */
export interface Baseline {
  presence: Map<Element, Presence>;
  fields: Map<Element, string>;
  shadowRoots: ShadowRoot[];
}

const MOST_FIELDS = 1000;

/** Its cost is bounded, however large the page. */
export function takeBaseline(near: Element | undefined): Baseline {
  const baseline: Baseline = { presence: new Map(), fields: new Map(), shadowRoots: [] };
  const { presence, fields, shadowRoots } = baseline;
  const spread = (start: Element, count: number): void => {
    const queue = new Set([start]);
    const enqueue = (element: Element | undefined): void => {
      if (element) queue.add(element);
    };
    const enqueueChildren = (parent: ParentNode): void => {
      // Pages put dialogs and toasts last, so a long list gives both its ends.
      let [first, last] = [parent.firstElementChild, parent.lastElementChild];
      for (let pairs = 0; first && last && pairs < 60; pairs++) {
        enqueue(first);
        enqueue(last);
        if (first === last || first.nextElementSibling === last) break;
        [first, last] = [first.nextElementSibling, last.previousElementSibling];
      }
    };
    let outermost = start;
    for (const element of queue) {
      if (count-- === 0) break;
      const isNew = !presence.has(element);
      if (isNew) presence.set(element, presenceOf(element));
      if (element === outermost) {
        outermost = parentOf(element) ?? element;
        for (const next of [element.nextElementSibling, element.previousElementSibling, outermost])
          enqueue(next ?? undefined);
      }
      if (isNew && /^(?:input|select|textarea)$/.test(element.localName)) fields.set(element, fieldState(element));
      if (SEALED.test(element.localName)) continue;
      const shadow = shadowOf(element);
      if (shadow && isNew) shadowRoots.push(shadow);
      if (presence.get(element) === 'absent' && getComputedStyle(element).display !== 'contents') continue;
      if (shadow) enqueueChildren(shadow);
      enqueueChildren(element);
    }
  };
  if (near?.isConnected) spread(near, NEAR);
  if (!near || presence.size >= NEAR) spread(document.documentElement, near ? FROM_TOP : NEAR + FROM_TOP);
  const all = document.querySelectorAll('input:not([type=hidden]),select,textarea');
  for (const field of Array.prototype.slice.call(all, 0, MOST_FIELDS) as Element[]) {
    if (!fields.has(field)) fields.set(field, fieldState(field));
  }
  return baseline;
}
