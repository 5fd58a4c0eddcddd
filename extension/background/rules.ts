import { SiteSet } from '../../shared/consent/sites.ts';
import type { HubRules } from '../../shared/protocol/frames.ts';

const listeners = new Set<(rules: HubRules) => void>();
let current: HubRules | undefined;
let denied = new SiteSet([]);

function adopt(rules: HubRules): void {
  current = rules;
  denied = new SiteSet(rules.denied);
  for (const listener of listeners) listener(rules);
}

/** The last rules are kept, so that the denylist holds while the hub is away. */
export const rulesLoaded: Promise<void> = chrome.storage.local.get<{ rules?: HubRules }>('rules').then(({ rules }) => {
  if (rules && !current) adopt(rules);
});

export function currentRules(): HubRules | undefined {
  return current;
}

export function deniedSites(): SiteSet {
  return denied;
}

/** Called at start-up, and on each change. */
export function onRules(listener: (rules: HubRules) => void): void {
  listeners.add(listener);
  if (current) listener(current);
}

export function setRules(rules: HubRules): void {
  if (JSON.stringify(rules) === JSON.stringify(current)) return;
  adopt(rules);
  void chrome.storage.local.set({ rules });
}
