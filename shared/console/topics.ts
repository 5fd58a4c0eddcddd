/** The hub announces only that a topic changed, a few times a second at most. Whoever shows it asks again. */
export type Topic =
  | 'status'
  | 'settings'
  | 'devices'
  | 'tabs'
  | 'queue'
  | 'approvals'
  | 'agents'
  | 'policy'
  | 'audit'
  | 'tailnet'
  | 'models'
  | 'library'
  | 'apps'
  | 'archives';
