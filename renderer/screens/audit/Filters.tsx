import { useState, type ReactNode } from 'react';
import type { AuditFilter } from '../../../shared/console/audit.ts';
import { useQuery } from '../../hub/index.ts';
import { useDevices } from '../../parts/devices.tsx';
import { Checkbox, SearchField, Select } from '../../ui/index.ts';

/** No name can be this. */
const ALL = '*';

const KINDS: Record<NonNullable<AuditFilter['kind']>, string> = {
  request: 'Requests',
  result: 'Results',
  approval: 'Approvals',
  effect: 'Effects',
  pairing: 'Pairing',
  settings: 'Settings',
  stop: 'Stop',
};

const HOURS = { '1': 'Last hour', '24': 'Last 24 hours', '168': 'Last 7 days', '720': 'Last 30 days' };

interface FilterProps {
  label: string;
  all: string;
  choices: [value: string, label: string][];
  value?: string;
  onChange: (value?: string) => void;
}

function Filter({ label, all, choices, value = ALL, onChange }: FilterProps): ReactNode {
  const options = [{ value: ALL, label: all }, ...choices.map(([id, name]) => ({ value: id, label: name }))];
  return (
    <Select
      hideLabel
      label={label}
      options={options}
      value={value}
      onChange={(id) => onChange(id === ALL ? undefined : id)}
    />
  );
}

const byName = (list: { name: string }[] = []): FilterProps['choices'] => list.map(({ name }) => [name, name]);

interface FiltersProps {
  filter: AuditFilter;
  wholeRuns: boolean;
  onChange: (filter: AuditFilter) => void;
}

export function Filters({ filter, wholeRuns, onChange }: FiltersProps): ReactNode {
  const agents = useQuery('agents_list', {}, 'agents');
  const devices = useDevices();
  const [hours, setHours] = useState<string>();
  const set = (changed: AuditFilter): void => onChange({ ...filter, ...changed });

  function setPeriod(chosen?: string): void {
    setHours(chosen);
    set({ since: chosen ? Date.now() - Number(chosen) * 3_600_000 : undefined });
  }
  return (
    <>
      {!wholeRuns && (
        <SearchField
          label="Search the log"
          value={filter.search ?? ''}
          onChange={(search) => set({ search: search || undefined })}
        />
      )}
      <Filter
        label="Agent"
        all="All agents"
        choices={byName(agents.data)}
        value={filter.agent}
        onChange={(agent) => set({ agent })}
      />
      <Filter label="Period" all="Any time" choices={Object.entries(HOURS)} value={hours} onChange={setPeriod} />
      {!wholeRuns && (
        <>
          <Filter
            label="Device"
            all="All devices"
            choices={byName(devices.data)}
            value={filter.device}
            onChange={(device) => set({ device })}
          />
          <Filter
            label="Kind"
            all="All kinds"
            choices={Object.entries(KINDS)}
            value={filter.kind}
            onChange={(kind) => set({ kind: kind as AuditFilter['kind'] })}
          />
          <Checkbox
            label="Problems"
            isSelected={!!filter.problems}
            onChange={(on) => set({ problems: on || undefined })}
          />
        </>
      )}
    </>
  );
}
