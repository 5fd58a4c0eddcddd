import { useState, type ReactNode } from 'react';
import { TOOL_GROUPS, type ToolGroup } from '../../../shared/commands/define.ts';
import type { Scope } from '../../../shared/consent/scope.ts';
import type { AgentView } from '../../../shared/console/views.ts';
import { useAction } from '../../hub/index.ts';
import { useDevices } from '../../parts/devices.tsx';
import {
  Button,
  Card,
  Checkbox,
  Dialog,
  Form,
  Notice,
  Row,
  Segmented,
  Switch,
  TextField,
  toggled,
} from '../../ui/index.ts';

const ALL_OR_SOME = [
  { value: 'all', label: 'All' },
  { value: 'some', label: 'Only these' },
] as const;

const UNATTENDED = [
  { value: 'wait', label: 'Wait' },
  { value: 'refuse', label: 'Refuse' },
] as const;

const LONGEST_ENTRY = 300;

/** The hub reads the sites out of each entry. A line is cut only when it is too long to be one. */
function entriesOf(lines?: string[]): string[] | undefined {
  return lines
    ?.flatMap((line) => (line.length > LONGEST_ENTRY ? line.split(/[\s,;]+/) : line))
    .map((entry) => entry.trim().slice(0, LONGEST_ENTRY))
    .filter(Boolean);
}

export function ScopeEditor({ agent, onClose }: { agent: AgentView; onClose: () => void }): ReactNode {
  const [scope, setScope] = useState(agent.scope);
  const { data: devices = [] } = useDevices();
  const save = useAction('agent_set_scope');
  const set = (changed: Partial<Scope>): void => setScope({ ...scope, ...changed });

  function submit(): void {
    const sites = { readSites: entriesOf(scope.readSites), changeSites: entriesOf(scope.changeSites) };
    save.mutate({ id: agent.id, scope: { ...scope, ...sites } }, { onSuccess: onClose });
  }
  return (
    <Dialog wide title={`Scope of ${agent.name}`} onClose={onClose}>
      <Form onSubmit={submit}>
        <Card>
          <Limit title="Devices" list={scope.devices} onChange={(list) => set({ devices: list })}>
            {(chosen) => (
              <div className="columns">
                {devices.map(({ id, name }) => (
                  <Checkbox
                    key={id}
                    label={name}
                    isSelected={chosen.includes(id)}
                    onChange={(on) => set({ devices: [...toggled(chosen, [id], on)] })}
                  />
                ))}
              </div>
            )}
          </Limit>
          <SiteLimit title="Sites it may read" list={scope.readSites} onChange={(readSites) => set({ readSites })} />
          {!scope.readOnly && (
            <SiteLimit
              title="Sites it may change"
              list={scope.changeSites}
              onChange={(changeSites) => set({ changeSites })}
            />
          )}
          <Row title="Read-only" description="It cannot click, type, navigate, or open and close tabs.">
            <Switch
              hideLabel
              label="Read-only"
              isSelected={scope.readOnly}
              onChange={(readOnly) => set({ readOnly })}
            />
          </Row>
          <Row title="Reachable over the tailnet" description="Otherwise its token works only on this computer.">
            <Switch
              hideLabel
              label="Reachable over the tailnet"
              isSelected={scope.remote}
              onChange={(remote) => set({ remote })}
            />
          </Row>
          <Row title="When nobody can approve" description="What an action that needs you does then.">
            <Segmented
              label="When nobody can approve"
              options={UNATTENDED}
              value={scope.unattended}
              onChange={(unattended) => set({ unattended })}
            />
          </Row>
          <div>
            <Row title="Tool groups" />
            <div className="row-more columns">
              {(Object.entries(TOOL_GROUPS) as [ToolGroup, string][]).map(([group, label]) => (
                <Checkbox
                  key={group}
                  label={label}
                  isSelected={!scope.groupsOff.includes(group)}
                  onChange={(on) => set({ groupsOff: [...toggled(scope.groupsOff, [group], !on)] })}
                />
              ))}
            </div>
          </div>
        </Card>
        <div className="dialog-foot stack">
          {save.error && <Notice tone="bad">{save.error.message}</Notice>}
          <div className="inline end">
            <Button onPress={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" isPending={save.isPending}>
              Save scope
            </Button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}

interface LimitProps {
  title: string;
  /** Absent means all. */
  list?: string[];
  onChange: (list?: string[]) => void;
}

function Limit({
  title,
  list,
  onChange,
  children,
}: LimitProps & { children: (list: string[]) => ReactNode }): ReactNode {
  // A look at "All" must not lose the list.
  const [setAside, putAside] = useState<string[]>([]);
  function choose(choice: 'all' | 'some'): void {
    putAside(list ?? []);
    onChange(choice === 'all' ? undefined : setAside);
  }
  return (
    <div>
      <Row title={title} description={list && !list.some((entry) => entry.trim()) && 'None, while the list is empty.'}>
        <Segmented label={title} options={ALL_OR_SOME} value={list ? 'some' : 'all'} onChange={choose} />
      </Row>
      {list && <div className="row-more">{children(list)}</div>}
    </div>
  );
}

function SiteLimit(props: LimitProps): ReactNode {
  return (
    <Limit {...props}>
      {(lines) => (
        <TextField
          hideLabel
          label={props.title}
          rows={3}
          placeholder="github.com, docs.python.org"
          hint="A site covers its subdomains. Paste names or links."
          value={lines.join('\n')}
          onChange={(text) => props.onChange(text.split('\n'))}
        />
      )}
    </Limit>
  );
}
