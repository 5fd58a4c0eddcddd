import { Failure } from '../../../shared/failure.ts';
import { refIn } from '../../../shared/page/core.ts';
import { folded, shortened } from '../../../shared/page/wording.ts';
import { nameOf } from './names.ts';
import { inOnePass } from './pass.ts';
import { describe, elementOfRef } from './refs.ts';
import { declaredRole, roleOf } from './roles.ts';
import { isSeen, lookOf } from './seen.ts';
import { bySelector } from './selectors.ts';
import { visibleText } from './text.ts';
import { labelsOf, parentOf, queryAll } from './tree.ts';

const CANDIDATES = 8;
const PLAYWRIGHT_TEXT = /^text=(["']?)(.+)\1$/;
const ROLE_AND_NAME = /^([a-z]+) +["“]((?:[^"\\]|\\.)*)["”]$/;

function isOffered(element: Element): boolean {
  return isSeen(element) || (element instanceof HTMLInputElement && labelsOf(element).some(isSeen));
}

/** Exact names win; failing that, the name may be a part. */
function byName(elements: Element[], name: string, read: (element: Element) => string): Element[] {
  const wanted = folded(name);
  const named = elements.map((element) => ({ element, name: folded(read(element)) }));
  const exact = named.filter((candidate) => candidate.name === wanted && isOffered(candidate.element));
  const words = new RegExp(`(?<![\\p{L}\\d])${wanted.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\d])`, 'u');
  const found =
    exact.length > 0 || !wanted
      ? exact
      : named.filter((candidate) => words.test(candidate.name) && isOffered(candidate.element));
  return found.map(({ element }) => element);
}

/** The ancestors of an element up to the block whose line it is in. */
function lineAround(element: Element): Element[] {
  const parent = lookOf(element)?.paint.inline && parentOf(element);
  return parent ? [parent, ...lineAround(parent)] : [];
}

function innermostOf(elements: Element[]): Element[] {
  const outer = new Set<Element>();
  for (const element of elements) {
    for (let parent = parentOf(element); parent && !outer.has(parent); parent = parentOf(parent)) outer.add(parent);
  }
  return elements.filter((element) => !outer.has(element));
}

function byRole(role: string, name: string): Element[] {
  const all = queryAll('*');
  if (role === 'text') {
    const word = folded(name).split(' ')[0] ?? '';
    const holders = all.filter((element) =>
      [...element.childNodes].some((node) => node instanceof Text && folded(node.data).includes(word)),
    );
    const read = (element: Element): string => visibleText(element, 2000);
    let found = byName(holders, name, read);
    // The words may run on beyond the element that holds the first, as in `<b>Show</b> more`.
    if (found.length === 0) found = byName([...new Set(holders.flatMap(lineAround))], name, read);
    return innermostOf(found);
  }
  const read = role === 'clickable' ? roleOf : declaredRole;
  return byName(
    all.filter((element) => read(element) === role),
    name,
    (element) => nameOf(element, role),
  );
}

/** Everything that a target could mean. */
export function matchTarget(target: string): Element[] {
  return inOnePass(() => {
    const ref = refIn(target);
    if (ref) return [elementOfRef(ref.node)];
    const words = PLAYWRIGHT_TEXT.exec(target.trim())?.[2];
    if (words) return byRole('text', words);
    const [, role, name] = ROLE_AND_NAME.exec(target.trim()) ?? [];
    return role ? byRole(role, (name ?? '').replace(/\\(.)/g, '$1')) : bySelector(target.trim());
  });
}

/** The one element that a ref, a CSS selector or `role "name"` means in this frame. Unseen matches give way to seen ones. */
export function resolveTarget(target: string): Element {
  return inOnePass(() => {
    const matches = matchTarget(target);
    const seen = matches.length > 1 ? matches.filter(isSeen) : matches;
    const [only] = seen;
    if (only && seen.length === 1) return only;
    const shown = shortened(target, 200);
    if (matches.length === 0) {
      throw new Failure('target_not_found', `Nothing matches ${shown}. Use browser_find or take a snapshot.`);
    }
    const candidates = seen.slice(0, CANDIDATES).map((element) => {
      const role = roleOf(element);
      return `\n${describe(element, role, nameOf(element, role) || (role ? '' : visibleText(element, 60)))}`;
    });
    const advice = only ? `Use one ref:${candidates.join('')}` : 'None of them is visible. Take a snapshot.';
    throw new Failure('ambiguous_target', `${matches.length} elements match ${shown}. ${advice}`);
  });
}
