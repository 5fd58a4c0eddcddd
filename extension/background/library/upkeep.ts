import type { Indexed } from '../../../shared/library/requests.ts';
import type { Verdict } from '../../../shared/library/review.ts';
import { bookmarksIn, isFileable } from '../../../shared/library/tree.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { askHub } from '../link/channel.ts';
import { drawMenu } from './menu.ts';
import { findLibrary, saveLibrary } from './root.ts';
import { inTurn, lasting, passing, readSettings } from './storage.ts';

const GATHER_MS = 200;
/** A frame that is too large would cost the link, at every connection. This holds some 40,000 bookmarks. */
const MAX_INDEX_CHARACTERS = LIMITS.deviceFrameBytes / 4;

/** The index that the hub has. */
let told: string | undefined;
let timer: number | undefined;

/** The librarian works without the hub, which is told everything again when it returns. */
const ignore = (): void => undefined;

export async function tellHubStatus(): Promise<void> {
  const [{ excluded, keepPrivate, redact }, review, applied, given = []] = await inTurn(() =>
    Promise.all([readSettings(), passing.read('review'), passing.read('applied'), lasting.read('verdicts')]),
  );
  // A proposal lasts only until the browser exits.
  const verdicts = given.map(([id, verdict]): [string, Verdict] => [
    id,
    verdict.kind === 'open' && id !== review?.id ? { kind: 'lost' } : verdict,
  ]);
  await askHub('library_status', { privacy: { excluded, keepPrivate, redact }, review, applied, verdicts }).catch(
    ignore,
  );
}

async function refresh(): Promise<void> {
  const library = await inTurn(async () => {
    timer = undefined;
    const found = await findLibrary();
    await (found ? saveLibrary(found) : lasting.remove('contents'));
    if (chrome.contextMenus) await drawMenu(found);
    return found;
  });
  let size = 0;
  const bookmarks = (library ? bookmarksIn(library.tree) : [])
    .filter(({ url }) => isFileable(url))
    .map(({ url, title, path }): Indexed => [url, title, path.join('/')])
    .filter((entry) => (size += JSON.stringify(entry).length) <= MAX_INDEX_CHARACTERS);
  const index = JSON.stringify(bookmarks);
  if (index !== told) await askHub('library_index', { bookmarks }).then(() => (told = index), ignore);
}

/** After a change to any bookmark: reconciles, and brings the panel, the context menu and the hub up to date. */
export function refreshSoon(): void {
  timer ??= setTimeout(() => void refresh(), GATHER_MS);
}

export function greetHub(): void {
  if (!chrome.bookmarks) return;
  told = undefined;
  refreshSoon();
  void tellHubStatus();
}
