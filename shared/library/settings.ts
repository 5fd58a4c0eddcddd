import type { PrivacyRules } from '../privacy/library-exclusion.ts';

export interface LibrarySettings {
  allWindows: boolean;
  localFiles: boolean;
  backups: boolean;
  preview: boolean;
  redact: boolean;
  keepPrivate: boolean;
  excluded: string[];
  /** The person has said no to adopting a Tab Librarian folder. */
  adoptionDeclined: boolean;
}

export const DEFAULT_SETTINGS: LibrarySettings = {
  allWindows: true,
  localFiles: true,
  backups: true,
  preview: true,
  redact: true,
  keepPrivate: true,
  excluded: [],
  adoptionDeclined: false,
};

export function privacyRules(
  { excluded, keepPrivate, redact }: Pick<LibrarySettings, 'excluded' | 'keepPrivate' | 'redact'>,
  denylist: readonly string[],
  skipped: readonly string[] = [],
): PrivacyRules {
  return { excluded: [...excluded, ...denylist], keepPrivate, redact, skipped };
}
