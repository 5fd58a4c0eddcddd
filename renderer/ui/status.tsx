import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ProgressBar } from 'react-aria-components';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      <span className="truncate">{children}</span>
    </span>
  );
}

/** Colour alone says nothing: put the word beside it. */
export function Dot({ tone }: { tone: Tone }): ReactNode {
  return <span className="dot" data-tone={tone} />;
}

export function Tile({ icon: Icon, tone = 'neutral' }: { icon: LucideIcon; tone?: Tone }): ReactNode {
  return (
    <span className="tile" data-tone={tone}>
      <Icon />
    </span>
  );
}

const NOTICE_ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'neutral', action, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon, tone, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Tile icon={icon} tone={tone} />
      <strong>{title}</strong>
      <p className="muted">{children}</p>
      {action && <div className="inline">{action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <output className="empty loading muted" aria-label="Loading">
      <LoaderCircle className="spinner" />
    </output>
  );
}

export function Progress({ label, value, total }: { label: string; value: number; total: number }): ReactNode {
  return (
    <ProgressBar aria-label={label} value={value} maxValue={total} className="progress">
      {({ percentage }) => <div style={{ width: `${percentage}%` }} />}
    </ProgressBar>
  );
}
