import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from './Button.tsx';
import { toastError } from './toast.tsx';

interface CopyableProps {
  /** What the text is, such as "pairing link". */
  label: string;
  text: string;
  takesFocus?: boolean;
  /** More small buttons. */
  children?: ReactNode;
}

export function Copyable({ label, text, takesFocus, children }: CopyableProps): ReactNode {
  const [copied, setCopied] = useState<string>();
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(text), toastError);
  return (
    <figure className="copy" aria-label={label}>
      <pre>{text}</pre>
      {children}
      <IconButton
        small
        icon={copied === text ? Check : Copy}
        label={copied === text ? 'Copied' : `Copy ${label}`}
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- it replaces the control that had the focus
        autoFocus={takesFocus}
        onPress={copy}
        onBlur={() => setCopied(undefined)}
      />
    </figure>
  );
}
