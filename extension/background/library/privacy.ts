import { privacyRules } from '../../../shared/library/settings.ts';
import { keptBackBy } from '../../../shared/privacy/library-exclusion.ts';
import type { Privacy } from '../../../shared/privacy/library-state.ts';
import { currentRules, rulesLoaded } from '../rules.ts';
import { passing, readSettings } from './storage.ts';

/** The person's rules, and on top of them whatever `allows` refuses. */
export async function readPrivacy(allows: (url: string) => boolean = () => true): Promise<Privacy> {
  const [settings, conversation] = await Promise.all([readSettings(), passing.read('conversation'), rulesLoaded]);
  const keptBack = keptBackBy(privacyRules(settings, currentRules()?.denied ?? [], conversation?.skipped));
  return { redact: settings.redact, keptBack: (url) => keptBack(url) ?? (allows(url) ? undefined : 'excluded') };
}
