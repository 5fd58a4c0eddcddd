import { useState, type ReactNode } from 'react';
import { useAction } from '../../hub/index.ts';
import { Button, Checkbox, Dialog, Form, Notice, TextField } from '../../ui/index.ts';

export function AddHosted({ onClose }: { onClose: () => void }): ReactNode {
  const [folder, setFolder] = useState('');
  const [page, setPage] = useState('');
  const [browser, setBrowser] = useState('');
  const [visible, setVisible] = useState(false);
  const add = useAction('hosted_add');
  return (
    <Dialog title="Register an extension" onClose={onClose}>
      <Form onSubmit={() => add.mutate({ folder, page, browser, visible }, { onSuccess: onClose })}>
        <TextField
          takesFocus
          label="Folder"
          hint="The unpacked extension, which holds its manifest.json."
          value={folder}
          onChange={setFolder}
        />
        <TextField
          label="Page"
          placeholder="abp-app.html"
          hint="The page that defines window.abp."
          value={page}
          onChange={setPage}
        />
        <TextField
          label="Browser"
          placeholder="The Edge, Chromium or Chrome that is installed"
          value={browser}
          onChange={setBrowser}
        />
        <Checkbox label="Show its window" isSelected={visible} onChange={setVisible} />
        <Notice tone={add.error ? 'bad' : 'warn'}>
          {add.error?.message ??
            'The extension runs on this computer with every permission that it asks for. Register only one that you trust.'}
        </Notice>
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!folder.trim()} isPending={add.isPending}>
            Register
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
