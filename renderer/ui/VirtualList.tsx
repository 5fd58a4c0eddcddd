import { useVirtualizer } from '@tanstack/react-virtual';
import {
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type AriaAttributes,
  type KeyboardEvent,
  type ReactNode,
} from 'react';

type Key = string | number;

const ROW_ROLES = { list: 'listitem', listbox: 'option', tree: 'treeitem' } as const;

interface VirtualListProps<Item> {
  label: string;
  /** A `list` has ordinary controls in its rows. In the others, the arrow keys move from row to row. */
  kind?: keyof typeof ROW_ROLES;
  items: readonly Item[];
  keyOf: (item: Item) => Key;
  rowHeight: number;
  ariaOf?: (item: Item) => AriaAttributes;
  /** A click on a row, or Enter. */
  onAction?: (item: Item) => void;
  /** Any other key, on the active row. It may name a row to move to. */
  onKey?: (key: string, item: Item) => Key | undefined;
  onEndReached?: () => void;
  children: (item: Item) => ReactNode;
}

/** Draws only the rows in view, and keeps them still when rows arrive above. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactNode {
  const { label, kind = 'list', items, keyOf, rowHeight, ariaOf, onAction, onKey, onEndReached, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const keys = useMemo(() => items.map(keyOf), [items, keyOf]);
  const [cursor, setCursor] = useState<{ key?: Key; index: number }>({ index: 0 });
  const found = cursor.key === undefined ? -1 : keys.indexOf(cursor.key);
  if (found >= 0 && found !== cursor.index) setCursor({ ...cursor, index: found });
  // When the active row goes, the next takes its place, so that a second Delete hits a row in view.
  const active = found >= 0 ? found : Math.max(0, Math.min(cursor.index, keys.length - 1));
  // oxlint-disable-next-line react/incompatible-library -- nothing memoises the virtualizer
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const rows = virtualizer.getVirtualItems();

  const earlierKeys = useRef(keys);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && element.scrollTop > 0) {
      const was = Math.floor(element.scrollTop / rowHeight);
      const now = keys.indexOf(earlierKeys.current[was] ?? '');
      if (now >= 0 && now !== was) element.scrollTop += (now - was) * rowHeight;
    }
    earlierKeys.current = keys;
  }, [keys, rowHeight]);

  const nearEnd = (rows.at(-1)?.index ?? -Infinity) >= items.length - 20;
  useEffect(() => {
    if (nearEnd) onEndReached?.();
  }, [nearEnd, items, onEndReached]);

  function moveTo(index: number): void {
    const within = Math.min(Math.max(index, 0), items.length - 1);
    setCursor({ key: keys[within], index: within });
    virtualizer.scrollToIndex(within);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const item = items[active];
    if (kind === 'list' || item === undefined || event.target !== event.currentTarget) return;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    if (step !== undefined) {
      event.preventDefault();
      moveTo(active + step);
    } else if (event.key === 'Enter') {
      onAction?.(item);
    } else {
      const next = onKey?.(event.key, item);
      if (next !== undefined) moveTo(keys.indexOf(next));
    }
  }

  const activeInView = kind !== 'list' && rows.some(({ index }) => index === active);
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- its role is a variable
    <div
      ref={scroller}
      className="virtual"
      role={kind}
      aria-label={label}
      aria-activedescendant={activeInView ? `${id}-${keys[active]}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            // oxlint-disable-next-line jsx-a11y/no-static-element-interactions, jsx-a11y/click-events-have-key-events -- the list handles keys
            <div
              key={keys[index]}
              id={`${id}-${keys[index]}`}
              className="virtual-row"
              role={ROW_ROLES[kind]}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              {...ariaOf?.(item)}
              data-active={index === active || undefined}
              style={{ height: rowHeight, top: start }}
              onClick={() => {
                setCursor({ key: keys[index], index });
                onAction?.(item);
              }}
            >
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
