import { HOUR } from '../../../shared/duration.ts';
import { CATEGORIES, type Category, type Gate } from '../../../shared/consent/categories.ts';
import type { GrantView } from '../../../shared/console/views.ts';
import type { Agent } from '../agents.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Store } from '../store/store.ts';

const IN_FORCE = '(expires_at IS NULL OR expires_at > ?)';

interface GrantRow {
  id: number;
  agent: string;
  site: string;
  category: Category;
  subject: string;
  created_at: number;
  expires_at: number | null;
}

/** Remembered approvals: one agent, one category, one host. */
export class Grants {
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    this.#deps = deps;
  }

  covers(agent: Agent, site: string, { category, subject = '' }: Gate): boolean {
    const sql = `SELECT 1 FROM grants WHERE agent_id = ? AND site = ? AND category = ? AND subject = ? AND ${IN_FORCE}`;
    return this.#deps.store.get(sql, agent.id, site, category, subject, Date.now()) !== undefined;
  }

  add(agent: Agent, site: string, { category, subject = '' }: Gate, remember: 'hour' | 'always'): void {
    const { store, audit, changes } = this.#deps;
    const now = Date.now();
    const summary = `Allowed "${CATEGORIES[category].label}" ${remember === 'hour' ? 'for an hour' : 'always'}`;
    audit.recordChange({ summary, agent: agent.name, site }, () => {
      const values = [agent.id, site, category, subject, now, remember === 'hour' ? now + HOUR : null];
      store.run('INSERT OR REPLACE INTO grants VALUES (NULL, ?, ?, ?, ?, ?, ?)', ...values);
    });
    changes.announce('policy');
  }

  list(): GrantView[] {
    const sql = `SELECT grants.*, agents.name AS agent FROM grants JOIN agents ON agents.id = agent_id WHERE ${IN_FORCE}`;
    return this.#deps.store.all<GrantRow>(sql, Date.now()).map((row) => ({
      id: row.id,
      agent: row.agent,
      site: row.site,
      category: row.category,
      subject: row.subject || undefined,
      createdAt: row.created_at,
      expiresAt: row.expires_at ?? undefined,
    }));
  }

  revoke(id: number): void {
    const { store, audit, changes } = this.#deps;
    const grant = this.list().find((each) => each.id === id);
    if (!grant) return;
    const summary = `Revoked the grant for "${CATEGORIES[grant.category].label}"`;
    audit.recordChange({ summary, agent: grant.agent, site: grant.site }, () =>
      store.run('DELETE FROM grants WHERE id = ?', id),
    );
    changes.announce('policy');
  }
}
