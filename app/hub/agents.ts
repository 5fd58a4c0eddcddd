import { hash } from 'node:crypto';
import { scope as scopeSchema, withSitesRead, type Scope } from '../../shared/consent/scope.ts';
import type { AgentView } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';
import type { AuditLog } from './audit/log.ts';
import type { Changes } from './changes.ts';
import { newId, newSecret } from './ids.ts';
import type { Store } from './store/store.ts';

export type Agent = AgentView;

/** Stands in for an agent when the console or the panel dispatches a command. */
export const PERSON: Agent = { id: 'person', name: 'you', scope: scopeSchema.parse({}), createdAt: 0 };

const SEEN_PRECISION_MS = 60_000;

interface AgentRow {
  id: string;
  name: string;
  scope: string;
  created_at: number;
  last_seen_at: number | null;
}

export function newToken(): string {
  return `pln_${newSecret()}`;
}

/** The agents that the person has connected. Each lives as one object, so a change of scope applies at once. */
export class Agents {
  readonly #byId = new Map<string, Agent>();
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    this.#deps = deps;
    for (const row of deps.store.all<AgentRow>('SELECT * FROM agents ORDER BY created_at')) {
      const { id, name, created_at: createdAt, last_seen_at: lastSeenAt } = row;
      const scope = scopeSchema.parse(JSON.parse(row.scope));
      this.#byId.set(id, { id, name, scope, createdAt, lastSeenAt: lastSeenAt ?? undefined });
    }
  }

  list(): Agent[] {
    return [...this.#byId.values()];
  }

  find(id: string): Agent | undefined {
    return id === PERSON.id ? PERSON : this.#byId.get(id);
  }

  authenticate(token: string): Agent | undefined {
    const { store, changes } = this.#deps;
    const row = store.get<{ id: string }>('SELECT id FROM agents WHERE token_hash = ?', hash('sha256', token));
    const agent = row && this.#byId.get(row.id);
    const now = Date.now();
    if (agent && now - (agent.lastSeenAt ?? 0) > SEEN_PRECISION_MS) {
      agent.lastSeenAt = now;
      void store.commitEventually(() => store.run('UPDATE agents SET last_seen_at = ? WHERE id = ?', now, agent.id));
      changes.announce('agents');
    }
    return agent;
  }

  /** Returns the name as it would be stored. */
  checkNewName(wanted: string): string {
    const name = wanted.normalize('NFC').trim().replace(/\s+/g, ' ');
    if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,39}$/u.test(name)) {
      throw new Failure(
        'invalid_name',
        'Name the agent with up to 40 letters, digits, spaces, dots, dashes or underscores.',
      );
    }
    if ([PERSON, ...this.list()].some((agent) => agent.name.toLowerCase() === name.toLowerCase())) {
      throw new Failure('name_taken', `The name "${name}" is taken. Choose another, or renew that agent's token.`);
    }
    return name;
  }

  add(wantedName: string, token = newToken()): { agent: Agent; token: string } {
    const name = this.checkNewName(wantedName);
    const agent: Agent = { id: newId('a'), name, scope: scopeSchema.parse({}), createdAt: Date.now() };
    const values = [agent.id, name, hash('sha256', token), JSON.stringify(agent.scope), agent.createdAt];
    this.#change(agent, 'Added the agent', 'INSERT INTO agents VALUES (?, ?, ?, ?, ?, NULL)', values);
    this.#byId.set(agent.id, agent);
    return { agent, token };
  }

  renewToken(id: string, token = newToken()): string {
    const sql = 'UPDATE agents SET token_hash = ? WHERE id = ?';
    this.#change(this.#require(id), "Renewed the agent's token", sql, [hash('sha256', token), id]);
    return token;
  }

  setScope(id: string, wanted: Scope, summary = "Changed the agent's scope"): void {
    const agent = this.#require(id);
    const scope = withSitesRead(wanted);
    this.#change(agent, summary, 'UPDATE agents SET scope = ? WHERE id = ?', [JSON.stringify(scope), id], scope);
    agent.scope = scope;
  }

  remove(id: string): void {
    this.#change(this.#require(id), 'Removed the agent', 'DELETE FROM agents WHERE id = ?', [id]);
    this.#byId.delete(id);
  }

  #require(id: string): Agent {
    const agent = this.#byId.get(id);
    if (!agent) throw new Failure('no_such_agent', 'That agent has been removed. List the agents again.');
    return agent;
  }

  #change(agent: Agent, summary: string, sql: string, values: unknown[], detail?: Record<string, unknown>): void {
    const { store, audit, changes } = this.#deps;
    audit.recordChange({ summary, agent: agent.name, detail }, () => store.run(sql, ...values));
    changes.announce('agents');
  }
}
