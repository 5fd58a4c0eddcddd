import categories from './denylist.json' with { type: 'json' };

type DenylistCategory = 'finance' | 'health' | 'signin' | 'passwords' | 'webmail' | 'own';

export const DEFAULT_DENYLIST: Record<DenylistCategory, { label: string; enabled: boolean; sites: string[] }> =
  categories;
