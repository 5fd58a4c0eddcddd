import type { LucideIcon } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { plain } from '../../shared/console/plain.ts';
import { Tile, type Tone } from './status.tsx';

interface PageProps {
  title: string;
  actions?: ReactNode;
  /** The children fill the page and scroll by themselves, instead of sitting in a column. */
  fill?: boolean;
  children: ReactNode;
}

export function Page({ title, actions, fill, children }: PageProps): ReactNode {
  return (
    <div className="page">
      <header className="bar">
        <h1 className="grow">{title}</h1>
        {actions}
      </header>
      {fill ? (
        children
      ) : (
        <div className="page-scroll">
          <div className="page-column stack loose">{children}</div>
        </div>
      )}
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  return (
    <section className="stack">
      <div className="inline bottom">
        <div className="grow">
          <h2>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A bordered box with a line between its children. `padded` is for free content rather than rows. */
export function Card({ padded, children }: { padded?: boolean; children: ReactNode }): ReactNode {
  return <div className="card">{padded ? <div className="padded stack">{children}</div> : children}</div>;
}

interface RowProps {
  icon?: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  description?: ReactNode;
  /** Controls, at the end of the row. */
  children?: ReactNode;
}

export function Row({ icon, tone, title, description, children }: RowProps): ReactNode {
  return (
    <div className="row">
      {icon && <Tile icon={icon} tone={tone} />}
      <div className="grow">
        <div className="row-title inline wrap">{title}</div>
        {description && <div className="hint prose">{description}</div>}
      </div>
      {children && <div className="inline">{children}</div>}
    </div>
  );
}

/** A page's title over a line of detail. Both are a page's words. */
export function TwoLines({ title, detail }: { title: string; detail: string }): ReactNode {
  return (
    <div className="grow two-lines" title={`${plain(title)}\n${plain(detail)}`}>
      <div className="truncate">{plain(title)}</div>
      <div className="hint truncate">{plain(detail)}</div>
    </div>
  );
}

/** Pairs of name and value. A pair with no value is left out. */
export function Facts({ items }: { items: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {items.map(
        ([name, value], index) =>
          value !== undefined && (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
