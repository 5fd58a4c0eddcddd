import { useState, type ReactNode } from 'react';
import { Button, Dialog, Form, TextField } from '../../../../renderer/ui/index.ts';

interface NameDialogProps {
  /** Missing for a new folder. */
  current?: string;
  onName: (name: string) => void;
  onClose: () => void;
}

export function NameDialog({ current, onName, onClose }: NameDialogProps): ReactNode {
  const [name, setName] = useState(current ?? '');
  function submit(): void {
    onName(name.trim());
    onClose();
  }
  return (
    <Dialog title={current === undefined ? 'New folder' : 'Rename the folder'} onClose={onClose}>
      <Form onSubmit={submit}>
        <TextField
          takesFocus
          label="Name"
          maxLength={200}
          value={name}
          onChange={setName}
          onFocus={({ target }) => target.select()}
        />
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={name.trim() === ''}>
            {current === undefined ? 'Create' : 'Rename'}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
