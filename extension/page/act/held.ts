import { Failure } from '../../../shared/failure.ts';
import type { Held } from '../../../shared/page/act.ts';

const elements: Element[] = [];

export function hold(element: Element): Held {
  const known = elements.indexOf(element);
  return known < 0 ? elements.push(element) - 1 : known;
}

export function heldElement(held: Held): Element {
  const element = elements[held];
  if (!element) throw new Failure('page_changed', 'The page changed during the action. Take a snapshot.');
  return element;
}

export function releaseAll(): void {
  elements.length = 0;
}
