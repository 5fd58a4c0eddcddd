import { ChevronDown, ChevronRight, Lock, type LucideIcon } from 'lucide-react';
import type { HTMLAttributes, KeyboardEvent, ReactNode } from 'react';
import { plain } from '../../../../shared/console/plain.ts';
import { urlKey, type Page } from '../../../../shared/library/tree.ts';
import type { KeptBack } from '../../../../shared/privacy/library-exclusion.ts';
import type { Switches } from '../hooks.ts';
import type { World } from '../store.ts';
import type { Movable } from './drag.ts';
import type { Filter } from './lines.ts';

export interface ListProps {
  world: World;
  filter: Filter;
  keptBack: KeptBack;
  closedLists: Switches;
  onPick: (movable: Movable) => void;
}

export const rowHeightFor = (filter: Filter): number =>
  typeof filter === 'object' || matchMedia('(pointer: coarse)').matches ? 44 : 30;

export interface RowAction {
  label: string;
  icon: LucideIcon;
  /** The key that does it on the active row. */
  key: string;
  /** Shown in place of the icon while it waits for a second tap. */
  confirm?: string;
  run: () => void;
}

/** They are out of the tab order, because each has a key of its own. */
export function RowActions({ actions, about }: { actions: RowAction[]; about: string }): ReactNode {
  return (
    <span className="row-actions" data-armed={actions.some(({ confirm }) => confirm) || undefined}>
      {actions.map(({ label, icon: Icon, key, confirm, run }) => (
        <button
          key={label}
          type="button"
          tabIndex={-1}
          className={confirm ? 'button' : 'button icon-only'}
          data-small
          data-variant={confirm ? 'danger' : 'ghost'}
          title={`${label} (${key.length === 1 ? key.toUpperCase() : key})`}
          aria-label={confirm ?? `${label} ${plain(about)}`}
          aria-keyshortcuts={key}
          onDoubleClick={(event) => event.stopPropagation()}
          onClick={(event) => {
            event.stopPropagation();
            run();
          }}
        >
          {confirm ?? <Icon />}
        </button>
      ))}
    </span>
  );
}

export function runByKey(actions: RowAction[], pressed: string): void {
  const key = pressed === 'Backspace' ? 'delete' : pressed.toLowerCase();
  actions.find((action) => action.key.toLowerCase() === key)?.run();
}

/** A row's letter keys must neither steal the browser's shortcuts nor be typed into the field that they open. */
function guardKeys(event: KeyboardEvent): void {
  if ((event.target as Element).role !== 'tree') return;
  const isHeld = event.repeat && /^(?:.|Delete|Backspace)$/.test(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || isHeld) event.stopPropagation();
  else if (/^\w$/.test(event.key)) event.preventDefault();
}

export function Twisty({ isOpen }: { isOpen: boolean }): ReactNode {
  return isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />;
}

/** From the browser's own cache, so no site is contacted. */
export function Favicon({ url }: { url: string }): ReactNode {
  return (
    <img className="favicon" alt="" draggable={false} src={`/_favicon/?size=32&pageUrl=${encodeURIComponent(url)}`} />
  );
}

export function PageLabel({ page, filter, keptBack }: { page: Page; filter: Filter; keptBack: KeptBack }): ReactNode {
  const why = typeof filter === 'object' && filter.get(urlKey(page.url));
  return (
    <>
      <Favicon url={page.url} />
      <div className="grow page-label" title={plain([page.title, page.url, why || ''].join('\n'))}>
        <div className="truncate">{plain(page.title) || page.url}</div>
        {why && <div className="hint truncate">{plain(why)}</div>}
      </div>
      {keptBack(urlKey(page.url)) && <Mark icon={Lock} label="Never sent to a model" />}
    </>
  );
}

export function Mark({ icon: Icon, label }: { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Icon className="mark" aria-label={label}>
      <title>{label}</title>
    </Icon>
  );
}

interface ListSectionProps extends HTMLAttributes<HTMLElement> {
  name: string;
  total: number;
  closedLists: Switches;
  /** How tall its list is with room to spare. Without it, the list takes all the room that is left. */
  wants?: number;
  actions?: ReactNode;
}

export function ListSection({
  name,
  total,
  closedLists,
  wants,
  actions,
  children,
  ...rest
}: ListSectionProps): ReactNode {
  const isOpen = !closedLists.on.has(name);
  return (
    <section {...rest} className="list-section" aria-label={name} data-open={isOpen || undefined}>
      <div className="list-head inline">
        <h2 className="grow">
          <button type="button" className="inline" aria-expanded={isOpen} onClick={() => closedLists.set(name, isOpen)}>
            <Twisty isOpen={isOpen} />
            {name}
            <span className="hint">{total.toLocaleString('en')}</span>
          </button>
        </h2>
        {actions}
      </div>
      {isOpen && (
        <div className="list-body" style={{ height: wants || undefined }} onKeyDownCapture={guardKeys}>
          {children}
        </div>
      )}
    </section>
  );
}
