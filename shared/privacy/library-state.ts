import type { Origins } from '../library/proposal.ts';
import type { OpenPage } from '../library/tabs.ts';
import {
  bookmarksIn,
  foldersIn,
  isFileable,
  urlKey,
  type Library,
  type LibraryNode,
  type Page,
} from '../library/tree.ts';
import type { KeptBack, KeptBackReason } from './library-exclusion.ts';
import { aliasesFor, mapBack } from './library-mapping.ts';
import { KEPT_BACK, redactAddress, redactTitle, redactWords } from './library-redaction.ts';

const DAY = 86_400_000;
const MAX_TITLE = 200;

export type Scope = 'unsorted' | 'tabs' | 'library';

/** All that a model is told of tabs and bookmarks. */
export interface SentState {
  openTabs: { title: string; url: string; sorted: boolean; pinned?: true }[];
  existingFolders: { path: string; bookmarks: number; note?: string }[];
  existingBookmarks?: { url: string; title: string; folder: string; source: string; addedDaysAgo?: number }[];
  removedByUser: { url: string; removedFromFolder: string }[];
}

interface SentItem extends Page {
  sentUrl: string;
  sentTitle: string;
  isBookmark: boolean;
}

/** What is sent, and what it stands for. Only `state` leaves the device. */
export interface Disclosure {
  state: SentState;
  items: SentItem[];
  keptBack: (Page & { reason: KeptBackReason })[];
  folders: [sent: string, real: string[]][];
}

export interface Privacy {
  keptBack: KeptBack;
  redact: boolean;
}

function titleFor(page: Page, { keptBack, redact }: Privacy): string {
  return redactTitle(page, redact, keptBack).slice(0, MAX_TITLE).toWellFormed();
}

/** A folder that holds nothing but pages that are kept back would give them away by its name. */
function hiddenFolders(tree: LibraryNode, keptBack: KeptBack): Set<LibraryNode> {
  const hidden = new Set<LibraryNode>();
  const visit = (folder: LibraryNode): { any: boolean; shown: boolean } => {
    let any = false;
    let shown = false;
    for (const node of folder.children ?? []) {
      const inner: ReturnType<typeof visit> =
        node.url === undefined ? visit(node) : { any: true, shown: shown || !keptBack(urlKey(node.url)) };
      any ||= inner.any;
      shown ||= inner.shown;
    }
    if (any && !shown) for (const node of [folder, ...foldersIn(folder).map((each) => each.node)]) hidden.add(node);
    return { any, shown };
  };
  for (const node of tree.children ?? []) if (node.children) visit(node);
  return hidden;
}

