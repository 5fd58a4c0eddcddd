import { Failure } from '../../../shared/failure.ts';
import { takeNumber } from '../core/refs.ts';
import { contains } from '../core/tree.ts';
import type { Position } from './lines.ts';
import type { Part } from './walk.ts';

const KEPT = 200;

/** A cursor holds nodes, not counts, so content added or removed above it moves nothing. */
export interface Bookmark {
  /** The first is the one in progress. */
  parts: Part[];
  /** Where to go on, in order of preference. Empty at the start of a part. */
  places: Position[];
  /** The frame at which the walk stopped. */
  owner?: Element;
  fromViewport?: boolean;
}

const bookmarks = new Map<number, Bookmark & { texts: (string | null)[] }>();

/** Cursors are numbered along with refs, so one from an earlier page never fits a later one. */
export function saveBookmark(bookmark: Bookmark): number {
  const cursor = takeNumber();
  bookmarks.set(cursor, { ...bookmark, texts: bookmark.places.map(({ node }) => node.nodeValue) });
  for (const old of bookmarks.keys()) if (bookmarks.size > KEPT) bookmarks.delete(old);
  return cursor;
}

export function ownerAt(cursor: number): Element | undefined {
  return bookmarks.get(cursor)?.owner;
}

/** The newest bookmark that a walk left at a frame. */
export function cursorAfter(owner: Element): number | undefined {
  return [...bookmarks].findLast(([, bookmark]) => bookmark.owner === owner)?.[0];
}

export function openBookmark(cursor: number | undefined): Bookmark {
  const bookmark = cursor === undefined ? undefined : bookmarks.get(cursor);
  const root = bookmark?.parts[0]?.root;
  const places = bookmark?.places.flatMap((place, index) => {
    if (!root || !place.node.isConnected || !contains(root, place.node)) return [];
    // Text that only grew goes on where it stopped; text that was rewritten starts again.
    const isIntact = (place.node.nodeValue ?? '').startsWith(bookmark.texts[index]?.slice(0, place.offset) ?? '');
    return [isIntact ? place : { ...place, offset: 0 }];
  });
  if (!bookmark || !places || !root?.isConnected || (places.length === 0 && bookmark.places.length > 0)) {
    throw new Failure(
      'stale_cursor',
      'The page has changed, and that place is gone. Call again with cursor "top", or with none.',
    );
  }
  return { ...bookmark, places };
}
