import type { PageHandlers } from '../../../shared/page/core.ts';
import type { SeeOps } from '../../../shared/page/see.ts';
import { frameNumberOf } from '../core/frames.ts';
import { inOnePass } from '../core/pass.ts';
import { ownerAt } from './cursors.ts';
import { outline } from './outline.ts';
import { conceal, reveal, scene } from './scene.ts';
import { selection } from './selection.ts';
import { identity, view } from './view.ts';
import { check, endWatch, nextMutation } from './waiting.ts';

export const seeOps: PageHandlers<SeeOps> = {
  view: (request) => inOnePass(() => view(request)),
  frameAt({ cursor }) {
    const owner = ownerAt(cursor);
    return (owner && frameNumberOf(owner)) ?? null;
  },
  outline: ({ budget }) => inOnePass(() => outline(budget)),
  selection: ({ budget }) => ({ ...identity(), ...inOnePass(() => selection(budget)) }),
  check: ({ watch, ...condition }) => inOnePass(() => check(watch, condition)),
  nextMutation: ({ watch }) => nextMutation(watch).then(() => null),
  endWatch: ({ watch, report }) => ({ ...identity(), text: endWatch(watch, report) }),
  reveal: ({ target }) => reveal(target),
  scene: ({ target, labels }) => inOnePass(() => scene(target, labels)),
  painted: () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(null)))),
  conceal(input) {
    inOnePass(() => conceal(input?.except));
    return null;
  },
};