/** The one place where tabs and bookmarks become text for a model, whether a provider's or an agent's. */
export function disclose(pages: OpenPage[], library: Library, scope: Scope, privacy: Privacy): Disclosure {
  const { placements, removals, notes, tree } = library;
  const words = (text: string): string => redactWords(text, privacy.redact, privacy.keptBack);
  const tabs = pages.filter(({ key }) => scope !== 'unsorted' || !placements[key]);
  const bookmarks = (scope === 'library' ? bookmarksIn(tree) : []).filter(
    ({ id, url }) => isFileable(url) && placements[urlKey(url)]?.bookmarkId === id,
  );
  const bookmarked = new Set(bookmarks.map(({ url }) => urlKey(url)));

  const keptBack: Disclosure['keptBack'] = [];
  const allowed = new Map<string, Page>();
  for (const [key, { url, title }] of new Map([...tabs, ...bookmarks].map((page) => [urlKey(page.url), page]))) {
    const reason = privacy.keptBack(key);
    if (reason) keptBack.push({ url: key, title, reason });
    else allowed.set(key, { url, title });
  }
  const aliases = aliasesFor(allowed.keys(), privacy.redact);
  const items = new Map<string, SentItem>();
  for (const [key, page] of allowed) {
    const sent = { sentUrl: aliases.get(key) as string, sentTitle: titleFor(page, privacy) };
    items.set(key, { ...page, ...sent, isBookmark: bookmarked.has(key) });
  }

  const hidden = hiddenFolders(tree, privacy.keptBack);
  const folders = foldersIn(tree)
    .filter(({ node }) => !hidden.has(node))
    .map(({ node, path }) => ({ node, path, sent: path.map(words).join('/') }));
  const folderNames = new Map(folders.map(({ node, sent }) => [node.id, sent]));

  const state: SentState = {
    openTabs: tabs.flatMap(({ key, tabs: copies }) => {
      const item = items.get(key);
      const pinned = copies.some((tab) => tab.pinned) || undefined;
      return item ? [{ title: item.sentTitle, url: item.sentUrl, sorted: key in placements, pinned }] : [];
    }),
    existingFolders: folders.map(({ node: { id, children = [] }, sent }) => ({
      path: sent,
      bookmarks: children.filter(({ url }) => url !== undefined).length,
      note: notes[id] && words(notes[id]),
    })),
    existingBookmarks:
      scope === 'library'
        ? bookmarks.flatMap(({ url, folderId, dateAdded = Infinity }) => {
            const item = items.get(urlKey(url));
            const placement = placements[urlKey(url)];
            if (!item || !placement) return [];
            const addedDaysAgo = Math.max(0, Math.floor((Date.now() - Math.min(dateAdded, placement.placedAt)) / DAY));
            const folder = folderNames.get(folderId) ?? '';
            return [{ url: item.sentUrl, title: item.sentTitle, folder, source: placement.source, addedDaysAgo }];
          })
        : undefined,
    removedByUser: Object.entries(removals).flatMap(([key, { folderPath }]) => {
      const item = items.get(key);
      return item ? [{ url: item.sentUrl, removedFromFolder: folderPath.split('/').map(words).join('/') }] : [];
    }),
  };
  return { state, items: [...items.values()], keptBack, folders: folders.map(({ sent, path }) => [sent, path]) };
}

export function originsOf({ items, folders }: Pick<Disclosure, 'items' | 'folders'>): Origins {
  const realPaths = new Map(folders.toReversed());
  const path = (sent: string[]): string[] =>
    sent.length === 0 ? [] : (realPaths.get(sent.join('/')) ?? [...path(sent.slice(0, -1)), ...sent.slice(-1)]);
  return { page: mapBack(items.map((item) => [item.sentUrl, item])), path };
}

/**
 * For messages, answers and history. An address that is being sent gets its alias. A page that is kept back goes, by
 * address and by title, even if an earlier turn had sent it. `others` are pages beyond the disclosure's scope.
 */
export function proseRedactor(disclosure: Disclosure, privacy: Privacy, others: Page[] = []): (text: string) => string {
  const isKeptBack = ({ url }: Page): boolean => privacy.keptBack(urlKey(url)) !== undefined;
  const items = disclosure.items.filter((item) => !isKeptBack(item));
  const keptBack = [...disclosure.keptBack, ...disclosure.items, ...others].filter(isKeptBack);
  const known = new Map([
    ...keptBack.map(({ url }) => [redactAddress(url, privacy.redact), KEPT_BACK] as const),
    ...keptBack.map(({ url }) => [`real ${urlKey(url)}`, KEPT_BACK] as const),
    ...items.map(({ sentUrl }) => [sentUrl, sentUrl] as const),
    ...items.map(({ url, sentUrl }) => [`real ${urlKey(url)}`, sentUrl] as const),
  ]);
  const sentTitles = new Set(items.map(({ sentTitle }) => sentTitle));
  // A title of one word, such as "Home", is also ordinary language.
  const titles = keptBack
    .flatMap((page) => [page.title, titleFor(page, privacy)])
    .filter((title) => /\S\s+\S/.test(title) && !sentTitles.has(title));
  return (text) =>
    titles
      .reduce((rest, title) => rest.replaceAll(title, KEPT_BACK), text)
      .split(/((?:https?|file):\/\/[^\s"<>`]*[^\s"<>`.,;:!?')\]])/)
      .map(
        (piece) =>
          known.get(piece) ??
          known.get(`real ${urlKey(piece)}`) ??
          redactWords(piece, privacy.redact, privacy.keptBack),
      )
      .join('');
}
