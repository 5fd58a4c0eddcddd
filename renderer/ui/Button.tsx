import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import * as Aria from 'react-aria-components';

export interface ButtonProps extends Omit<Aria.ButtonProps, 'children' | 'className'> {
  variant?: 'primary' | 'danger' | 'ghost';
  small?: boolean;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Button({ variant, small, icon: Icon, isPending, children, ...props }: ButtonProps): ReactNode {
  // React Aria's own pending state leaves an announcement that points at nothing once the button has gone.
  const pending = isPending ? ({ 'aria-disabled': true, type: 'button', onPress: undefined } as const) : {};
  return (
    <Aria.Button {...props} {...pending} className="button" data-variant={variant} data-small={small || undefined}>
      {isPending ? <LoaderCircle className="spinner" /> : Icon && <Icon />}
      {children}
    </Aria.Button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'variant'> {
  icon: LucideIcon;
  label: string;
  ref?: Ref<HTMLButtonElement>;
}

export function IconButton({ icon: Icon, label, small, ...props }: IconButtonProps): ReactNode {
  return (
    <Aria.TooltipTrigger delay={500}>
      <Aria.Button
        {...props}
        aria-label={label}
        className="button icon-only"
        data-variant="ghost"
        data-small={small || undefined}
      >
        <Icon />
      </Aria.Button>
      <Aria.Tooltip className="tooltip" offset={6}>
        {label}
      </Aria.Tooltip>
    </Aria.TooltipTrigger>
  );
}
