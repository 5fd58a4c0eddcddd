import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Autocomplete } from 'react-aria-components';
import type { AuditFacet, AuditFilter } from '../../../shared/console/audit.ts';
import { plain } from '../../../shared/console/plain.ts';
import { HOUR } from '../../../shared/duration.ts';
import { queryFor } from '../../hub/index.ts';
import { Button, Checkbox, SearchField } from '../../ui/index.ts';
import { Choices, Filter, type Choice } from './Filter.tsx';

const FACETS = { agent: 'Agent', device: 'Device', site: 'Site', tool: 'Tool' };

const KINDS: Record<NonNullable<AuditFilter['kind']>, string> = {
  request: 'Requests',
  result: 'Results',
  approval: 'Approvals',
  effect: 'Effects',
  pairing: 'Pairing',
  settings: 'Settings',
  stop: 'Stop',
};

const PERIODS = new Map([
  ['1', 'Last hour'],
  ['24', 'Last 24 hours'],
  ['168', 'Last 7 days'],
  ['720', 'Last 30 days'],
]);

interface FiltersProps {
  filter: AuditFilter;
  wholeRuns: boolean;
  onChange: (filter: AuditFilter) => void;
}

export function Filters({ filter, wholeRuns, onChange }: FiltersProps): ReactNode {
  const [chosenHours, setHours] = useState<string>();
  const hours = filter.since === undefined ? undefined : chosenHours;
  const set = (changed: AuditFilter): void => onChange({ ...filter, ...changed });
  const facets: AuditFacet[] = wholeRuns ? ['agent'] : ['agent', 'device', 'site', 'tool'];

  function setPeriod(chosen?: string): void {
    setHours(chosen);
    set({ since: chosen ? Date.now() - Number(chosen) * HOUR : undefined });
  }
  return (
    <>
      {facets.map((facet) => (
        <Filter key={facet} label={FACETS[facet]} chosen={filter[facet] && plain(filter[facet])}>
          <FromTheLog facet={facet} value={filter[facet]} onChange={(value) => set({ [facet]: value })} />
        </Filter>
      ))}
      {!wholeRuns && (
        <Filter label="Kind" chosen={filter.kind && KINDS[filter.kind]}>
          <Choices
            any="Any kind"
            choices={Object.entries(KINDS)}
            value={filter.kind}
            onChange={(kind) => set({ kind: kind as AuditFilter['kind'] })}
          />
        </Filter>
      )}
      <Filter label="Period" chosen={hours && PERIODS.get(hours)}>
        <Choices any="Any time" choices={[...PERIODS]} value={hours} onChange={setPeriod} />
      </Filter>
      {!wholeRuns && (
        <Checkbox
          label="Problems"
          isSelected={!!filter.problems}
          onChange={(on) => set({ problems: on || undefined })}
        />
      )}
      {(wholeRuns ? [filter.agent, filter.since] : Object.values(filter)).some(Boolean) && (
        <Button small variant="ghost" onPress={() => onChange({})}>
          Clear
        </Button>
      )}
    </>
  );
}

interface FromTheLogProps {
  facet: AuditFacet;
  value?: string;
  onChange: (value?: string) => void;
}

/** It also offers agents and devices that have been removed. Only sites are too many to list, so the hub narrows those. */
function FromTheLog({ facet, ...choice }: FromTheLogProps): ReactNode {
  const [typed, setTyped] = useState('');
  const isSite = facet === 'site';
  const { data: values = [], isPending } = useQuery({
    ...queryFor('audit_choices', { facet, start: isSite ? typed : '' }),
    placeholderData: keepPreviousData,
  });
  const choices = values
    .filter((value) => isSite || value.toLowerCase().includes(typed.trim().toLowerCase()))
    .map((value): Choice => [value, plain(value)]);
  return (
    <Autocomplete inputValue={typed} onInputChange={setTyped}>
      {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the list opens to be typed into */}
      <SearchField autoFocus label={isSite ? 'Type a site, or paste a link' : `Find the ${facet}`} />
      <Choices {...choice} any={typed && !isPending ? undefined : `Any ${facet}`} choices={choices} />
    </Autocomplete>
  );
}
