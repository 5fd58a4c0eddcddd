import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { Button, IconButton } from './Button.tsx';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** It is open for as long as it is rendered. A stray click outside does not close it, so nothing typed is lost. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  return (
    <Aria.ModalOverlay isOpen onOpenChange={onClose} className="overlay">
      <Aria.Modal className="modal" data-wide={wide || undefined}>
        <Aria.Dialog>
          <div className="bar">
            <Aria.Heading slot="title" className="grow truncate">
              {title}
            </Aria.Heading>
            <IconButton icon={X} label="Close" onPress={onClose} />
          </div>
          <div className="padded stack">{children}</div>
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  );
}

interface ConfirmProps extends Omit<DialogProps, 'wide'> {
  /** The words on the button that goes ahead. */
  action: string;
  onConfirm: () => void;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <div className="inline end">
        <Button onPress={onClose}>Cancel</Button>
        <Button
          variant="danger"
          onPress={() => {
            onClose();
            onConfirm();
          }}
        >
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
