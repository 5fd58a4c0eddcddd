import { readPaint, staysInFlow, type Paint } from './paint.ts';
import { oncePerPass } from './pass.ts';
import { findExceptions, ruleCount, type Exceptions } from './rules.ts';

/**
 * Reading styles is most of the cost of a long page. Twins have the same tag, classes and inline style, and parents that are twins
 * too. The cascade gives them the same style unless a rule picks by position, state, id or attribute, and those rules
 * are tested on each element. So one reading serves them all, within one pass.
 */
export interface Twins {
  paint: Paint;
  members: number;
  /** A selector for the elements that only look like members. */
  exceptions?: string;
  /** By tag, then by classes. */
  children?: Map<string, Map<string, Twins>>;
}

/** The browser's own sheet styles these by tag alone. */
const TAGS = new Set(
  'a b cite code dd div dl dt em h1 h2 h3 h4 i li ol p pre section small span strong sub sup tbody td th tr ul'.split(
    ' ',
  ),
);
const STYLES_NOTHING = /^(?:title|role|rel|target|scope|colspan|tabindex|data-|aria-)/;
/** Scanning the rules pays only once a pass has read this many styles, and more on pages with many rules. */
const WORTH_IT = 60;
/** From this many twins on, it is cheaper to prove that none can have moved than to measure each. */
const MANY = 3;

const state = oncePerPass((): { reads: number; needed?: number; exceptions?: Exceptions } => ({ reads: 0 }));

function alone(element: Element): Twins {
  const pass = state();
  if (++pass.reads === WORTH_IT) pass.needed = WORTH_IT + 1 + Math.floor(ruleCount() / 4);
  if (pass.reads === pass.needed) pass.exceptions = findExceptions();
  return { paint: readPaint(element), members: 1 };
}

function keyOf(element: Element, attributes: string[], ids: Set<string>): string | undefined {
  let classes = '';
  let rest = '';
  for (const name of attributes) {
    if (name === 'class') classes = element.getAttribute(name) ?? '';
    else if (name === 'href') rest += ' \0href';
    else if (name === 'style') rest += ` \0${element.getAttribute(name)}`;
    else if (name === 'id' ? ids.has(element.id) : !STYLES_NOTHING.test(name)) return undefined;
  }
  return classes + rest;
}

/** `parent` is undefined inside and around shadow roots, whose own sheets are not scanned. */
export function twinsOf(element: Element, tag: string, attributes: string[], parent: Twins | undefined): Twins {
  const { exceptions } = state();
  if (!exceptions || !parent || !TAGS.has(tag) || exceptions.animated.has(element)) return alone(element);
  const key = keyOf(element, attributes, exceptions.ids);
  if (key === undefined) return alone(element);
  let byClasses = (parent.children ??= new Map()).get(tag);
  if (!byClasses) parent.children.set(tag, (byClasses = new Map<string, Twins>()));
  const known: Twins | undefined = byClasses.get(key);
  const selector = known?.exceptions ?? selectorFor(tag, key, exceptions);
  if (selector && element.matches(selector)) return alone(element);
  if (!known) {
    const twins = { paint: readPaint(element), exceptions: selector, members: 1 };
    byClasses.set(key, twins);
    return twins;
  }
  if (++known.members === MANY) known.paint.inFlow = staysInFlow(element, known.paint);
  return known;
}

const joined = oncePerPass(() => new Map<string, string>());

function selectorFor(tag: string, classes: string, { selectors }: Exceptions): string {
  const key = `${tag} ${classes}`;
  let selector = joined().get(key);
  if (selector === undefined) {
    const subjects = ['*', tag, ...classes.split(/\s+/).map((name) => `.${name}`)];
    selector = [...new Set(subjects.flatMap((subject) => selectors.get(subject) ?? []))].join();
    joined().set(key, selector);
  }
  return selector;
}
