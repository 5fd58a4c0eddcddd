import { useState, type ReactNode } from 'react';
import type { DeviceView, TabView } from '../../../shared/console/views.ts';
import { run } from '../../hub/index.ts';
import { navigate } from '../../shell/route.ts';
import { Button, Checkbox, count, Dialog, Form, Notice, Select } from '../../ui/index.ts';

/** By depth. */
const DEPTHS = [
  'Titles and addresses only',
  'Text, for search and reading',
  'Also HTML and what is typed in forms',
  'Also a screenshot',
  'Also the whole page, with pictures',
  'Also history and bookmarks',
].map((label, depth) => ({ value: String(depth), label }));
const FIRST_WITH_DEBUGGER = 3;

interface NewArchiveProps {
  device: DeviceView;
  tabs: TabView[];
  close: boolean;
  onClose: () => void;
}

export function NewArchive({ device, tabs, close, onClose }: NewArchiveProps): ReactNode {
  const [depth, setDepth] = useState(1);
  const [wake, setWake] = useState(false);
  const asleep = tabs.filter((tab) => tab.asleep).length;
  const start = (): void => {
    run('archive_start', { device: device.name, tabs: tabs.map(({ handle }) => handle), depth, wake, close });
    navigate('archives/latest');
    onClose();
  };
  return (
    <Dialog title={`Archive ${count(tabs.length, 'tab')}${close ? ', then close' : ''}`} onClose={onClose}>
      <Form onSubmit={start}>
        <Select label="What to save" options={DEPTHS} value={String(depth)} onChange={(to) => setDepth(Number(to))} />
        {depth > 0 && asleep > 0 && (
          <Checkbox label={`Wake ${count(asleep, 'sleeping tab')} for a moment`} isSelected={wake} onChange={setWake} />
        )}
        <p className="hint">
          Passwords and card numbers are never saved.
          {depth >= FIRST_WITH_DEBUGGER && ' The browser shows its debugging banner while it takes screenshots.'}
          {close && ' A tab is closed only if it was saved in full, and Pillion asks about any with unsaved input.'}
        </p>
        {device.tier !== 'live' && <Notice tone="warn">{device.name} is offline. This waits until it is back.</Notice>}
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            {close ? 'Save and close' : 'Save'}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
