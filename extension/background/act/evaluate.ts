import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { ActionReport } from '../../../shared/commands/results.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import type { Job } from '../job.ts';
import { pageChanged } from '../pages/link.ts';
import { pageOf } from '../pages/frames.ts';
import { perform } from './perform.ts';
import type { Scene } from './scene.ts';

const SCRIPT_MS = 25_000;
const INLINE_CHARACTERS = 12_000;

interface Evaluated {
  result: { type: string; value?: unknown; description?: string };
  exceptionDetails?: { text: string; exception?: { description?: string; value?: unknown } };
}

/** The approval was for one site, so the script checks that it has not been handed to the next page. */
function expressionFor(source: string, origin: string, eventName: string): string {
  return `((run) => {
    if (location.origin !== ${JSON.stringify(origin)}) throw new Error('The tab moved to another site');
    let element;
    addEventListener('${eventName}:element', (event) => (element = event.composedPath()[0]), { capture: true, once: true });
    dispatchEvent(new Event('${eventName}'));
    const value = run();
    return typeof value === 'function' ? value(element) : value;
  })(() => (${source.trim().replace(/;$/, '')}\n))`;
}

async function run(scene: Scene, expression: string): Promise<Evaluated> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    reject,
    SCRIPT_MS,
    new Failure('outcome_unknown', 'The script is still running after 25 s.'),
  );
  // `timeout` ends a script that computes for ever; one that waits for ever needs the timer.
  const params = { expression, awaitPromise: true, returnByValue: true, timeout: SCRIPT_MS };
  const sent = scene.trusted?.send<Evaluated>('Runtime.evaluate', params).catch((error: unknown) => {
    if (/navigated or closed|context was destroyed/i.test(messageOf(error))) throw pageChanged();
    throw new Failure('script_error', `The script ran, but gave no result (${messageOf(error)}). Return plain data.`);
  });
  try {
    return await scene.unlessDialog(Promise.race([sent ?? late, late]));
  } finally {
    clearTimeout(timer);
  }
}

export function evaluate({ function: source, target }: InputOf<'browser_evaluate'>, job: Job): Promise<ActionReport> {
  return perform(job, true, async (scene) => {
    const top = await pageOf(job);
    const eventName = `pillion:${crypto.randomUUID()}`;
    await scene.enter(top, () => scene.call(top, 'begin', { turn: scene.turn }));
    if (target !== undefined) {
      await scene.enterAt(target, async (frame) => {
        if (frame.parent)
          throw new Failure('unsupported', 'Scripts run in the top frame only. Open the frame in a tab.');
        await scene.call(frame, 'lend', { target, eventName });
        return {};
      });
    }
    scene.land();
    const { result, exceptionDetails } = await run(scene, expressionFor(source, new URL(top.url).origin, eventName));
    if (exceptionDetails) {
      const { exception, text } = exceptionDetails;
      const cause = exception?.description ?? JSON.stringify(exception?.value) ?? text;
      throw new Failure('script_error', `The script threw: ${cause.slice(0, 1000)}`);
    }
    const text = JSON.stringify(result.value) ?? result.description ?? result.type;
    scene.text = text.slice(0, INLINE_CHARACTERS);
    if (text.length <= INLINE_CHARACTERS) return;
    const { path } = await job.saveFile('result.json', 'application/json', new Blob([text]));
    scene.notes.push(`The result was cut. All ${text.length} characters are in ${path}`);
  });
}
