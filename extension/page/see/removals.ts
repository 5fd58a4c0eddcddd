/** Longer than the browser takes to put a change on the screen. */
const DRAWING_MS = 250;

let changedAt = Infinity;

export function watchRemovals(): void {
  const note = (): void => void (changedAt = performance.now());
  note();
  new MutationObserver(note).observe(document, { subtree: true, childList: true });
}

/** Whether the screen may still show an element that has left the document. */
export function mayShowRemoved(): boolean {
  return performance.now() - changedAt < DRAWING_MS;
}
