import { costOf } from '../../../shared/page/cost.ts';
import { shortened } from '../../../shared/page/wording.ts';
import { nameOf } from '../core/names.ts';
import { describe } from '../core/refs.ts';
import { REGION_ROLES, declaredRole } from '../core/roles.ts';
import { isSeen } from '../core/seen.ts';
import { visibleText } from '../core/text.ts';
import { matches, queryAll } from '../core/tree.ts';
import { headingLevel } from './structure.ts';
import type { Part } from './walk.ts';

const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
const LANDMARKS = 'main,nav,aside,form,table,footer,iframe,[role=main],[role=navigation],[role=grid]';
const DIALOGS = 'dialog[open],[role=dialog],[role=alertdialog]';
/** About what a line of the outline costs. */
const LINE = 16;

function entryFor(element: Element): string | undefined {
  const role = declaredRole(element);
  if (!(REGION_ROLES.has(role) || role === 'heading' || role === 'iframe') || !isSeen(element)) return undefined;
  const name = role === 'heading' ? visibleText(element, 60) : shortened(nameOf(element, role), 60);
  return name || role !== 'heading' ? describe(element, role, name) : undefined;
}

/** The page's chief headings and regions, each with a ref to snapshot. A long list is thinned out evenly. */
export function outline(budget: number): string {
  const selector = `${HEADINGS},${LANDMARKS},${DIALOGS}`;
  const light = [...document.querySelectorAll(selector)].filter(
    (element) => !matches(element, DIALOGS) || isSeen(element),
  );
  const all = light.length > 0 ? light : queryAll(selector);
  const rank = (element: Element): number =>
    matches(element, HEADINGS)
      ? headingLevel(element)
      : matches(element, `main,[role=main],${DIALOGS}`)
        ? 1
        : matches(element, 'table')
          ? 3.5
          : 2.5;
  const room = Math.floor(budget / LINE);
  const chosen = new Set<Element>();
  for (const [, group] of [...Map.groupBy(all, rank)].sort(([a], [b]) => a - b)) {
    const left = room - chosen.size;
    if (group.length > left && chosen.size > room / 2) continue;
    const step = Math.max(1, group.length / left);
    for (let index = 0; index < group.length; index += step) chosen.add(group[Math.floor(index)] as Element);
  }
  let lines = all.filter((element) => chosen.has(element)).flatMap((element) => entryFor(element) ?? []);
  while (costOf(lines.join('\n')) > budget)
    lines = lines.filter((_, index) => index % 4 !== 3 && index !== lines.length - 1);
  return lines.join('\n');
}

/** A heading stands for its section: everything up to the next heading that is at least as high. */
export function partFor(target: Element): Part {
  if (!matches(target, HEADINGS)) return { root: target };
  const scope = target.getRootNode() as Document | ShadowRoot;
  const headings = [...scope.querySelectorAll(HEADINGS)];
  const until = headings
    .slice(headings.indexOf(target) + 1)
    .find((next) => headingLevel(next) <= headingLevel(target) && isSeen(next));
  const whole = scope instanceof ShadowRoot ? scope.host : document.documentElement;
  return { root: target.closest('main,[role=main],dialog,[role=dialog],nav,aside') ?? whole, first: target, until };
}
