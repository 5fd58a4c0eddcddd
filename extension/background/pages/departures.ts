// A document in the back/forward cache still takes a script and a port. It never answers on that port, not even when
// it comes back.

/** More than the cache holds. */
const REMEMBERED_DOCUMENTS = 12;

/** By tab and document id. */
const stays = new Map<number, Map<string, AbortController>>();

/** Aborts once the tab has left this top document. */
export function departureOf({ tabId, documentId }: { tabId: number; documentId: string }): AbortSignal {
  const documents = stays.get(tabId) ?? new Map<string, AbortController>();
  const stay = documents.get(documentId) ?? new AbortController();
  stays.set(tabId, documents.set(documentId, stay));
  if (documents.size > REMEMBERED_DOCUMENTS) documents.delete(documents.keys().next().value ?? '');
  return stay.signal;
}

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId, transitionQualifiers }) => {
  const documents = frameId === 0 ? stays.get(tabId) : undefined;
  // An error page comes with no commit, so a return may be the first sign that a document was away.
  const isReturn = transitionQualifiers.includes('forward_back');
  for (const [id, stay] of documents ?? []) if (id !== documentId || isReturn) stay.abort();
  if (documents?.get(documentId)?.signal.aborted) documents.delete(documentId);
});
chrome.tabs.onRemoved.addListener((tabId) => stays.delete(tabId));
