import { Failure } from '../../../shared/failure.ts';
import { quoted } from '../../../shared/page/wording.ts';
import { nameOf } from './names.ts';
import { CONTROL_ROLES, FIELD_ROLES, roleOf } from './roles.ts';
import { isSeen } from './seen.ts';

/** An element as the agent was told of it. */
interface Entry {
  number: number;
  role: string;
  name: string;
  element: WeakRef<Element>;
}

const SWEEP_EVERY = 20_000;

const byNumber = new Map<number, Entry>();
let byElement = new WeakMap<Element, Entry>();
let prefix = 'e';
let next = 1;

export function continueRefs(frame: number, from: number): void {
  prefix = frame === 0 ? 'e' : `f${frame}e`;
  next = Math.max(next, from);
}

export function nextRef(): number {
  return next;
}

export function takeNumber(): number {
  return next++;
}

export function forgetRefs(): void {
  byNumber.clear();
  byElement = new WeakMap();
}

/** A control that now says something else is another control. A field's label often grows by its value or an error. */
function isRelabelled(entry: Entry, role: string, name: string): boolean {
  if (!CONTROL_ROLES.has(entry.role)) return false;
  if (FIELD_ROLES.has(entry.role) && FIELD_ROLES.has(role)) {
    const [shorter = '', longer = ''] = [name, entry.name].sort((a, b) => a.length - b.length);
    return !longer.startsWith(shorter) || (longer !== shorter && /^\d/.test(longer.slice(shorter.length)));
  }
  return entry.role !== role || entry.name !== name;
}

export function refOf(element: Element, role = roleOf(element), name = nameOf(element, role)): string {
  let entry = byElement.get(element);
  if (!entry || isRelabelled(entry, role, name) || CONTROL_ROLES.has(role) !== CONTROL_ROLES.has(entry.role)) {
    if (next % SWEEP_EVERY === 0) {
      for (const [number, old] of byNumber) if (!old.element.deref()) byNumber.delete(number);
    }
    entry = { number: next++, role, name, element: new WeakRef(element) };
    byElement.set(element, entry);
    byNumber.set(entry.number, entry);
  }
  return prefix + entry.number;
}

/** Such as `button "Save" e4`. */
export function describe(element: Element, role = roleOf(element), name = nameOf(element, role)): string {
  return `${role || element.localName.replace(/[^a-z\d-]/g, '')} ${quoted(name)} ${refOf(element, role, name)}`;
}

export function elementOfRef(number: number): Element {
  const entry = byNumber.get(number);
  const element = entry?.element.deref();
  if (!entry || !element?.isConnected) {
    const cause = number >= next ? 'was never given out in this tab' : 'is no longer on this page';
    throw new Failure('stale_ref', `${prefix}${number} ${cause}. Take a new snapshot.`);
  }
  if (!CONTROL_ROLES.has(entry.role)) return element;
  const role = entry.role === 'clickable' ? entry.role : roleOf(element);
  // What is hidden has no name to compare, and actions refuse it anyway.
  if (!isRelabelled(entry, role, nameOf(element, role)) || !isSeen(element)) return element;
  throw new Failure(
    'stale_ref',
    `${prefix}${number} was ${entry.role} ${quoted(entry.name)}, and is now ${describe(element)}. Use the new ref if you still mean it.`,
  );
}
