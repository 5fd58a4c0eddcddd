import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';

interface MenuProps {
  /** The button that opens it. */
  children: ReactNode;
  items: { label: string; onAction: () => void }[];
}

export function Menu({ children, items }: MenuProps): ReactNode {
  return (
    <Aria.MenuTrigger>
      {children}
      <Aria.Popover className="popover" placement="bottom end" offset={4}>
        <Aria.Menu>
          {items.map(({ label, onAction }) => (
            <Aria.MenuItem key={label} className="option" onAction={onAction}>
              {label}
            </Aria.MenuItem>
          ))}
        </Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  );
}
