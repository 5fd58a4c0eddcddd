import type { actingCommands } from '../../../shared/commands/acting.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Subject } from '../../../shared/page/act.ts';
import type { Handlers } from '../job.ts';
import { pageOf, type Frame } from '../pages/frames.ts';
import { consoleMessages } from './console-log.ts';
import { handleDialog } from './dialogs.ts';
import { drag } from './drag.ts';
import { evaluate } from './evaluate.ts';
import { fill } from './fill.ts';
import { click, hover, press } from './gestures.ts';
import { parseKey, parseModifiers } from './keys.ts';
import { networkRequests } from './network-log.ts';
import { perform } from './perform.ts';
import { upload } from './upload.ts';

function subjectOf({ target, x, y }: { target?: string; x?: number; y?: number }): Subject {
  if (target !== undefined && x === undefined && y === undefined) return { target };
  if (target === undefined && x !== undefined && y !== undefined) return { point: { x, y } };
  throw new Failure('invalid_arguments', 'Give either a target, or both x and y.');
}

export const actingHandlers: Handlers<keyof typeof actingCommands> = {
  browser_click(input, job) {
    const subject = subjectOf(input);
    const options = {
      button: input.button,
      clicks: input.doubleClick ? 2 : 1,
      modifiers: parseModifiers(input.modifiers ?? []),
    };
    return perform(job, input.trusted, (scene) => click(scene, subject, options));
  },

  async browser_hover({ target, trusted }, job) {
    const report = await perform(job, trusted, (scene) => hover(scene, target));
    if (!report.synthetic || report.text || report.effects || report.dialog) return report;
    throw new Failure(
      'needs_trusted_input',
      'The page did not react, and synthetic input cannot set off CSS :hover. Click the target, or focus it with a key.',
    );
  },

  browser_type: ({ target, text, submit, slowly, trusted }, job) =>
    perform(job, trusted, (scene) => fill(scene, [{ target, value: text }], { submit, slowly })),

  browser_fill_form({ fields, trusted }, job) {
    const entries = fields.map(({ target, value }) => ({ target, value: String(value), picks: true }));
    return perform(job, trusted, (scene) => fill(scene, entries, { blur: true }));
  },

  browser_select_option: ({ target, values, trusted }, job) =>
    perform(job, trusted, (scene) => fill(scene, [{ target, value: values }], {})),

  browser_press_key({ key, target, trusted }, job) {
    const stroke = parseKey(key);
    return perform(job, trusted, (scene) =>
      press(scene, target === undefined ? { focused: true } : { target }, stroke),
    );
  },

  browser_drag: ({ startTarget, endTarget, trusted }, job) =>
    perform(job, trusted, (scene) => drag(scene, startTarget, endTarget)),

  async browser_scroll({ target, direction, pixels, trusted }, job) {
    // Scrolling sends no input. The debugger only gives a hidden tab the frames that its lists draw in.
    const report = await perform(job, job.tab.active ? false : trusted, async (scene) => {
      const input = { turn: scene.turn, target, direction, pixels };
      const scroll = (frame: Frame): ReturnType<typeof scene.call<'scroll'>> => scene.call(frame, 'scroll', input);
      const top = await pageOf(job);
      const scrolled = await (target === undefined
        ? scene.enter(top, () => scroll(top))
        : scene.enterAt(target, scroll));
      scene.notes.push(scrolled.position);
      if (scrolled.wholePage) scene.shows = 'view';
    });
    return { ...report, synthetic: undefined };
  },

  browser_file_upload: ({ target, trusted }, job) => perform(job, trusted, (scene) => upload(scene, target)),
  browser_handle_dialog: handleDialog,
  browser_evaluate: evaluate,
  browser_console_messages: consoleMessages,
  browser_network_requests: networkRequests,
};
