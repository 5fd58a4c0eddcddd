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

function inWords(changed: Partial<Settings>): string {
  const { auditRetentionDays: days, approvalMinutes, queuedActionMinutes, queuedReadMinutes, setupDone } = changed;
  return [
    days !== undefined && (days > 0 ? `the log keeps for ${days} days` : 'the log keeps for ever'),
    approvalMinutes && `approvals wait ${approvalMinutes} min`,
    queuedActionMinutes && `queued actions wait ${queuedActionMinutes} min`,
    queuedReadMinutes && `queued reads wait ${queuedReadMinutes} min`,
    setupDone !== undefined && (setupDone ? 'set-up is done' : 'set-up starts again'),
  ]
    .filter(Boolean)
    .join(', ');
}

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
    const summary = `Changed the settings: ${inWords(changed)}`;
    audit.recordChange({ summary, detail: changed }, () => store.write('settings', next));
    this.current = next;
    changes.announce('settings');
  }
}
