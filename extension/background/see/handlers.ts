import type { PageText } from '../../../shared/commands/results.ts';
import type { seeingCommands } from '../../../shared/commands/seeing.ts';
import { Failure } from '../../../shared/failure.ts';
import { costOf } from '../../../shared/page/cost.ts';
import { BUDGETS } from '../../../shared/page/see.ts';
import { folded } from '../../../shared/page/wording.ts';
import type { Handlers, Job } from '../job.ts';
import { seenFrames, pageOf } from '../pages/frames.ts';
import { callSee } from './call.ts';
import { screenshot } from './screenshot.ts';
import { readPage, settled } from './view.ts';
import { waitFor } from './wait.ts';

const WAIT_SECONDS = 10;

/** The result's first line repeats the start of the title and the address. */
function viewBudget({ tab: { title = '', url = '' } }: Job): number {
  return BUDGETS.view - costOf(title.slice(0, 100) + url.slice(0, 300));
}

function noting(result: PageText, note: string | false): PageText {
  return note ? { ...result, notes: [...(result.notes ?? []), note] } : result;
}

function orElse(result: PageText, note: string): PageText {
  return noting(result, result.text === '' && !result.notes?.length && note);
}

function refuseBlank(...texts: (string | undefined)[]): void {
  if (texts.some((text) => text !== undefined && !folded(text))) {
    throw new Failure('invalid_arguments', 'The text is only spaces. Give the words to look for.');
  }
}

async function readSelection(job: Job): Promise<PageText> {
  const frames = await seenFrames(job, await pageOf(job));
  const selections = await Promise.all(
    frames.map((frame) => callSee(job, frame, 'selection', { budget: viewBudget(job) })),
  );
  const { url = '', title = '' } = selections[0] ?? {};
  const { text = '', cut = false } = selections.find((selection) => selection.text) ?? {};
  return noting({ url, title, text }, cut && 'The selection goes on. browser_read has the rest.');
}

export const seeingHandlers: Handlers<keyof typeof seeingCommands> = {
  async browser_snapshot(input, job) {
    const { full } = input;
    const view = await readPage(job, { form: 'snapshot', full, budget: full ? BUDGETS.whole : viewBudget(job) }, input);
    return noting(orElse(view, 'There is nothing to see here.'), !job.tab.active && 'The tab is hidden.');
  },
  async browser_read(input, job) {
    const read = await readPage(job, { form: 'markdown', budget: viewBudget(job) }, input);
    return orElse(read, 'There is no text here. Try browser_snapshot.');
  },
  async browser_find({ text, cursor }, job) {
    refuseBlank(text);
    const found = await readPage(job, { form: 'snapshot', find: text, budget: BUDGETS.find }, { cursor });
    return orElse(found, 'No match. Try fewer words, or scroll if the page loads more.');
  },
  browser_selection: async (_, job) => orElse(await settled(() => readSelection(job)), 'Nothing is selected.'),
  async browser_wait_for({ text, textGone, target, timeout = WAIT_SECONDS }, job) {
    if ((text ?? textGone ?? target) === undefined) {
      throw new Failure('invalid_arguments', 'Say what to wait for: text, textGone or target.');
    }
    refuseBlank(text, textGone);
    return waitFor(job, { text, textGone, target }, timeout);
  },
  browser_take_screenshot: screenshot,
};
