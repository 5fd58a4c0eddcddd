import type { PageHandlers } from '../../../shared/page/core.ts';
import type { SeeOps } from '../../../shared/page/see.ts';
import { toolsNote } from '../apps/discovery.ts';
import { frameNumberOf } from '../core/frames.ts';
import { inOnePass } from '../core/pass.ts';
import { ownerAt } from './cursors.ts';
import { outline } from './outline.ts';
import { conceal, reveal, scene } from './scene.ts';
import { selection } from './selection.ts';
import { identity, view } from './view.ts';
import { check, endWatch, nextMutation } from './waiting.ts';

export const seeOps: PageHandlers<SeeOps> = {
  async view(request) {
    const isWholePage = window === top && typeof request.start === 'string' && !request.target && !request.find;
    const note = isWholePage ? await toolsNote() : undefined;
    const stretch = inOnePass(() => view(request));
    return note ? { ...stretch, notes: [...stretch.notes, note] } : stretch;
  },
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
