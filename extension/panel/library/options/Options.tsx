import { useState, type ReactNode } from 'react';
import {
  Button,
  Card,
  count,
  Form,
  Row,
  Section,
  Switch,
  TextField,
  toast,
  toastError,
} from '../../../../renderer/ui/index.ts';
import { messageOf } from '../../../../shared/failure.ts';
import type { LibrarySettings } from '../../../../shared/library/settings.ts';
import { parseExcludedSites } from '../../../../shared/privacy/library-exclusion.ts';
import { changeSettings } from '../actions.ts';
import { Screen } from '../Screen.tsx';
import type { World } from '../store.ts';
import { Files } from './Files.tsx';
import { Snapshots } from './Snapshots.tsx';

const SWITCHES = {
  allWindows: ['All windows', 'Off: only the tabs of this window.'],
  localFiles: ['Local files', 'Count tabs that show a file from this computer.'],
  preview: ['Preview before sending', 'Show the exact text whenever something new would go to a model.'],
  redact: [
    'Redact addresses and titles',
    'Drop queries, ids, email addresses and long numbers. Credentials are always dropped.',
  ],
  keepPrivate: ['Keep private hosts back', 'Localhost, your network and your tailnet.'],
  backups: ['Take snapshots', 'Every three hours and before large changes. Kept for seven days.'],
} as const;

function Setting({ name, settings }: { name: keyof typeof SWITCHES; settings: LibrarySettings }): ReactNode {
  const [title, description] = SWITCHES[name];
  const change = (isOn: boolean): void => void changeSettings({ [name]: isOn }).catch(toastError);
  return (
    <Row title={title} description={description}>
      <Switch hideLabel label={title} isSelected={settings[name]} onChange={change} />
    </Row>
  );
}

function ExcludedSites({ world: { settings, denied } }: { world: World }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  async function save(): Promise<void> {
    if (typed === undefined) return;
    const excluded = parseExcludedSites(typed);
    await changeSettings({ excluded });
    setTyped(undefined);
    setError(undefined);
    toast(`Saved: ${count(excluded.length, 'excluded site')}`);
  }
  const submit = (): void => void save().catch((problem: unknown) => setError(messageOf(problem)));
  return (
    <div className="padded">
      <Form onSubmit={submit}>
        <TextField
          label="Excluded sites"
          rows={3}
          placeholder="bank.example, health.example"
          hint={`Never sent, with their subdomains. “file” covers local files. The hub’s denylist (${count(denied.length, 'site')}) is always excluded too.`}
          value={typed ?? settings.excluded.join('\n')}
          error={error}
          onChange={setTyped}
          // Someone who types a site and leaves believes it excluded.
          onBlur={submit}
        />
        {typed !== undefined && (
          <div className="inline end">
            <Button type="submit">Save</Button>
          </div>
        )}
      </Form>
    </div>
  );
}

export function Options({ world, onBack }: { world: World; onBack: () => void }): ReactNode {
  const { settings } = world;
  return (
    <Screen title="Options" onBack={onBack}>
      <div className="page-scroll">
        <div className="options stack loose">
          <Section title="Tabs">
            <Card>
              <Setting name="allWindows" settings={settings} />
              <Setting name="localFiles" settings={settings} />
            </Card>
          </Section>
          <Section title="Privacy">
            <Card>
              <Setting name="preview" settings={settings} />
              <Setting name="redact" settings={settings} />
              <Setting name="keepPrivate" settings={settings} />
              <ExcludedSites world={world} />
            </Card>
          </Section>
          <Files library={world.library} />
          <Snapshots snapshots={world.snapshots}>
            <Setting name="backups" settings={settings} />
          </Snapshots>
        </div>
      </div>
    </Screen>
  );
}
