import { useState, type ReactNode } from 'react';
import type { Settings as HubSettings } from '../../../shared/console/core.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { useStatus } from '../../parts/status.ts';
import {
  Button,
  Card,
  Confirm,
  count,
  NumberField,
  Page,
  Row,
  Section,
  Segmented,
  Select,
  Switch,
} from '../../ui/index.ts';
import { Keys } from './Keys.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

const WAITS = [
  {
    key: 'approvalMinutes',
    title: 'An approval',
    description: 'Unanswered, it expires and the action does not run.',
    most: 1440,
  },
  {
    key: 'queuedActionMinutes',
    title: 'A queued action',
    description: 'A click or a keystroke for a browser that is away.',
    most: 10_080,
  },
  {
    key: 'queuedReadMinutes',
    title: 'A queued read',
    description: 'A snapshot or a read, which changes nothing.',
    most: 10_080,
  },
] as const;

export function Settings(): ReactNode {
  const preferences = useQuery('preferences_get', {}, 'preferences');
  const settings = useQuery('settings_get', {}, 'settings');
  const status = useStatus();
  return (
    <Page title="Settings">
      <Section title="This app">
        <Loaded query={preferences}>
          {({ theme, startAtLogin }) => (
            <Card>
              <Row title="Appearance">
                <Segmented
                  label="Appearance"
                  options={THEMES}
                  value={theme}
                  onChange={(chosen) => run('preferences_update', { theme: chosen })}
                />
              </Row>
              <Row title="Start at login" description="Pillion waits in the tray, ready for your agents.">
                <Switch
                  hideLabel
                  label="Start at login"
                  isSelected={startAtLogin}
                  onChange={(on) => run('preferences_update', { startAtLogin: on })}
                />
              </Row>
            </Card>
          )}
        </Loaded>
      </Section>
      <Loaded query={settings}>{(values) => <Limits settings={values} />}</Loaded>
      <Keys />
      <Section title="Hub">
        <Loaded query={status}>
          {({ version, home, mcpUrl, addresses }) => (
            <Card>
              <Row title="MCP address" description={mcpUrl} />
              <Row title="Listening on" description={addresses.join(', ')} />
              <Row title="Data folder" description={home}>
                <Button onPress={() => run('path_reveal', { path: home })}>Show</Button>
              </Row>
              <Row title={`Pillion ${version}`} description="Closing this window leaves it running in the tray.">
                <Button onPress={() => run('app_quit', {})}>Quit</Button>
              </Row>
            </Card>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}

function Limits({ settings }: { settings: HubSettings }): ReactNode {
  return (
    <>
      <Section title="How long things wait">
        <Card>
          {WAITS.map(({ key, title, description, most }) => (
            <Row key={key} title={title} description={description}>
              <NumberField
                label={title}
                unit="minutes"
                minValue={1}
                maxValue={most}
                value={settings[key]}
                onChange={(minutes) => run('settings_update', { [key]: minutes })}
              />
            </Row>
          ))}
        </Card>
      </Section>
      <Section title="Audit log">
        <Card>
          <Retention days={settings.auditRetentionDays} />
        </Card>
      </Section>
    </>
  );
}

/** Zero days keeps the log for ever. */
function Retention({ days }: { days: number }): ReactNode {
  const [shorter, setShorter] = useState<number>();
  const keep = (auditRetentionDays: number): void => run('settings_update', { auditRetentionDays });
  const options = [...new Set([0, 365, 90, 30, 7, days])].map((amount) => ({
    value: String(amount),
    label: amount === 0 ? 'For ever' : `For ${count(amount, 'day')}`,
  }));
  const choose = (chosen: number): void =>
    (chosen || Infinity) < (days || Infinity) ? setShorter(chosen) : keep(chosen);
  return (
    <Row title="Keep entries" description="Older ones are deleted, and the rest can still be verified.">
      <Select
        hideLabel
        label="Keep entries"
        options={options}
        value={String(days)}
        onChange={(chosen) => choose(Number(chosen))}
      />
      {shorter !== undefined && (
        <Confirm
          title="Delete older entries?"
          action="Delete older entries"
          onClose={() => setShorter(undefined)}
          onConfirm={() => keep(shorter)}
        >
          Entries older than {count(shorter, 'day')} are deleted for good. Export the log first if you may need them.
        </Confirm>
      )}
    </Row>
  );
}
