import { useMemo, useState, type ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import { overviewOf, type OverviewTab, type Slice } from '../../../shared/archive/overview.ts';

const ROWS = 5;

interface Picked<Tab> {
  /** The tabs of the chosen bar, or all of them. */
  shown: Tab[];
  picture: ReactNode;
}

function chartsOf<Tab extends OverviewTab>(tabs: Tab[], now: number): [string, Slice<Tab>[]][] {
  const { sites, ages, states, windows, duplicates } = overviewOf(tabs, now);
  const others = {
    label: `${sites.length - ROWS + 1} other sites`,
    tabs: sites.slice(ROWS - 1).flatMap((site) => site.tabs),
  };
  const copies = { label: 'Duplicates', tabs: duplicates.flatMap((same) => same.tabs.slice(1)) };
  const inState = (state: string, label: string): Slice<Tab> => ({
    label,
    tabs: states.find((slice) => slice.label === state)?.tabs ?? [],
  });
  return [
    ['Sites', sites.length > ROWS ? [...sites.slice(0, ROWS - 1), others] : sites],
    ['Last shown', ages],
    [
      'Kinds',
      [copies, inState('asleep', 'Asleep'), inState('pinned', 'Pinned'), ...(windows.length > 1 ? windows : [])],
    ],
  ];
}

/** What the tabs are, as bars. Pressing one narrows the list to it. */
export function usePicture<Tab extends OverviewTab>(tabs: Tab[], now: number): Picked<Tab> {
  const [chosen, setChosen] = useState<string>();
  const charts = useMemo(() => chartsOf(tabs, now), [tabs, now]);
  const narrowed = charts.flatMap(([, slices]) => slices).find((slice) => slice.label === chosen)?.tabs;
  const picture = tabs.length > 0 && (
    <div className="picture">
      {charts.map(([name, slices]) => (
        <section key={name} aria-label={name}>
          <h3 className="hint">{name}</h3>
          {slices.map(({ label, tabs: { length } }) => (
            <ToggleButton
              key={label}
              className="picture-bar"
              isDisabled={length === 0}
              isSelected={label === chosen && length > 0}
              onChange={(isOn) => setChosen(isOn ? label : undefined)}
            >
              <span className="fill" style={{ width: `${(100 * length) / tabs.length}%` }} />
              <span className="grow truncate">{label}</span> <span>{length.toLocaleString('en')}</span>
            </ToggleButton>
          ))}
        </section>
      ))}
    </div>
  );
  return { shown: narrowed?.length ? narrowed : tabs, picture };
}
