import { Check, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { Button } from '../../ui/index.ts';

export type Choice = [value: string, label: string];

/** No value is empty. */
const ANY = '';

interface FilterProps {
  label: string;
  /** What is chosen, in words. */
  chosen?: string;
  /** Mounted only while the filter is open. */
  children: ReactNode;
}

export function Filter({ label, chosen, children }: FilterProps): ReactNode {
  return (
    <Aria.MenuTrigger>
      <Button small aria-label={`${label}: ${chosen ?? 'any'}`} data-chosen={chosen !== undefined || undefined}>
        <span className="truncate">{chosen ?? label}</span>
        <ChevronDown />
      </Button>
      <Aria.Popover className="popover filter-choices" placement="bottom start" offset={4} aria-label={label}>
        {children}
      </Aria.Popover>
    </Aria.MenuTrigger>
  );
}

interface ChoicesProps {
  /** The words for no filter. Left out while the person types. */
  any?: string;
  choices: Choice[];
  value?: string;
  onChange: (value?: string) => void;
}

export function Choices({ any, choices, value = ANY, onChange }: ChoicesProps): ReactNode {
  return (
    <Aria.Menu renderEmptyState={() => <p className="option muted">Not in the log</p>}>
      {[...(any ? [[ANY, any] as Choice] : []), ...choices].map(([id, label]) => (
        <Aria.MenuItem
          key={id}
          id={`=${id}`}
          textValue={label}
          className="option"
          onAction={() => onChange(id || undefined)}
        >
          <span className="truncate">{label}</span>
          {id === value && <Check aria-label="chosen" />}
        </Aria.MenuItem>
      ))}
    </Aria.Menu>
  );
}
