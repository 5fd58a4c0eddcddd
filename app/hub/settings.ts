import type { Settings } from '../../shared/console/core.ts';
import { MINUTE } from '../../shared/duration.ts';
import { TIMES } from '../../shared/limits.ts';
import type { AuditLog } from './audit/log.ts';
import type { Changes } from './changes.ts';
import type { Store } from './store/store.ts';

const DEFAULTS: Settings = {
  auditRetentionDays: 0,
  approvalMinutes: TIMES.approval / MINUTE,
  queuedActionMinutes: TIMES.queuedAction / MINUTE,
  queuedReadMinutes: TIMES.queuedRead / MINUTE,
  setupDone: false,
};

export class HubSettings {
  current: Settings;
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    this.#deps = deps;
    this.current = { ...DEFAULTS, ...deps.store.read<Settings>('settings') };
  }

  update(changed: Partial<Settings>): void {
    const { store, audit, changes } = this.#deps;
    const next = { ...this.current, ...changed };
    audit.recordChange({ summary: 'Changed the settings', detail: changed }, () => store.write('settings', next));
    this.current = next;
    changes.announce('settings');
  }
}
