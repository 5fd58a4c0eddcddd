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

/** `autoFocus` comes a frame later, by when a dialog may have put the focus on Close, where Enter would lose a token. */
const focusAtOnce = (button: HTMLElement | null): void => button?.focus();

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
        ref={takesFocus ? focusAtOnce : undefined}
        onPress={copy}
        onBlur={() => setCopied(undefined)}
      />
    </figure>
  );
}
