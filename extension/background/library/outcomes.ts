import { describeCounts, type Counts, type Review, type Verdict } from '../../../shared/library/review.ts';
import type { Journal } from '../../../shared/library/stored.ts';
import type { Library } from '../../../shared/library/tree.ts';
import { changeBetween, changedAnything } from '../../../shared/library/undo.ts';
import { lasting, passing } from './storage.ts';

const KEPT = 20;

/** The model hears it with the person's next message. */
export async function addNews(news: string): Promise<void> {
  await passing.write('news', [...((await passing.read('news')) ?? []), news].slice(-KEPT));
}

/** An agent's ticket ends with the first verdict on its proposal. */
export async function giveVerdict({ id, proposer }: Review, verdict: Verdict): Promise<void> {
  if (proposer !== 'agent') return;
  const verdicts = new Map(await lasting.read('verdicts'));
  if ((verdicts.get(id)?.kind ?? 'open') !== 'open') return;
  await lasting.write('verdicts', [...verdicts.set(id, verdict)].slice(-KEPT));
}

/** What follows from applying, undoing or redoing a proposal. */
export async function noteOutcome(
  { edit, before, reviewId: id }: Journal,
  after: Library,
  counts: Counts,
): Promise<void> {
  if (id === undefined) return;
  const [review, applied] = await Promise.all([passing.read('review'), passing.read('applied')]);
  if (edit.kind !== 'apply') {
    if (applied) await passing.write('applied', { ...applied, isUndone: true });
    return addNews('The person undid the last apply.');
  }
  const change = changeBetween(before, after);
  const isRedo = applied?.id === id;
  if (isRedo || changedAnything(change)) {
    await passing.write('reversal', { plan: edit.plan, change });
    await passing.write('applied', { id, counts, isUndone: false });
  }
  if (review?.id === id) {
    await giveVerdict(review, { kind: 'applied', counts });
    await passing.remove('review');
  }
  await addNews(`The person ${isRedo ? 'redid the last apply' : 'applied a proposal'}: ${describeCounts(counts)}.`);
}
