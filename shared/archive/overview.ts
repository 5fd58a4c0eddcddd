import { hostOf } from '../consent/sites.ts';

const DAY = 24 * 3_600_000;
const STALE_DAYS = 30;
const AGES = [
  { label: 'Today', days: 1 },
  { label: 'This week', days: 7 },
  { label: 'This month', days: STALE_DAYS },
  { label: 'Up to 6 months', days: 183 },
  { label: 'Older', days: Infinity },
];

export interface OverviewTab {
  url: string;
  window: number;
  asleep: boolean;
  pinned: boolean;
  lastAccessedAt?: number;
}

export interface Slice<Tab> {
  label: string;
  tabs: Tab[];
}

export interface Overview<Tab> {
  windows: Slice<Tab>[];
  /** Largest first, like `duplicates`. */
  sites: Slice<Tab>[];
  states: Slice<Tab>[];
  /** By the time since each was last shown. */
  ages: Slice<Tab>[];
  duplicates: Slice<Tab>[];
  /** Not shown for 30 days, oldest first. */
  stale: Tab[];
}

/** A fragment names a place in a page, unless an app routes by it. */
export function pageKey(url: string): string {
  return url.replace(/#(?![/!])[^/]*$/, '');
}

function sliced<Tab>(tabs: Tab[], labelOf: (tab: Tab) => string): Slice<Tab>[] {
  return Array.from(Map.groupBy(tabs, labelOf), ([label, own]) => ({ label, tabs: own }));
}

function largestFirst<Tab>(slices: Slice<Tab>[]): Slice<Tab>[] {
  return slices.sort((a, b) => b.tabs.length - a.tabs.length);
}

/** What a set of tabs is, with no model. */
export function overviewOf<Tab extends OverviewTab>(tabs: Tab[], now: number): Overview<Tab> {
  const daysOf = ({ lastAccessedAt = now }: Tab): number => (now - lastAccessedAt) / DAY;
  const dated = tabs.filter(({ lastAccessedAt }) => lastAccessedAt !== undefined);
  const byAge = Map.groupBy(dated, (tab) => AGES.find(({ days }) => daysOf(tab) < days));
  return {
    windows: sliced(tabs, ({ window }) => `Window ${window}`),
    sites: largestFirst(sliced(tabs, ({ url }) => hostOf(url).replace(/^www\./, '') || 'blank')),
    states: sliced(tabs, ({ asleep, pinned }) => (pinned ? 'pinned' : asleep ? 'asleep' : 'awake')),
    ages: AGES.map((age) => ({ label: age.label, tabs: byAge.get(age) ?? [] })),
    duplicates: largestFirst(sliced(tabs, ({ url }) => pageKey(url)).filter((slice) => slice.tabs.length > 1)),
    stale: dated.filter((tab) => daysOf(tab) >= STALE_DAYS).sort((a, b) => daysOf(b) - daysOf(a)),
  };
}
