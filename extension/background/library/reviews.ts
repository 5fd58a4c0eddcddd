import { Failure } from '../../../shared/failure.ts';
import type { Proposal } from '../../../shared/library/proposal.ts';
import {
  describeFeedback,
  planOf,
  reviewOf,
  type Counts,
  type Review,
  type ReviewAction,
} from '../../../shared/library/review.ts';
import { proseRedactor } from '../../../shared/privacy/library-state.ts';
import { editAtLength, editByHand } from './editor.ts';
import { addNews, giveVerdict } from './outcomes.ts';
import { readPrivacy } from './privacy.ts';
import { savedLibrary } from './root.ts';
import { lasting, passing } from './storage.ts';

// Everything here must be called within `inTurn`.

const OUTDATED = new Failure('proposal_gone', 'That proposal has been replaced or closed, so nothing was done.');

export async function openReview(about: Pick<Review, 'id' | 'proposer' | 'by'>, proposal: Proposal): Promise<void> {
  const previous = await passing.read('review');
  const review = reviewOf(about, proposal, await savedLibrary(), previous);
  await passing.write('review', review);
  if (previous) await giveVerdict(previous, { kind: 'replaced' });
  await giveVerdict(review, { kind: 'open' });
}

export async function closeReview(review: Review): Promise<void> {
  await giveVerdict(review, { kind: 'dismissed' });
  await passing.remove('review');
}

async function reverse(kind: 'undo' | 'redo', reviewId: string): Promise<Counts | undefined> {
  const [applied, reversal] = await Promise.all([passing.read('applied'), passing.read('reversal')]);
  if (applied?.id !== reviewId || !reversal) throw OUTDATED;
  // A second click, or one in another window, finds it done.
  if (applied.isUndone === (kind === 'undo')) return undefined;
  if (kind === 'redo')
    return editAtLength({ kind: 'apply', plan: reversal.plan }, { snapshot: 'Before redo', reviewId });
  // The tabs may have been closed since, and then these bookmarks are all that is left of them.
  await editAtLength({ kind: 'undo', change: reversal.change }, { snapshot: 'Before undo', reviewId });
  return undefined;
}

async function fileAsked(review: Review, url: string, path: string[]): Promise<void> {
  const asked = review.questions.find((question) => question.url === url);
  if (!asked) throw OUTDATED;
  await editByHand({ kind: 'file', pages: [asked], to: path });
  const others = <Entry extends { url: string }>(entries: Entry[]): Entry[] =>
    entries.filter((each) => each.url !== url);
  const folders = review.folders.flatMap((folder) => {
    const tabs = others(folder.tabs);
    return tabs.length > 0 || folder.tabs.length === 0 ? [{ ...folder, tabs }] : [];
  });
  const rest = { ...review, folders, questions: others(review.questions), removals: others(review.removals) };
  await passing.write('review', rest);
}

/** The answer goes to an agent, so it is redacted as the state that the agent read was. */
async function answerAgent(review: Review, message: string): Promise<void> {
  const shown = await lasting.read(`shown.${review.by}`);
  if (!shown) throw OUTDATED;
  await giveVerdict(review, { kind: 'answered', text: proseRedactor(shown, await readPrivacy())(message) });
  await passing.write('review', { ...review, isAnswered: true });
}

export async function actOnReview(action: ReviewAction): Promise<Counts | undefined> {
  const { id } = action;
  if (action.kind === 'undo' || action.kind === 'redo') return reverse(action.kind, id);
  if (action.kind === 'forget') {
    if ((await passing.read('applied'))?.id === id) await passing.remove('applied', 'reversal');
    return undefined;
  }
  const review = await passing.read('review');
  if (review?.id !== id) throw OUTDATED;
  if (action.kind === 'apply') {
    return editAtLength({ kind: 'apply', plan: planOf(review, action) }, { snapshot: 'Before apply', reviewId: id });
  }
  if (action.kind === 'file') await fileAsked(review, action.url, action.path);
  else if (action.kind === 'answer') await answerAgent(review, describeFeedback(action.feedback));
  else await closeReview(review);
  if (action.kind === 'dismiss') await addNews('The person dismissed the proposal.');
  return undefined;
}
