import type { DragEvent, HTMLAttributes } from 'react';
import { toastError } from '../../../../renderer/ui/index.ts';
import type { Destination } from '../../../../shared/library/edits.ts';
import { isFileable, type LibraryNode, type Page } from '../../../../shared/library/tree.ts';
import { edit, quote } from '../actions.ts';
import { holdStill } from '../store.ts';

/** Something that can be put into a folder. */
export type Movable = { pages: Page[] } | { node: LibraryNode };

const OURS = 'application/x-pillion-library';

let drag: { movable: Movable; release: () => void } | undefined;

export function titleOf(movable: Movable): string {
  if ('node' in movable) return quote(movable.node.title);
  return movable.pages.length > 1 ? `${movable.pages.length} pages` : quote(movable.pages[0]?.title ?? '');
}

export function put(movable: Movable, to: Destination, folderName: string | undefined): void {
  const where = folderName ? quote(folderName) : 'the top level';
  if ('node' in movable) edit({ kind: 'move', id: movable.node.id, to }, `Moved to ${where}`);
  else edit({ kind: 'file', pages: movable.pages.map(({ url, title }) => ({ url, title })), to }, `Filed in ${where}`);
}

function endDrag(): void {
  drag?.release();
  drag = undefined;
}

// A row that scrolls out of a long list is gone, and hears no end to its drag. No pointer moves during one.
for (const type of ['dragend', 'pointermove']) document.addEventListener(type, endDrag);

export function dragging(movable: Movable, url?: string): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      endDrag();
      drag = { movable, release: holdStill() };
      dataTransfer.setData(OURS, 'item');
      if (url) dataTransfer.setData('text/uri-list', url);
    },
  };
}

/** Links and addresses from outside. A dragged link brings its words along as HTML. */
function pagesIn(data: DataTransfer): Page[] {
  const urls = (data.getData('text/uri-list') || data.getData('text/plain'))
    .split(/\s+/)
    .map((text) => URL.parse(text)?.href ?? '');
  const words = new DOMParser()
    .parseFromString(data.getData('text/html'), 'text/html')
    .querySelector('a')
    ?.textContent.trim();
  return urls.filter(isFileable).map((url, _index, { length }) => ({ url, title: (length === 1 && words) || url }));
}

/** With no folder, things go to the library's top level. */
export function dropping(folder?: LibraryNode): HTMLAttributes<HTMLElement> {
  const mark = ({ currentTarget }: DragEvent<HTMLElement>, isOver: boolean): void =>
    void currentTarget.toggleAttribute('data-drop', isOver);
  return {
    onDragOver(event) {
      event.preventDefault();
      event.stopPropagation();
      mark(event, true);
    },
    onDragLeave: (event) => mark(event, false),
    onDrop(event) {
      event.preventDefault();
      event.stopPropagation();
      mark(event, false);
      const own = event.dataTransfer.types.includes(OURS) ? drag?.movable : undefined;
      const movable = own ?? { pages: pagesIn(event.dataTransfer) };
      endDrag();
      if ('pages' in movable && movable.pages.length === 0) toastError('Only web pages and local files can be filed.');
      else put(movable, folder?.id ?? [], folder?.title);
    },
  };
}
