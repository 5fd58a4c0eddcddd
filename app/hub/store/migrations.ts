/** Entry N takes the database from version N to N + 1. Never change one that has been released; append. */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE agents (
    id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, token_hash TEXT NOT NULL UNIQUE, scope TEXT NOT NULL,
    created_at INTEGER NOT NULL, last_seen_at INTEGER
  );

  CREATE TABLE devices (id TEXT PRIMARY KEY, record TEXT NOT NULL);
  -- A row outlives its device and its name, so that a handle never comes to mean another tab.
  CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE tabs (
    device_id TEXT NOT NULL, number INTEGER NOT NULL, session TEXT NOT NULL, state TEXT NOT NULL,
    PRIMARY KEY (device_id, number)
  ) WITHOUT ROWID;

  CREATE TABLE tickets (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, fingerprint TEXT NOT NULL, idempotency_key TEXT,
    created_at INTEGER NOT NULL, ended_at INTEGER, delivered INTEGER NOT NULL, sealed BLOB NOT NULL
  );
  CREATE INDEX tickets_undelivered ON tickets (fingerprint) WHERE NOT delivered;
  CREATE INDEX tickets_by_key ON tickets (agent_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
  CREATE INDEX tickets_by_end ON tickets (ended_at);

  CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT, agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    site TEXT NOT NULL, category TEXT NOT NULL, subject TEXT NOT NULL, created_at INTEGER NOT NULL, expires_at INTEGER,
    UNIQUE (agent_id, site, category, subject)
  );
  CREATE TABLE agent_sites (site TEXT PRIMARY KEY, first_at INTEGER NOT NULL) WITHOUT ROWID;

  CREATE TABLE audit (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, event TEXT NOT NULL, hash TEXT NOT NULL);
  CREATE INDEX audit_by_time ON audit (at);
  -- The last row that retention removed. The chain is checked from there.
  CREATE TABLE audit_anchor (id INTEGER NOT NULL, hash TEXT NOT NULL);
  INSERT INTO audit_anchor VALUES (0, '');
  CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit WHEN old.id > (SELECT id FROM audit_anchor)
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE VIRTUAL TABLE audit_search USING fts5(words, content='', contentless_delete=1, detail=none, prefix='1 2 3', tokenize='ascii');
  INSERT INTO audit_search (audit_search, rank) VALUES ('automerge', 0);
  CREATE VIRTUAL TABLE audit_words USING fts5vocab(audit_search, instance);
  CREATE TABLE audit_activity (hour INTEGER PRIMARY KEY, calls INTEGER NOT NULL, problems INTEGER NOT NULL);
  `,
];
