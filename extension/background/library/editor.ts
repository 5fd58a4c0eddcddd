import { Failure, messageOf } from '../../../shared/failure.ts';
import { runEdit, type LongEdit, type ManualEdit } from '../../../shared/library/edits.ts';
import type { Counts } from '../../../shared/library/review.ts';
import { Shelf } from '../../../shared/library/shelf.ts';
import type { Journal } from '../../../shared/library/stored.ts';
import type { Library } from '../../../shared/library/tree.ts';
import { changeBetween, undo, type Change } from '../../../shared/library/undo.ts';
import { noteOutcome } from './outcomes.ts';
import { openLibrary, saveLibrary } from './root.ts';
import { takeSnapshot } from './snapshots.ts';
import { lasting } from './storage.ts';

// Everything here must be called within `inTurn`.

async function rollBack(before: Library, error: unknown): Promise<never> {
  const present = await openLibrary();
  const shelf = new Shelf(present, chrome.bookmarks);
  if (present.tree.id === before.tree.id) await undo(shelf, changeBetween(before, present));
  await saveLibrary(shelf.library);
  if (error instanceof Failure) throw error;
  throw new Failure('edit_failed', `The browser refused a change, so all was put back. It said: ${messageOf(error)}`);
}

export async function editByHand(edit: ManualEdit): Promise<Change> {
  const before = await openLibrary();
  const shelf = new Shelf(before, chrome.bookmarks);
  if (edit.kind === 'delete' && shelf.node(edit.id).children) await takeSnapshot(before, 'Before deleting a folder');
  await runEdit(shelf, before, edit).catch((error: unknown) => rollBack(before, error));
  const after = shelf.library;
  await saveLibrary(after);
  return changeBetween(before, after);
}

async function finish(journal: Journal, present: Library): Promise<Counts> {
  const { edit, before } = journal;
  try {
    const shelf = new Shelf(present, chrome.bookmarks);
    const counts = await runEdit(shelf, before, edit).catch((error: unknown) => rollBack(before, error));
    const after = shelf.library;
    await saveLibrary(after);
    await noteOutcome(journal, after, counts);
    return counts;
  } finally {
    await lasting.remove('journal');
  }
}

/** Writes the edit down first, so that a worker or a browser that dies half way finishes it at its next start. */
export async function editAtLength(edit: LongEdit, about: { snapshot?: string; reviewId?: string }): Promise<Counts> {
  const before = await openLibrary();
  if (about.snapshot) await takeSnapshot(before, about.snapshot, edit.kind === 'restore');
  const journal = { edit, before, reviewId: about.reviewId };
  await lasting.write('journal', journal);
  return finish(journal, before);
}

export async function finishInterruptedEdit(): Promise<void> {
  const journal = await lasting.read('journal');
  if (journal) await finish(journal, await openLibrary());
}
